// Type arguments must be inferable and satisfy their constraints.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

type Number interface{ int | float64 }
type Count int

func sum[T Number](values ...T) (total T) { return }
func keyed[K comparable](K)               {}

var _ = sum(1, 2.5)
// CHECK: :[[#@LINE+1]]:12: error: Count does not satisfy Number (possibly missing ~ for int in Number)
var _ = sum(Count(1))
// CHECK: :[[#@LINE+1]]:21: error: in call to sum, type float64 of float64(2) does not match inferred type int for T
var _ = sum(int(1), float64(2))
// CHECK: :[[#@LINE+1]]:12: error: in call to sum, cannot infer T
var _ = sum()
// CHECK: :[[#@LINE+1]]:9: error: cannot use generic function sum without instantiation
var _ = sum
// CHECK: :[[#@LINE+1]]:7: error: cannot use type Number outside a type constraint: interface contains type constraints
var _ Number

func f[T any](x T) {
	// CHECK: :[[#@LINE+1]]:7: error: T does not satisfy comparable
	keyed(x)
	// CHECK: :[[#@LINE+1]]:6: error: invalid operation: operator + not defined on x (variable of type T constrained by
	_ = x + x
}
