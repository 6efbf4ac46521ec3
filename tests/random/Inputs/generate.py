"""Print the random Go program of a seed. The language defines all that it prints, so every compiler must agree."""

import random
import sys
from contextlib import contextmanager

from expressions import Expressions
from go_types import BOOL, BYTE, INT, Type, declare, make_types

PRELUDE = """package main

import "unsafe"

var sum uint64
var fuel int

func mix(h, v uint64) uint64 { return (h<<7 | h>>57 ^ v) * 0x9e3779b97f4a7c15 }
func spent() bool { fuel--; return fuel < 0 }
func id[T any](v T) T { return v }
func last[T any](values ...T) T { return values[len(values)-1] }
func relay[T any](v T) T { c := make(chan T, 1); c <- v; return <-c }
func clip(s string) string { return s[:min(len(s), 70)] }
func small[F float32 | float64](f F) F { if f >= 0 && f < 127 { return f }; return 5 }
func upTo(n int) func(func(int) bool) {
    return func(yield func(int) bool) { for i := 0; i < n && yield(i); i++ {} }
}
func recovered(v any) {
    if err, ok := v.(error); ok { sum = mix(sum, hash_string(err.Error())) }
    if n, ok := v.(int); ok { sum = mix(sum, uint64(n)) }
}
"""


