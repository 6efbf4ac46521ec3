// The scheduler's own part of a thread, and the life of threads.
#pragma once

#include <pthread.h>

#include <csignal>

#include "os/note.h"
#include "sched/processor.h"
#include "sched/sched.h"
#include "sched/suspend.h"

namespace gort {

// Why a goroutine left its stack. Whatever runs next on the thread does the rest.
enum class Departure : uint8_t {
  Park,
  Parked,     // It is Waiting already and may have been readied; only its context is still to be saved.
  Yield,      // To the back of the local queue.
  Requeue,    // To the global queue.
  Interrupt,  // To runnext.
  Exit,
  Borrow,     // g0 calls `borrowed` and resumes it.
  Syscall,    // g0 makes the system call in its wait space.
  Reacquire,  // Back from a blocking call, perhaps without a P.
};

// A descriptor is reused but never freed before shutdown, so a stale pointer to one is safe to read.
struct alignas(kCacheLine) Machine : M {
  G* departed = nullptr;
  Departure departure = Departure::Park;
  bool viaG0 = false;  // It is wired or stepped, so its goroutine never switches straight to another.
  bool spinning = false;
  bool owesWake = false;  // It queued work or armed a timer between goroutines, and woke nobody for it.
  ParkCommit commit = nullptr;
  void* commitArg = nullptr;
  G* successor = nullptr;  // Dequeued for a direct switch that could not be made.
  const FunctionRef<void()>* borrowed = nullptr;

  G* lockedg = nullptr;
  uint32_t lockCount = 0;
  bool abandoned = false;     // Its wired goroutine ended, so it runs no other.
  Processor* oldp = nullptr;  // The P that it left for a blocking call.
  Nanos callStart = 0;        // When that call began, if it was expected to block.
  uint8_t callKey = 0;
  Nanos spinBudget = 0;

  // Whoever takes it off the idle list sets these and then wakes it.
  Processor* nextp = nullptr;
  os::Note park;
  bool idle = false;  // On the idle list; under sched.lock.
  Machine* idleNext = nullptr;
  Machine* idlePrevious = nullptr;

  // A thread that the host has lent.
  bool lent = false;
  bool stepping = false;
  bool leavesWhenEmpty = false;
  bool awaitsRelease = false;  // Under sched.lock.
  Nanos leaveAt = kNever;
  std::atomic<bool> mustLeave{false};

  int32_t id = 0;
  std::atomic<pid_t> tid{0};          // 0 while no thread runs it.
  std::atomic<bool> starting{false};  // Its thread is created and has not set `tid` yet.
  pthread_t thread{};
  bool joinable = false;
  Machine* nextFree = nullptr;
  StackBounds threadStack{};
  void* signalStack = nullptr;
  void* registerBuffer = nullptr;  // For the next preemption by signal.
  std::atomic<bool> signalPending{false};
  std::atomic<bool> repeatSyscall{false};  // See gort_all_threads_syscall.
  sigset_t maskBeforeFork{};
};

inline Machine* currentMachine() { return static_cast<Machine*>(getm()); }

// Takes a descriptor for a thread that the host lends, or gives it back.
Machine* newLentMachine();
void freeMachine(Machine* mp);

// Makes the calling thread `mp`, or no longer.
void attachThread(Machine* mp);
void detachThread(Machine* mp);

// Starts a thread that runs the scheduler with `pp`, spinning.
void newm(Processor* pp);
// Starts a thread that holds no P. False if the system refuses.
bool newMonitorThread();
// Starts the threads that wired threads have asked for. On sysmon's thread.
void startRequestedThreads();

// Calls `visit` on every descriptor. Takes no lock.
void forEachMachine(FunctionRef<void(Machine*)> visit);
int32_t threadCount();
int32_t setMaxThreads(int32_t count);
// Held while a thread is created or ends.
Mutex& threadCreationLock();

// Waits for every thread that the runtime started, and frees the descriptors.
void joinThreads();

}  // namespace gort
