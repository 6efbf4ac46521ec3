#include "chan/awaited.h"

#include "chan/chan.h"

namespace gort {

bool forEachAwaited(const G* gp, FunctionRef<void(const void*)> visit) {
  switch (gp->waitReason) {
    case GORT_WAIT_CHAN_RECEIVE_NIL:
    case GORT_WAIT_CHAN_SEND_NIL:
    case GORT_WAIT_SELECT_NO_CASES: return true;
    case GORT_WAIT_CHAN_RECEIVE:
    case GORT_WAIT_CHAN_SEND:
    case GORT_WAIT_SELECT:
    case GORT_WAIT_SYNCTEST_CHAN_RECEIVE:
    case GORT_WAIT_SYNCTEST_CHAN_SEND:
    case GORT_WAIT_SYNCTEST_SELECT:
      return forEachAwaitedChannel(*reinterpret_cast<const ChanWait*>(gp->waitSpace), visit);
    case GORT_WAIT_SEMACQUIRE:
    case GORT_WAIT_MUTEX_LOCK:
    case GORT_WAIT_RWMUTEX_RLOCK:
    case GORT_WAIT_RWMUTEX_LOCK:
    case GORT_WAIT_WAITGROUP:
    case GORT_WAIT_SYNCTEST_WAITGROUP:
    case GORT_WAIT_COND:
      // Every record of runtime/sync begins with the address that it waits on.
      visit(*reinterpret_cast<const void* const*>(gp->waitSpace));
      return true;
    default: return false;
  }
}

}  // namespace gort
