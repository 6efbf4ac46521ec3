package net

import (
	"runtime"
	"syscall"
)

// Reads and writes on TCP connections take libgort's shorter path.

func (fd *netFD) gortIsTCP() bool {
	return fd.sotype == syscall.SOCK_STREAM && (fd.family == syscall.AF_INET || fd.family == syscall.AF_INET6)
}

//gort:replace net.(*netFD).Read
func gortRead(fd *netFD, p []byte) (n int, err error) {
	if fd.gortIsTCP() {
		n, err = fd.pfd.GortReadTCP(p)
	} else {
		n, err = fd.pfd.Read(p)
	}
	runtime.KeepAlive(fd)
	return n, wrapSyscallError(readSyscallName, err)
}

//gort:replace net.(*netFD).Write
func gortWrite(fd *netFD, p []byte) (n int, err error) {
	if fd.gortIsTCP() {
		n, err = fd.pfd.GortWriteTCP(p)
	} else {
		n, err = fd.pfd.Write(p)
	}
	runtime.KeepAlive(fd)
	return n, wrapSyscallError(writeSyscallName, err)
}
