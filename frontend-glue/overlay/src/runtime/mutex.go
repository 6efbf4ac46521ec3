package runtime

// mutex is a gort_mutex. It must be a global variable, or in the heap.
type mutex struct{ state, waiters uint32 }

//gort:c gort_mutex_lock
func mutexLock(m *mutex)

//gort:c gort_mutex_unlock
func mutexUnlock(m *mutex)

func (m *mutex) lock()   { mutexLock(m) }
func (m *mutex) unlock() { mutexUnlock(m) }
