"""Print a package whose generic types or functions double with each line."""

import sys

FIRST, NEXT, USE = {
    "types": ("type A0[T any] = []T", "type A{1}[T any] = A{0}[A{0}[T]]", "var _ A60[int]"),
    "functions": ("func f0[T any]() {}", "func f{1}[T any]() {{ f{0}[*T](); f{0}[[]T]() }}", "var F = f60[int]"),
}[sys.argv[1]]

print("package p", FIRST, *(NEXT.format(level, level + 1) for level in range(60)), USE, sep="\n")
