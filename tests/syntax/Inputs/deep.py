"""Print a Go program in which the construct SHAPE is repeated COUNT times, nested or chained."""

import sys

# The text around the repetitions, and the parts that are repeated before and after its middle.
SHAPES = {
    "parentheses": ("n = {}", "(", "n", ")"),
    "blocks": ("{}", "{", "n++", "}"),
    "pointers": ("var _ {}", "*", "int", ""),
    "negations": ("n = {}", "- ", "n", ""),
    "closures": ("{}", "func() {", "n++", "}()"),
    "calls": ("n = {}", "id(", "n", ")"),
    "sum": ("n = {}", "n + ", "n", ""),
    "else-if": ("{}", "if n == 0 {\n} else ", "{ n++ }", ""),
}

frame, before, middle, after = SHAPES[sys.argv[1]]
count = int(sys.argv[2])
print("package main\nfunc id(n int) int { return n }\nvar n = 1\nfunc main() {")
print(frame.format(before * count + middle + after * count))
print("println(n)\n}")
