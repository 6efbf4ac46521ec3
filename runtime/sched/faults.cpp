#include "sched/faults.h"

#include <unistd.h>

#include "os/mapping.h"
#include "sched/preempt.h"
#include "sched/state.h"
#include "sched/stopping.h"
#include "sched/timeline.h"
#include "trace/code.h"

namespace gort {
namespace {

std::atomic<FaultHandler> clientFaultHandler{nullptr};
std::atomic<CrashReporter> crashReporter{nullptr};

// As Go names them.
const char* signalText(int number) {
  switch (number) {
    case SIGQUIT: return "SIGQUIT: quit";
    case SIGILL: return "SIGILL: illegal instruction";
    case SIGTRAP: return "SIGTRAP: trace trap";
    case SIGABRT: return "SIGABRT: abort";
    case SIGBUS: return "SIGBUS: bus error";
    case SIGFPE: return "SIGFPE: floating-point exception";
    case SIGSEGV: return "SIGSEGV: segmentation violation";
    case SIGSTKFLT: return "SIGSTKFLT: stack fault";
    default: return "SIGSYS: bad system call";
  }
}

void report(const gort_signal_info* signal) {
  CrashReporter reporter = crashReporter.exchange(nullptr);
  closeTimeline();
  if (reporter == nullptr) return;
  if (M* mp = getm()) mp->noPreempt++;
  freezeTheWorld();
  reporter(signal);
}

[[noreturn]] void reportSignalAndExit(const gort_signal_info& signal) {
  report(&signal);
  _exit(2);
}

[[noreturn]] void overflow(const Home* home, const gort_signal_info& signal) {
  beginDying();
  print("runtime: goroutine stack exceeds ", home->end() - home->limit, "-byte limit\nruntime: sp=", Hex{signal.sp},
        " stack=[", Hex{home->limit}, ", ", Hex{home->end()}, "]\nfatal error: stack overflow\n");
  reportSignalAndExit(signal);
}

// Makes it look as if the faulting instruction had called `handler`.
void injectCall(FaultHandler handler, const gort_signal_info& signal, greg_t* registers) {
  // After a call through a null pointer, the caller's return address is already in place.
  if (signal.pc != 0) {
    auto* returnAddress = reinterpret_cast<uintptr_t*>(alignDown(signal.sp - kRedZone, 16)) - 1;
    *returnAddress = signal.pc + 1;
    registers[REG_RSP] = reinterpret_cast<greg_t>(returnAddress);
  }
  registers[REG_RDI] = signal.number;
  registers[REG_RSI] = signal.code;
  registers[REG_RDX] = static_cast<greg_t>(signal.address);
  registers[REG_RCX] = static_cast<greg_t>(signal.pc);
  registers[REG_RIP] = reinterpret_cast<greg_t>(handler);
}

}  // namespace

void setFaultHandler(FaultHandler handler) { clientFaultHandler.store(handler); }

void setCrashReporter(CrashReporter reporter) { crashReporter.store(reporter); }

void reportFatalError() { report(nullptr); }

gort_signal_info describeSignal(const siginfo_t* info, const ucontext_t* context) {
  const greg_t* registers = context->uc_mcontext.gregs;
  return {.number = info->si_signo,
          .code = info->si_code,
          .address = info->si_code > 0 ? reinterpret_cast<uintptr_t>(info->si_addr) : 0,
          .pc = static_cast<uintptr_t>(registers[REG_RIP]),
          .sp = static_cast<uintptr_t>(registers[REG_RSP]),
          .fp = static_cast<uintptr_t>(registers[REG_RBP])};
}

bool handleFault(const siginfo_t* info, ucontext_t* context) {
  gort_signal_info signal = describeSignal(info, context);
  greg_t* registers = context->uc_mcontext.gregs;
  if (signal.number == SIGSEGV && signal.code != SI_KERNEL && signal.address < os::kPageSize) {
    if (uintptr_t landing = faultHandler(signal.pc)) {
      registers[REG_RIP] = static_cast<greg_t>(landing);
      return true;
    }
  }
  const G* gp = getg();
  const Home* home = gp != nullptr ? gp->home : nullptr;
  if (home == nullptr) return false;
  if (home->guardContains(signal.address)) overflow(home, signal);
  FaultHandler handler = clientFaultHandler.load();
  if (handler == nullptr || getp() == nullptr || signal.sp > home->top || signal.sp < home->limit) return false;
  if (signal.sp < home->limit + 2 * kRedZone) overflow(home, signal);
  injectCall(handler, signal, registers);
  return true;
}

void crashFromSignal(const siginfo_t* info, const ucontext_t* context) {
  beginDying();
  gort_signal_info signal = describeSignal(info, context);
  const Machine* mp = currentMachine();
  {
    Printer out;
    out(signalText(signal.number), "\nPC=", Hex{signal.pc}, " m=", mp != nullptr ? mp->id : -1,
        " sigcode=", signal.code);
    if (signal.number == SIGSEGV || signal.number == SIGBUS) out(" addr=", Hex{signal.address});
    out("\n");
  }
  reportSignalAndExit(signal);
}

}  // namespace gort
