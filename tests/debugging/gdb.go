// gdb stops on a Go line, prints variables of each kind and scope, and lists goroutines, evicted ones included.
// RUN: %gort build -g -o %t %s
// RUN: env GODEBUG=sharedhomes=2 LC_ALL=C.UTF-8 gdb -nx -batch -x %build/share/gort/gort-gdb.py -ex 'break gdb.go:32' -ex run \
// RUN:   -ex 'info args' -ex 'print name' -ex 'print values' -ex 'print *list.next' -ex 'print count' -ex 'print boxed' \
// RUN:   -ex 'print nothing' -ex 'print main.total' -ex bt -ex 'info goroutines' -ex 'goroutine all bt' %t | FileCheck %s
package main

import "time"

type node struct {
	weight float64
	next   *node
}

var (
	total   = 7
	escaped *int
)

func wait(done chan int) {
	<-done
}

func inspect(name string, values []int) {
	list := &node{1, &node{weight: 2.5}}
	var boxed, nothing any = "inside", nil
	count := 1
	if len(values) > 0 {
		count := 40
		escaped = &count
		count += 2
		println(name, list, boxed, nothing, count)
	}
	println(count, total)
}

func main() {
	done := make(chan int)
	for range 4 {
		go wait(done)
	}
	time.Sleep(100 * time.Millisecond)
	inspect("héllo", []int{3, 1, 4})
}

// CHECK: Breakpoint 1, main.inspect ({{.*}}) at {{.*}}gdb.go:32
// CHECK: name = "héllo"
// CHECK: $1 = "héllo"
// CHECK: $2 = []int len 3 cap 3 = {3, 1, 4}
// CHECK: $3 = {weight = 2.5, next = 0x0}
// CHECK: $4 = 42
// CHECK: $5 = (string) "inside"
// CHECK: $6 = nil
// CHECK: $7 = 7
// CHECK: #1 {{.*}} in main.main () at {{.*}}gdb.go:43
// CHECK: 1 [running] main.inspect at {{.*}}gdb.go:32
// CHECK-COUNT-4: [chan receive] main.wait at {{.*}}gdb.go:21
// CHECK: goroutine 1 [running]:
// CHECK-NEXT: #0  main.inspect at {{.*}}gdb.go:32
// CHECK-NEXT: #1  main.main at {{.*}}gdb.go:43
// CHECK-COUNT-4: #0  main.wait at {{.*}}gdb.go:21
