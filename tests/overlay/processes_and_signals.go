// Child processes start, fail and are waited for; a signal reaches its channel; a crash is copied to its own file.
// RUN: %gort build -o %t %s
// RUN: %t %t.crash | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=COPY < %t.crash
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"syscall"
)

func main() {
	if path := os.Getenv("CRASH_FILE"); path != "" {
		file, _ := os.Create(path)
		debug.SetCrashOutput(file, debug.CrashOptions{})
		// COPY: panic: in the child
		// COPY: main.main(
		panic("in the child")
	}

	child := exec.Command(os.Args[0])
	child.Env = []string{"CRASH_FILE=" + os.Args[1]}
	// CHECK: exit status 2
	fmt.Println(child.Run())

	// CHECK-NEXT: true
	fmt.Println(errors.Is(exec.Command(os.Args[1]+".missing").Run(), syscall.ENOENT))

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	syscall.Kill(os.Getpid(), syscall.SIGUSR1)
	// CHECK-NEXT: user defined signal 1
	fmt.Println(<-signals)
}
