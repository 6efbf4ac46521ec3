#include "sched/machine.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/memory.h"
#include "os/mapping.h"
#include "sched/preempt.h"
#include "sched/schedule.h"
#include "sched/signals.h"
#include "sched/state.h"
#include "sched/sysmon.h"

extern "C" {
// Only assembly names these, which link-time optimisation cannot see.
GORT_API __attribute__((used)) GORT_THREAD_LOCAL gort_goroutine* gort_current;
__attribute__((used)) GORT_THREAD_LOCAL gort::M* gortCurrentM;
__attribute__((used)) GORT_THREAD_LOCAL gort::P* gortCurrentP;
}

namespace gort {
namespace {

constexpr int32_t kDefaultMaxThreads = 10'000;
constexpr size_t kThreadStackSize = size_t{512} << 10;
// A crash reporter runs on it.
constexpr size_t kSignalStackSize = size_t{256} << 10;
constexpr size_t kMappedPerThread = os::kPageSize + kThreadStackSize;

struct Listed : Machine {
  Listed* older = nullptr;
  char* stack = nullptr;  // Ours and not glibc's, which would keep it mapped after shutdown.
  bool monitor = false;
  bool ownsSignalStack = false;
  int timerSlack = 0;
};

struct Threads {
  Mutex creation{LockRank::Exec};
  SpinLock lock{LockRank::Leaf};
  std::atomic<Listed*> newest{nullptr};
  Stack<Machine, &Machine::nextFree> free GORT_GUARDED_BY(lock);
  Stack<Machine, &Machine::nextFree> requested GORT_GUARDED_BY(lock);
  std::atomic<int32_t> count{0};
  std::atomic<int32_t> limit{kDefaultMaxThreads};
} threads;

void joinIfEnded(Machine* mp) {
  if (std::exchange(mp->joinable, false)) pthread_join(mp->thread, nullptr);
}

void checkThreadLimit() {
  if (int32_t limit = threads.limit.load(); threads.count.load() > limit) {
    print("runtime: program exceeds ", limit, "-thread limit\n");
    fatal("thread exhaustion");
  }
}

Listed* allocm() {
  threads.count.fetch_add(1);
  checkThreadLimit();
  threads.lock.lock();
  auto* mp = static_cast<Listed*>(threads.free.pop());
  threads.lock.unlock();
  if (mp != nullptr) {
    joinIfEnded(mp);
    mp->abandoned = mp->lent = mp->stepping = mp->viaG0 = mp->leavesWhenEmpty = mp->monitor = false;
    mp->leaveAt = kNever;
    mp->mustLeave.store(false);
    return mp;
  }
  mp = create<Listed>();
  mp->g0.status.store(GStatus::Running, std::memory_order_relaxed);
  mp->signalStack = orOutOfMemory(os::map(kSignalStackSize));
  mp->registerBuffer = newRegisterBuffer();
  LockGuard guard(threads.lock);
  mp->older = threads.newest.load();
  mp->id = mp->older != nullptr ? mp->older->id + 1 : 0;
  threads.newest.store(mp);
  return mp;
}

void* threadMain(void* arg) {
  auto* mp = static_cast<Listed*>(arg);
  attachThread(mp);
  restoreStartSignalMask();
  if (mp->monitor) {
    sysmon();
  } else {
    schedule(mp);
  }
  LockGuard guard(threads.creation);
  detachThread(mp);
  freeMachine(mp);
  return nullptr;
}

// Returns the error number.
int startThread(Listed* mp) {
  if (mp->stack == nullptr) {
    mp->stack = static_cast<char*>(os::map(kMappedPerThread));
    if (mp->stack == nullptr || !os::guardPages(mp->stack, os::kPageSize)) return ENOMEM;
  }
  auto low = reinterpret_cast<uintptr_t>(mp->stack) + os::kPageSize;
  mp->threadStack = {low, low + kThreadStackSize};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, mp->stack + os::kPageSize, kThreadStackSize);
  // No handler may run before the thread has its signal stack.
  sigset_t all;
  sigfillset(&all);
  pthread_attr_setsigmask_np(&attributes, &all);
  LockGuard guard(threads.creation);
  mp->starting.store(true);
  int error = pthread_create(&mp->thread, &attributes, threadMain, mp);
  mp->joinable = error == 0;
  if (error != 0) mp->starting.store(false);
  pthread_attr_destroy(&attributes);
  return error;
}

void startThreadOrDie(Listed* mp) {
  // EAGAIN can be a moment's shortage.
  constexpr int kAttempts = 20;
  int error = startThread(mp);
  for (int attempt = 1; error == EAGAIN && attempt < kAttempts; attempt++) {
    usleep(attempt * 1000);
    error = startThread(mp);
  }
  if (error == 0) return;
  print("runtime: failed to create new OS thread (have ", threadCount(), " already; errno=", error, ")\n");
  if (error == EAGAIN) print("runtime: may need to increase max user processes (ulimit -u)\n");
  fatal("newosproc");
}

}  // namespace

