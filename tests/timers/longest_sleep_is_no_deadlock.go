// A sleep whose end overflows the clock is still a sleep.
// RUN: %gort build -o %t %s
// RUN: sh -c 'timeout 0.3 "$0"; echo status $?' %t 2>&1 | FileCheck %s
// CHECK: status 124
package main

import "time"

func main() { time.Sleep(1<<63 - 1) }
