// Values that fit reflect's slots are flattened; the others, and results past the fourth word, use the frame.
// RUN: %gort build -emit=llvm -o - %s | FileCheck %s
package main

type point struct{ x, y float64 }

// CHECK: define {{.*}}swiftcc { i64, double } @main.flat(ptr nest{{[^,]*}}, ptr {{[^,]*}}, i64 {{.*}}, double {{[^,]*}}, double
func flat(s string, p point) (int, float64) { return len(s), p.x + p.y }

// CHECK: define {{.*}}swiftcc {{.*}}i64 @main.framed(ptr nest{{[^,]*}}, ptr {{.*}}swiftself
func framed(a [2]int) int { return a[0] + a[1] }

// CHECK: define {{.*}}swiftcc { ptr, i64, i64, ptr } @main.spilled(ptr nest{{[^,]*}}, ptr {{[^,]*}}swiftself [[FRAME:%[0-9]+]],
// CHECK: getelementptr inbounds i8, ptr [[FRAME]], i64 -8
func spilled(s []int, v any) ([]int, any) { return s, v }

func main() {}
