#include "sched/signals.h"

#include <sys/time.h>
#include <unistd.h>

#include <cerrno>

#include "sched/all_threads.h"
#include "sched/faults.h"
#include "sched/preempt.h"
#include "sched/signal_queue.h"
#include "sched/state.h"

namespace gort {
namespace {

constexpr int kSignals = 65;

// What a signal that nobody has asked for does under GORT_OWN_SIGNALS.
enum class Effect { Nothing, Kill, Dump, Fault, SystemDefault, Reserved };

Effect effectOf(int number) {
  switch (number) {
    case SIGHUP:
    case SIGINT:
    case SIGTERM: return Effect::Kill;
    case SIGQUIT:
    case SIGABRT:
    case SIGILL:
    case SIGTRAP:
    case SIGSTKFLT:
    case SIGSYS: return Effect::Dump;
    case SIGSEGV:
    case SIGBUS:
    case SIGFPE: return Effect::Fault;
    case SIGTSTP:
    case SIGTTIN:
    case SIGTTOU:
    case SIGCONT: return Effect::SystemDefault;
    case SIGKILL:
    case SIGSTOP: return Effect::Reserved;
    default:
      return number < 1 || number >= kSignals || (number > SIGSYS && number < SIGRTMIN) ? Effect::Reserved
                                                                                        : Effect::Nothing;
  }
}

struct Handlers {
  struct sigaction previous[kSignals];
  std::atomic<bool> changed[kSignals];  // `previous` is what to put back.
  std::atomic<bool> handled[kSignals];
  std::atomic<bool> ignored[kSignals];
  sigset_t startMask;
  std::atomic<void (*)(const gort_signal_info*)> sample;
} handlers;

bool isFunction(const struct sigaction& action) { return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN; }

// The runtime cannot work without these.
bool essential(int number) {
  if (number == kPreemptSignal) return hasOption(GORT_PREEMPT | GORT_OWN_SIGNALS);
  return number == SIGSEGV || (effectOf(number) == Effect::Fault && hasOption(GORT_OWN_SIGNALS));
}

// A process started with these ignored, as nohup does, keeps ignoring them.
bool inheritsIgnoring(int number) { return number == SIGHUP || number == SIGINT; }

bool handledUnasked(int number) {
  if (essential(number)) return true;
  if (!hasOption(GORT_OWN_SIGNALS) || effectOf(number) == Effect::SystemDefault) return false;
  return !(inheritsIgnoring(number) && handlers.previous[number].sa_handler == SIG_IGN);
}

// Calls the handler that was there before the runtime started; false if there was none.
bool chain(int number, siginfo_t* info, void* context) {
  const struct sigaction& previous = handlers.previous[number];
  if (!isFunction(previous)) return false;
  (previous.sa_flags & SA_SIGINFO) != 0 ? previous.sa_sigaction(number, info, context) : previous.sa_handler(number);
  return true;
}

void dispatch(int number, siginfo_t* info, ucontext_t* context) {
  Machine* mp = currentMachine();
  if (number == kPreemptSignal && mp != nullptr) {
    repeatSyscallIfAsked(mp);
    preemptFromSignal(mp, context);
  }
  if (auto sample = handlers.sample.load(); number == SIGPROF && sample != nullptr) {
    gort_signal_info described = describeSignal(info, context);
    return sample(&described);
  }
  Effect effect = effectOf(number);
  bool raisedByCode = info->si_code > 0 && (effect == Effect::Fault || effect == Effect::Dump) && number != SIGQUIT &&
                      number != SIGABRT;
  if (raisedByCode && effect == Effect::Fault && handleFault(info, context)) return;
  if (!raisedByCode && (sigsend(number) || handlers.ignored[number].load())) return;
  if (chain(number, info, context) || effect == Effect::Nothing || effect == Effect::SystemDefault) return;
  if (effect == Effect::Kill || !hasOption(GORT_OWN_SIGNALS)) dieFromSignal(number);
  crashFromSignal(info, context);
}

void handler(int number, siginfo_t* info, void* context) {
  int savedErrno = errno;
  dispatch(number, info, static_cast<ucontext_t*>(context));
  errno = savedErrno;
}

void setAction(int number, const struct sigaction& action) {
  bool first = !handlers.changed[number].exchange(true);
  sigaction(number, &action, first ? &handlers.previous[number] : nullptr);
  handlers.handled[number].store(isFunction(action) && action.sa_sigaction == handler);
}

void handle(int number) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&action.sa_mask);
  setAction(number, action);
}

