// Positions follow //line directives, and have a column only if the directive gives one.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: grammar.y:41: error: undefined: a
//line grammar.y:40

var _ = a

// CHECK: c:template.txt:7:5: error: undefined: b
var _ = /*line c:template.txt:7:4*/ b

// CHECK: c:template.txt:90:9: error: undefined: c
//line :90:1
var _ = c
