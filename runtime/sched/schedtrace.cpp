#include "sched/schedtrace.h"

#include "os/clock.h"
#include "sched/state.h"

namespace gort {
namespace {

// Go's numbers for them.
int statusNumber(GStatus status) { return status == GStatus::Dead ? 6 : static_cast<int>(status); }

// The fields are read while their owners change them; nothing is followed that could be unmapped.
template <class T>
T peek(const T& field) {
  return __atomic_load_n(&field, __ATOMIC_RELAXED);
}

void printId(Printer& out, const char* label, const Machine* mp) {
  mp != nullptr ? out(label, mp->id) : out(label, "nil");
}

void printId(Printer& out, const char* label, const G* gp) {
  gp != nullptr ? out(label, peek(gp->goid)) : out(label, "nil");
}

void printDetails(Printer& out) {
  for (const Processor* pp : processors()) {
    out("  P", pp->id, ": status=", pp->caller.load() != nullptr ? PStatus::Syscall : pp->status.load(),
        " schedtick=", pp->schedtick.read(), " syscalltick=", pp->syscalltick.read());
    printId(out, " m=", pp->m.load());
    out(" runqsize=", pp->runq.ringSize(), "\n");
  }
  forEachMachine([&](const Machine* mp) {
    if (mp->tid.load() == 0) return;
    printId(out, "  M", mp);
    printId(out, ": curg=", peek(mp->curg));
    out(" locks=", peek(mp->noPreempt), " spinning=", peek(mp->spinning), " blocked=", peek(mp->idle));
    printId(out, " lockedg=", peek(mp->lockedg));
    out("\n");
  });
  for (size_t i = 0; i < allgCount(); i++) {
    const G* gp = allgAt(i);
    GStatus status = gp->status.load();
    if (status == GStatus::Dead) continue;
    out("  G", peek(gp->goid), ": status=", statusNumber(status), "(",
        status == GStatus::Waiting ? waitReasonText(peek(gp->waitReason)) : "", ")\n");
  }
}

}  // namespace

void schedtrace(bool detailed) {
  sched.lock.lock();
  int32_t idleThreads = sched.idleMCount;
  sched.lock.unlock();
  Printer out;
  out("SCHED ", (os::realNanotime() - sched.startTime) / kMillisecond, "ms: gomaxprocs=", procCount(),
      " idleprocs=", sched.seekers.idleProcs(), " threads=", threadCount(),
      " spinningthreads=", sched.seekers.spinners(), " idlethreads=", idleThreads, " runqueue=", sched.runq.size());
  if (detailed) {
    out("\n");
    return printDetails(out);
  }
  out(" [");
  for (const Processor* pp : processors()) out(" ", pp->runq.ringSize() + (pp->runq.peekNext() != nullptr ? 1 : 0));
  out(" ] schedticks=[");
  for (const Processor* pp : processors()) out(" ", pp->schedtick.read());
  out(" ]\n");
}

gort_sched_stats readSchedStats() {
  gort_sched_stats stats{.size = sizeof stats,
                         .goroutines = userGoroutineCount(),
                         .runnable = static_cast<int64_t>(sched.runq.size()),
                         .procs = procCount(),
                         .idle_procs = sched.seekers.idleProcs(),
                         .threads = threadCount(),
                         .homes = homesMapped(),
                         .created = sched.foreignCreated.load(),
                         .handoffs = sched.handoffs.load(),
                         .wakeups = sched.wakeups.load()};
  for (const Processor* pp : processorsEver()) {
    stats.runnable += pp->runq.ringSize() + (pp->runq.peekNext() != nullptr ? 1 : 0);
    stats.created += pp->counts.created.read();
    stats.steals += pp->counts.steals.read();
    stats.spills += pp->counts.spills.read();
    stats.preemptions += pp->counts.preemptions.read();
    stats.evictions += pp->counts.evictions.read();
  }
  return stats;
}

}  // namespace gort