struct sigaction plainAction(sighandler_t disposition) {
  struct sigaction action = {};
  action.sa_handler = disposition;
  return action;
}

void unblock(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

bool controllable(uint32_t number) { return effectOf(static_cast<int>(number)) != Effect::Reserved; }

}  // namespace

void installSignalHandlers() {
  pthread_sigmask(SIG_SETMASK, nullptr, &handlers.startMask);
  for (int number = 1; number < kSignals; number++) {
    if (!controllable(number)) continue;
    if (inheritsIgnoring(number) && hasOption(GORT_OWN_SIGNALS)) {
      sigaction(number, nullptr, &handlers.previous[number]);
      handlers.ignored[number].store(handlers.previous[number].sa_handler == SIG_IGN);
    }
    if (!handledUnasked(number)) continue;
    handle(number);
    if (essential(number) || effectOf(number) != Effect::Nothing) sigdelset(&handlers.startMask, number);
  }
  if (hasOption(GORT_OWN_SIGNALS)) restoreStartSignalMask();
}

void restoreSignalHandlers() {
  if (handlers.sample.load() != nullptr) setProfiler(0, nullptr);
  for (int number = 1; number < kSignals; number++) {
    if (handlers.changed[number].exchange(false)) sigaction(number, &handlers.previous[number], nullptr);
    handlers.handled[number].store(false);
    handlers.ignored[number].store(false);
  }
}

void restoreStartSignalMask() { pthread_sigmask(SIG_SETMASK, &handlers.startMask, nullptr); }

void resetSignalHandlersInChild() {
  struct sigaction action = plainAction(SIG_DFL);
  for (int number = 1; number < kSignals; number++) {
    if (handlers.handled[number].load()) sigaction(number, &action, nullptr);
  }
}

void enableSignal(uint32_t number) {
  if (!controllable(number)) return;
  setSignalWanted(number, true);
  handlers.ignored[number].store(false);
  handle(static_cast<int>(number));
  // One thread that takes it is enough, should the process have started with it blocked.
  unblock(static_cast<int>(number));
}

void disableSignal(uint32_t number) {
  if (!controllable(number)) return;
  setSignalWanted(number, false);
  int signal = static_cast<int>(number);
  if (handlers.handled[number].load() && !handledUnasked(signal)) setAction(signal, handlers.previous[number]);
}

void ignoreSignal(uint32_t number) {
  if (!controllable(number)) return;
  setSignalWanted(number, false);
  handlers.ignored[number].store(true);
  if (!essential(static_cast<int>(number))) setAction(static_cast<int>(number), plainAction(SIG_IGN));
}

bool signalIgnored(uint32_t number) { return controllable(number) && handlers.ignored[number].load(); }

void dieFromSignal(int number) {
  struct sigaction action = plainAction(SIG_DFL);
  sigaction(number, &action, nullptr);
  unblock(number);
  raise(number);
  _exit(2);  // The first process of a PID namespace does not die of its own signals.
}

void setProfiler(int32_t hertz, void (*sample)(const gort_signal_info*)) {
  constexpr long kMicrosecondsPerSecond = 1'000'000;
  itimerval timer = {};
  if (hertz > 0) {
    handlers.sample.store(sample);
    handle(SIGPROF);
    long period = (kMicrosecondsPerSecond + hertz - 1) / hertz;
    timer.it_value = timer.it_interval = {period / kMicrosecondsPerSecond, period % kMicrosecondsPerSecond};
  }
  setitimer(ITIMER_PROF, &timer, nullptr);
  if (hertz <= 0) handlers.sample.store(nullptr);
}

}  // namespace gort
