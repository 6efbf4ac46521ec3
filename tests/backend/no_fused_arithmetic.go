// A product is rounded before it is added, also where the processor could fuse the two.
// RUN: env GOAMD64=v3 %gort build -emit=asm -o - %s | FileCheck %s
// REQUIRES: slow
package main

// CHECK-LABEL: main.axpy:
// CHECK: vmulsd
// CHECK: vaddsd
func axpy(a, x, y float64) float64 { return a*x + y }

func main() {}
