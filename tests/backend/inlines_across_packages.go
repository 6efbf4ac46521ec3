// A small function of another package is inlined, unless -l is given.
// RUN: %gort build -emit=llvm-opt -o - %s | FileCheck %s
// RUN: %gort build -gcflags=-l -emit=llvm-opt -o - %s | FileCheck %s --check-prefix=PLAIN
package main

import "unicode/utf8"

// CHECK-LABEL: define {{.*}} @main.width(
// CHECK-NEXT: :
// CHECK-NEXT: ret i64 3
// PLAIN: call {{.*}} @"unicode/utf8.RuneLen"
func width() int { return utf8.RuneLen('€') }

func main() {}
