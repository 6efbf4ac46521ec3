#include "timer/bubble.h"

#include "base/vector.h"
#include "sched/sched.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

constexpr Nanos kStartOfClock = 946'684'800 * kSecond;

// A channel remembers its bubble by id, so an id rests before it is used again: a channel that outlives its bubble is
// then still told from the next one's.
constexpr size_t kRestingBubbles = 64;

// Bubbles are recycled and never freed while the runtime runs, so that the collector may scan any of them.
SpinLock registryLock{LockRank::Leaf};
Vector<Bubble*> allBubbles GORT_GUARDED_BY(registryLock);
Vector<Bubble*> endedBubbles GORT_GUARDED_BY(registryLock);  // Oldest first.

Bubble* takeBubble() {
  LockGuard guard(registryLock);
  if (endedBubbles.size() > kRestingBubbles) {
    Bubble* oldest = endedBubbles[0];
    for (size_t i = 1; i < endedBubbles.size(); ++i) endedBubbles[i - 1] = endedBubbles[i];
    endedBubbles.pop();
    return oldest;
  }
  size_t id = kMaxProcs + allBubbles.size();
  if (id > UINT16_MAX) fatal("too many synctest bubbles at once");
  allBubbles.push(create<Bubble>(static_cast<uint16_t>(id)));
  return allBubbles.back();
}

// Releases the lock after a change to the counts, and does what the change calls for.
void unlockAndReact(Bubble& bubble) {
  bool idle = bubble.busy == 0;
  G* sleeper = idle && bubble.rootSleeps ? bubble.root : nullptr;
  if (sleeper != nullptr) bubble.rootSleeps = false;
  bool ended = idle && bubble.members == 0 && bubble.root == nullptr;
  bubble.lock.unlock();
  if (sleeper != nullptr) goready(sleeper);
  if (!ended) return;
  bubble.timers.clear();
  LockGuard guard(registryLock);
  endedBubbles.push(&bubble);
}

bool blocksDurably(WaitReason reason) {
  switch (reason) {
    case GORT_WAIT_CHAN_RECEIVE_NIL:
    case GORT_WAIT_CHAN_SEND_NIL:
    case GORT_WAIT_SELECT_NO_CASES:
    case GORT_WAIT_SLEEP:
    case GORT_WAIT_COND:
    case GORT_WAIT_COROUTINE:
    case GORT_WAIT_SYNCTEST_WAIT:
    case GORT_WAIT_SYNCTEST_CHAN_RECEIVE:
    case GORT_WAIT_SYNCTEST_CHAN_SEND:
    case GORT_WAIT_SYNCTEST_SELECT:
    case GORT_WAIT_SYNCTEST_WAITGROUP: return true;
    default: return false;
  }
}

// Timers that are due together fire in any order, so that a test cannot come to rely on one.
void shuffle(std::span<TimerHeap::Call> batch) {
  for (size_t left = batch.size() - (!batch.empty() && batch.back().endsBatch); left > 1; --left)
    std::swap(batch[left - 1], batch[cheaprandn(left)]);
}

// Returns with the bubble idle and locked.
void lockWhenIdle(Bubble& bubble) {
  for (bubble.lock.lock(); bubble.busy != 0; bubble.lock.lock()) {
    bubble.rootSleeps = true;
    goparkunlock(bubble.lock, GORT_WAIT_SYNCTEST_RUN);
  }
}

}  // namespace

void bubbleJoin(G* gp) {
  Bubble& bubble = *gp->bubble;
  LockGuard guard(bubble.lock);
  if (bubble.first == nullptr && !bubble.firstEnded) bubble.first = gp;
  bubble.members++;
  bubble.busy++;
}

// The goroutine counts as busy until its waker can find it. If that wakes it at once, it is counted twice for a moment.
bool bubbleCommit(G* gp, ParkCommit commit, void* arg) {
  Bubble& bubble = *gp->bubble;
  bool durable = blocksDurably(gp->waitReason);
  if (commit != nullptr && !commit(gp, arg)) return false;
  if (durable) bubble.release();
  return true;
}

void bubbleReady(G* gp) {
  if (blocksDurably(gp->waitReason)) gp->bubble->hold();
}

void bubbleExit(G* gp) {
  Bubble& bubble = *gp->bubble;
  gp->bubble = nullptr;
  bubble.lock.lock();
  if (gp == bubble.first) {
    bubble.first = nullptr;
    bubble.firstEnded = true;
  }
  bubble.members--;
  bubble.busy--;
  unlockAndReact(bubble);
}

void Bubble::hold() {
  LockGuard guard(lock);
  busy++;
}

void Bubble::release() {
  lock.lock();
  busy--;
  unlockAndReact(*this);
}

gort_status Bubble::run(void (*fn)(void*), void* arg) {
  G* gp = requireGoroutine("gort_bubble_run");
  if (gp->bubble != nullptr) return GORT_INVALID;
  Bubble& bubble = *takeBubble();
  bubble.now = kStartOfClock;
  bubble.root = gp;
  bubble.firstEnded = false;

  // What the root spawns, here and in the callbacks of timers, joins the bubble.
  gp->bubble = &bubble;
  newproc(fn, arg, 0);
  for (;;) {
    lockWhenIdle(bubble);
    Nanos next = bubble.firstDeadline.load();
    if (next <= bubble.now) {
      bubble.lock.unlock();
      bubble.timers.run(bubble.now, shuffle);
    } else if (G* waiter = bubble.waiter) {
      bubble.waiter = nullptr;
      bubble.lock.unlock();
      goready(waiter);
    } else if (!bubble.firstEnded && bubble.timers.anyPending()) {
      bubble.now = next;
      bubble.lock.unlock();
    } else {
      break;
    }
  }
  gp->bubble = nullptr;
  gort_status status = bubble.members == 0 ? GORT_OK : bubble.firstEnded ? GORT_CLOSED : GORT_WOULD_BLOCK;
  bubble.root = nullptr;
  unlockAndReact(bubble);
  return status;
}

gort_status Bubble::wait() {
  lock.lock();
  if (waiter != nullptr) {
    lock.unlock();
    return GORT_WOULD_BLOCK;
  }
  waiter = getg();
  goparkunlock(lock, GORT_WAIT_SYNCTEST_WAIT);
  return GORT_OK;
}

void Bubble::scanAll(mem::RootVisitor& visitor) {
  for (int32_t id = kMaxProcs; id <= UINT16_MAX && TimerHeap::withId(id) != nullptr; ++id)
    TimerHeap::withId(id)->scan(visitor);
}

void Bubble::destroyAll() {
  for (Bubble* bubble : allBubbles) destroy(bubble);
  allBubbles.release();
  endedBubbles.release();
}

}  // namespace gort
