// One goroutine blocks its thread in a system call. The only processor passes to another thread, so the program goes on.
package main

import (
	"fmt"
	"log"
	"runtime"
	"syscall"
	"time"
)

func main() {
	runtime.GOMAXPROCS(1)

	// Unlike os.Pipe, this pipe is unknown to the poller, so a read really blocks.
	var pipe [2]int
	if err := syscall.Pipe(pipe[:]); err != nil {
		log.Fatal(err)
	}
	message := make(chan string)
	go func() {
		buffer := make([]byte, 64)
		n, err := syscall.Read(pipe[0], buffer)
		if err != nil {
			log.Fatal(err)
		}
		message <- string(buffer[:n])
	}()

	time.Sleep(20 * time.Millisecond)
	fmt.Println("main runs while the reader blocks")
	if _, err := syscall.Write(pipe[1], []byte("hello")); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the reader got", <-message)
}