Machine* newLentMachine() {
  Machine* mp = allocm();
  mp->lent = true;
  return mp;
}

void freeMachine(Machine* mp) {
  LockGuard guard(threads.lock);
  threads.free.push(mp);
  threads.count.fetch_sub(1);
}

void attachThread(Machine* machine) {
  auto* mp = static_cast<Listed*>(machine);
  GORT_TLS_STORE(gortCurrentM, static_cast<M*>(mp));
  GORT_TLS_STORE(gort_current, &mp->g0);
  mp->g0.fiber.adoptThread();
  stack_t existing{.ss_flags = SS_DISABLE};
  if (mp->lent) sigaltstack(nullptr, &existing);
  mp->ownsSignalStack = (existing.ss_flags & SS_DISABLE) != 0;
  stack_t ours{.ss_sp = mp->signalStack, .ss_size = kSignalStackSize};
  if (mp->ownsSignalStack) sigaltstack(&ours, nullptr);
  if (!mp->stepping) {
    // The kernel's default of 50 µs would be added to every nap and timer.
    if (mp->lent) mp->timerSlack = prctl(PR_GET_TIMERSLACK);
    prctl(PR_SET_TIMERSLACK, kMicrosecond);
  }
  mp->signalPending.store(false);
  mp->tid.store(gettid());
  mp->starting.store(false);
}

void detachThread(Machine* machine) {
  auto* mp = static_cast<Listed*>(machine);
  mp->tid.store(0);
  if (mp->lent && !mp->stepping) prctl(PR_SET_TIMERSLACK, mp->timerSlack);
  stack_t none{.ss_flags = SS_DISABLE};
  if (mp->ownsSignalStack) sigaltstack(&none, nullptr);
  GORT_TLS_STORE(gort_current, nullptr);
  GORT_TLS_STORE(gortCurrentM, nullptr);
}

void newm(Processor* pp) {
  Listed* mp = allocm();
  mp->nextp = pp;
  mp->spinning = true;
  // A wired thread may have changed its namespace, affinity or credentials, which a new thread would inherit.
  if (const Machine* self = currentMachine(); self == nullptr || !self->viaG0) {
    return startThreadOrDie(mp);
  }
  threads.lock.lock();
  threads.requested.push(mp);
  threads.lock.unlock();
  wakeSysmon();
}

void startRequestedThreads() {
  for (;;) {
    threads.lock.lock();
    Machine* mp = threads.requested.pop();
    threads.lock.unlock();
    if (mp == nullptr) return;
    startThreadOrDie(static_cast<Listed*>(mp));
  }
}

bool newMonitorThread() {
  Listed* mp = allocm();
  mp->monitor = true;
  if (startThread(mp) == 0) return true;
  freeMachine(mp);
  return false;
}

void forEachMachine(FunctionRef<void(Machine*)> visit) {
  for (Listed* mp = threads.newest.load(); mp != nullptr; mp = mp->older) visit(mp);
}

int32_t threadCount() { return threads.count.load(); }

int32_t setMaxThreads(int32_t count) {
  int32_t previous = threads.limit.exchange(count);
  checkThreadLimit();
  return previous;
}

Mutex& threadCreationLock() { return threads.creation; }

void joinThreads() {
  for (Backoff backoff; threadCount() > 0; backoff.wait()) startRequestedThreads();
  threads.lock.lock();  // The last to leave has let go of it.
  threads.lock.unlock();
  for (Listed* mp = threads.newest.load(); mp != nullptr;) {
    joinIfEnded(mp);
    if (mp->stack != nullptr) os::unmap(mp->stack, kMappedPerThread);
    os::unmap(mp->signalStack, kSignalStackSize);
    free(mp->registerBuffer);
    destroy(std::exchange(mp, mp->older));
  }
  new (&threads) Threads;
}

}  // namespace gort
