package signal

import _ "unsafe"

//gort:c gort_signal_enable
func gortSignalEnable(number uint32)

//gort:c gort_signal_disable
func gortSignalDisable(number uint32)

//gort:c gort_signal_ignore
func gortSignalIgnore(number uint32)

//gort:c gort_signal_ignored
func gortSignalIgnored(number uint32) bool

//gort:c gort_signal_recv
func gortSignalRecv() uint32

//gort:c gort_signal_wait_until_idle
func gortSignalWaitUntilIdle()

//go:linkname gortEnable os/signal.signal_enable
func gortEnable(number uint32) { gortSignalEnable(number) }

//go:linkname gortDisable os/signal.signal_disable
func gortDisable(number uint32) { gortSignalDisable(number) }

//go:linkname gortIgnore os/signal.signal_ignore
func gortIgnore(number uint32) { gortSignalIgnore(number) }

//go:linkname gortIgnored os/signal.signal_ignored
func gortIgnored(number uint32) bool { return gortSignalIgnored(number) }

//go:linkname gortRecv os/signal.signal_recv
func gortRecv() uint32 { return gortSignalRecv() }

//go:linkname gortWaitUntilIdle os/signal.signalWaitUntilIdle
func gortWaitUntilIdle() { gortSignalWaitUntilIdle() }
