// Spawning, timers, sockets, collection and changes of GOMAXPROCS, all at once, lose nothing and do not grow.
// The argument is how long to run.
// RUN: %gort build -o %t %s
// RUN: %t 3s | FileCheck %s
// RUN: env GODEBUG=gccheck=1,sharedhomes=2 %t 3s | FileCheck %s
// CHECK: nothing was lost
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func expect(what string, got, want int) {
	if got != want {
		log.Fatalf("%s: got %d, want %d", what, got, want)
	}
}

func spawning() {
	n := 1 + rand.N(3000)
	results, release := make(chan *int, rand.N(8)), make(chan struct{})
	for i := range n {
		go func() {
			<-release
			results <- &i
		}()
	}
	close(release)
	sum := 0
	for range n {
		sum += *<-results
	}
	expect("sum of the goroutines' results", sum, n*(n-1)/2)
}

// Each arming of a timer ends in one firing, or in one Stop or Reset that says it was pending.
func timers() {
	var pending sync.WaitGroup
	all := make([]*time.Timer, 200)
	for i := range all {
		pending.Add(1)
		all[i] = time.AfterFunc(rand.N(2*time.Millisecond), pending.Done)
	}
	for _, timer := range all {
		pending.Add(1)
		if timer.Reset(rand.N(2 * time.Millisecond)) {
			pending.Done()
		}
		if rand.N(3) == 0 && timer.Stop() {
			pending.Done()
		}
	}
	start, delay := time.Now(), rand.N(time.Millisecond)
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	if elapsed := time.Since(start); elapsed < delay {
		log.Fatalf("a timer of %v fired after %v", delay, elapsed)
	}
	pending.Wait()
}

func echo(listener net.Listener) {
	for {
		conn := must(listener.Accept())
		go func() {
			defer conn.Close()
			io.Copy(conn, struct{ io.Reader }{conn})
		}()
	}
}

func sockets(address net.Addr) {
	conn := must(net.Dial(address.Network(), address.String()))
	defer conn.Close()
	conn.SetReadDeadline(time.Now().Add(rand.N(300 * time.Microsecond)))
	if _, err := conn.Read(make([]byte, 1)); !os.IsTimeout(err) {
		log.Fatalf("a read past its deadline gave %v", err)
	}
	conn.SetDeadline(time.Now().Add(time.Hour))
	sent := bytes.Repeat([]byte{byte(rand.Int()), 1, 2}, 1+rand.N(100_000))
	go conn.Write(sent)
	received := make([]byte, len(sent))
	must(io.ReadFull(conn, received))
	expect("difference of the echo", bytes.Compare(sent, received), 0)
}

type link struct {
	next  *link
	label string
}

var chains [2000]*link

func collection() {
	const length = 50
	for range 100 {
		at, seen := rand.N(len(chains)), 0
		for l := chains[at]; l != nil; l, seen = l.next, seen+1 {
			expect("a label", len(l.label), len(fmt.Sprint(at, length-1-seen)))
		}
		chains[at] = nil
		for i := range length {
			chains[at] = &link{chains[at], fmt.Sprint(at, i)}
		}
	}
}

func resizing() {
	runtime.GOMAXPROCS(1 + rand.N(8))
	time.Sleep(rand.N(100 * time.Millisecond))
}

func residentMB() (size int) {
	var pages int
	fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &pages)
	return pages * os.Getpagesize() >> 20
}

func main() {
	const reports = 10
	duration := must(time.ParseDuration(os.Args[1]))
	listener := must(net.Listen("unix", fmt.Sprint("@gort-soak-", os.Getpid())))
	go echo(listener)
	talk := func() { sockets(listener.Addr()) }
	jobs := []func(){spawning, spawning, timers, timers, talk, talk, collection, resizing}

	var stop atomic.Bool
	var running sync.WaitGroup
	rounds := make([]atomic.Int64, len(jobs))
	for i, job := range jobs {
		running.Go(func() {
			for ; !stop.Load(); rounds[i].Add(1) {
				job()
			}
		})
	}
	for report := range reports {
		time.Sleep(duration / reports)
		fmt.Print(duration/reports*time.Duration(report+1), ": ", residentMB(), " MB, rounds")
		for i := range rounds {
			fmt.Print(" ", rounds[i].Load())
		}
		fmt.Println()
	}
	stop.Store(true)
	// A lost wake-up leaves its job waiting here.
	time.AfterFunc(2*time.Minute, func() { panic("a job is stuck") })
	running.Wait()
	for runtime.NumGoroutine() > 2 {
		time.Sleep(time.Millisecond)
	}
	fmt.Println("nothing was lost")
}
