// Two builds from nothing give the same executable.
// RUN: rm -rf %t.first %t.second
// RUN: env GORTCACHE=%t.first %gort build -o %t.a %s
// RUN: env GORTCACHE=%t.second %gort build -o %t.b %s
// RUN: cmp %t.a %t.b
package main

import "slices"

func main() { println(slices.Max([]int{3, 9, 4})) }