class Program(Expressions):
    """Effects happen only in statements, one at a time. `fuel` bounds the number of calls."""

    def __init__(self, seed: int):
        rng = random.Random(seed)
        super().__init__(rng, make_types(rng, 14))
        self.functions: list[tuple[str, list[Type], list[Type]]] = []
        self.results: list[Type] = []
        self.labels: list[str] = []
        self.names = 0
        self.depth = 0

    def name(self, prefix: str = "v") -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def any_type(self) -> Type:
        return self.rng.choice(self.rng.choice([self.types, self.types[14:]]))

    def of_kind(self, kind: str) -> tuple[str, Type] | None:
        candidates = [t for t in self.types if t.kind == kind]
        return self.place(self.rng.choice(candidates)) if candidates else None

    @contextmanager
    def scope(self, *variables: tuple[str, Type], results: list[Type] | None = None):
        """With `results`, the scope of a function."""
        saved = self.variables, self.results, self.labels, self.depth
        self.variables, self.depth = [*self.variables, *variables], self.depth + 1
        if results is not None:
            self.results, self.labels = results, []
        yield
        self.variables, self.results, self.labels, self.depth = saved

    def observe(self, text: str, t: Type) -> str:
        return f"sum = mix(sum, hash_{t.name}({text}))\n"

    def block(self, *variables: tuple[str, Type], results: list[Type] | None = None, end=lambda: "") -> str:
        first = len(self.variables)
        with self.scope(*variables, results=results):
            count = self.rng.randint(1, max(1, 14 - 5 * self.depth))
            text = "".join(self.statement() + "\n" for _ in range(count))
            return text + "".join(self.observe(*variable) for variable in self.variables[first:]) + end()

    def leave(self) -> str:
        return "return " + ", ".join(self.value(t, 1) for t in self.results)

    def closure_body(self, result: Type) -> str:
        if self.depth > 2 or self.depth == 0:
            with self.scope():
                return super().closure_body(result)
        guard = f"if spent() {{ {super().closure_body(result)} }}\n" if result.kind != "func" else ""
        return guard and guard + self.block(results=[result], end=self.leave) or super().closure_body(result)

    def define(self, types: list[Type], value: str) -> str:
        names = [self.name() for _ in types]
        self.variables += zip(names, types, strict=True)
        return f"{', '.join(names)} := {value}" if names else value

    def statement(self) -> str:
        simple = [self.declaration, self.declaration, self.assignment, self.assignment, self.update, self.call]
        simple += [self.method_call, self.closure_call, self.container, self.jump]
        nested = [self.branch, self.loop, self.loop, self.switch, self.deferred, self.guarded, self.goroutine]
        return self.rng.choice(simple + nested * (self.depth < 4))() or self.declaration()

    def declaration(self) -> str:
        t = self.any_type()
        return self.define([t], f"{t.name}({self.value(t)})")

    def assignment(self) -> str:
        places = [self.place() for _ in range(self.rng.choice([1, 1, 2, 3]))]
        return ", ".join(text for text, _ in places) + " = " + ", ".join(self.value(t, 2) for _, t in places)

    def update(self) -> str | None:
        found = self.of_kind("integer")
        return found and f"{found[0]} {self.rng.choice('+-*^|')}= {self.value(found[1])}"

    def invocation(self) -> tuple[str, list[Type]]:
        name, params, results = self.rng.choice(self.functions or [("spent", [], [BOOL])])
        return f"{name}({', '.join(self.value(t, 1) for t in params)})", results

    def call(self) -> str:
        text, results = self.invocation()
        return self.define(results, text)

    def method_call(self) -> str | None:
        if not (found := self.of_kind("struct")):
            return None
        text, t = found
        first, argument = t.parts[0], self.value(t.parts[0], 1)
        swapper = f"interface{{ swap({first.name}) {first.name} }}"
        forms = [f"{text}.swap({argument})", f"id({text}.swap)({argument})", f"(*{t.name}).swap(&{text}, {argument})"]
        forms += [f"{swapper}(&{text}).swap({argument})", f"id[{swapper}](&{text}).swap({argument})"]
        forms += [f"id[interface{{ first() {first.name} }}]({text}).first()", f"id({text}.first)()"]
        return self.define([first], self.rng.choice(forms))

    def closure_call(self) -> str | None:
        found = self.of_kind("func")
        return found and self.define([found[1].parts[0]], f"{found[0]}()")

    def container(self) -> str | None:
        if not (found := self.of_kind(self.rng.choice(["slice", "map", "interface"]))):
            return None
        text, t = found
        elem = self.rng.choice(t.parts)
        if t.kind == "map":
            key = self.value(BYTE, 1)
            return self.rng.choice([f"{text}[{key} % 12] = {self.value(elem, 1)}", f"delete({text}, {key} % 4)"])
        if t.kind == "interface":
            name = self.name()
            return f"if {name}, ok := {text}.({elem.name}); ok {{\n{self.block((name, elem))}}}"
        # Capacities after growth are the compiler's choice, so no append may depend on one.
        grown = f"{text} = append({text}[:min(len({text}), 4):min(len({text}), 4)], {self.value(elem, 1)})"
        return self.rng.choice([grown, f"{text} = {text}[len({text})/2:]", f"copy({text}, {self.value(t, 1)})"])

    def jump(self) -> str:
        jumps = [f"{keyword} {label}" for keyword in ("break", "continue") for label in self.labels]
        action = self.rng.choice(jumps) if jumps and self.rng.random() < 0.8 else self.leave()
        return f"if {self.value(BOOL, 2)} && sum%3 == 0 {{ {action} }}"

    def branch(self) -> str:
        return f"if ({self.value(BOOL)}) {{\n{self.block()}}} else {{\n{self.block()}}}"

    def loop(self) -> str:
        label, counter, bound = self.name("L"), self.name("i"), self.rng.randint(1, 4)
        variable = (self.name(), INT)
        header = self.rng.choice([f"range {bound}", f"range upTo({bound})", f"range id(upTo({bound}))"])
        header = f"{variable[0]} := {header}"
        if self.rng.random() < 0.3:
            header = f"{counter}, {variable[0]} := 0, 1; {counter} < {bound}; {counter}++"
        elif found := self.of_kind(self.rng.choice(["array", "slice"])):
            variable = (variable[0], found[1].parts[0])
            header = f"_, {variable[0]} := range {found[0]}"
        with self.scope():
            self.labels, self.depth = [*self.labels, label], self.depth - 1
            return f"{label}: for {header} {{\nif spent() {{ break {label} }}\n{self.block(variable)}}}"

    def switch(self) -> str:
        first = self.block(end=lambda: self.rng.choice(["", "fallthrough\n"]))
        return f"switch ({self.value(BYTE, 2)}) % 4 {{\ncase 0, 3:\n{first}default:\n{self.block()}case 1:\n}}"

    def deferred(self) -> str:
        if self.rng.random() < 0.4:
            return f"defer {self.invocation()[0]}"
        t, name = self.any_type(), self.name()
        return f"defer func({name} {t.name}) {{\n{self.block((name, t), results=[])}}}({self.value(t, 1)})"

    def guarded(self) -> str:
        def fault() -> str:
            n = self.value(INT, 1)
            faults = [f"panic({n})", f"fuel -= 0 * (1 / ({n} & 1))", f"_ = []int{{1, 2}}[{n} % 4]"]
            return self.rng.choice([*faults, f'_ = id("abc")[{n} % 5:]', f"_ = 1 << ({n} % 2)", "_ = *id[*int](nil)"])

        return f"func() {{\ndefer func() {{ recovered(recover()) }}()\n{self.block(results=[], end=fault)}\n}}()"

    def goroutine(self) -> str:
        done = self.name("done")
        return f"{done} := make(chan int)\ngo func() {{\ndefer close({done})\n{self.block(results=[])}}}()\n<-{done}"

    def function(self) -> str:
        name = self.name("f")
        params = [(self.name(), self.any_type()) for _ in range(self.rng.choice([0, 1, 2, 3, 6, 12]))]
        results = [self.any_type() for _ in range(self.rng.choice([0, 1, 1, 2, 6]))]
        named = [(self.name("r"), t) for t in results] if self.rng.random() < 0.5 else []
        with self.scope(*params, results=results):
            start = "".join(f"{result} = {self.value(t, 0)}\n" for result, t in named)
            start += f"if spent() {{ {self.leave()} }}\n"
        body = self.block(*params, *named, results=results, end=self.leave)
        self.functions.append((name, [t for _, t in params], results))
        signature = ", ".join(f"{n} {t.name}" for n, t in params)
        returns = ", ".join([f"{n} {t.name}" for n, t in named] or [t.name for t in results])
        return f"func {name}({signature}) ({returns}) {{\n{start}{body}\n}}\n"

    def text(self, function_count: int) -> str:
        text = PRELUDE + "".join(map(declare, self.types))
        for t in [INT, *(self.any_type() for _ in range(6))]:
            name = self.name("g")
            text += f"var {name} {t.name} = {self.value(t, 0)}\n"
            self.variables.append((name, t))
        text += "".join(self.function() for _ in range(function_count))

        text += "func main() {\n"
        for function in list(self.functions):
            self.functions = [function]
            first = len(self.variables)
            with self.scope():
                text += f"fuel = 300\n{self.call()}\n"
                text += "".join(self.observe(*variable) for variable in self.variables[first:])
            text += "".join(self.observe(*variable) for variable in self.variables)
            text += f'println("{function[0]}", fuel, sum)\n'
        return text + "}\n"


if __name__ == "__main__":
    print(Program(int(sys.argv[1])).text(function_count=6))
