package runtime

//gort:c gort_go_report_leaks
func reportLeaks() int

// checkLeaks runs as the program ends. GODEBUG=leaks=1 reports the goroutines that can never wake; with leaks=2 they
// also turn success into failure.
//
//go:noinline
func checkLeaks(status int) {
	setting := godebugSetting("leaks")
	clearSavedRegisters()
	if (setting == "1" || setting == "2") && reportLeaks() > 0 && setting == "2" && status == 0 {
		exit(1)
	}
}
