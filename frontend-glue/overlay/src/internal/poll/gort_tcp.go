package poll

import (
	"syscall"
	"unsafe"
)

//gort:c gort_poll_tcp_read
//go:noescape
func gortPollTCPRead(context uintptr, buffer *byte, size int) (count int, status int32)

//gort:c gort_poll_tcp_write
//go:noescape
func gortPollTCPWrite(context uintptr, buffer *byte, size int) (count int, status int32)

func gortTransferred(count int, status int32) (int, error) {
	if count < 0 {
		return 0, errnoErr(syscall.Errno(-count))
	}
	return count, convertErr(int(status), false)
}

// GortReadTCP is Read for a TCP socket, with fewer and cheaper system calls.
func (fd *FD) GortReadTCP(p []byte) (int, error) {
	if len(p) == 0 {
		return fd.Read(p)
	}
	if err := fd.readLock(); err != nil {
		return 0, err
	}
	n, err := gortTransferred(gortPollTCPRead(fd.pd.runtimeCtx, unsafe.SliceData(p), len(p)))
	fd.readUnlock()
	return n, fd.eofError(n, err)
}

// GortWriteTCP is Write for a TCP socket, likewise.
func (fd *FD) GortWriteTCP(p []byte) (written int, err error) {
	if len(p) == 0 {
		return fd.Write(p)
	}
	if err := fd.writeLock(); err != nil {
		return 0, err
	}
	for n := 0; written < len(p) && err == nil; written += n {
		n, err = gortTransferred(gortPollTCPWrite(fd.pd.runtimeCtx, &p[written], len(p)-written))
	}
	fd.writeUnlock()
	return written, err
}
