"""Random expressions. They have no effects and cannot panic, so the order of their evaluation does not matter.

That holds because no pointer, map or function is nil and no slice is empty.
"""

from go_types import BOOL, BYTE, FLOATS, INT, INTEGERS, STRING, Type

STRINGS = ['""', '"a"', '"héllo, 世界"', r'"\xff\x00z"', '"0123456789012345678901234567890123456789"']


class Expressions:
    def __init__(self, rng, types: list[Type]):
        self.rng, self.types = rng, types
        self.variables: list[tuple[str, Type]] = []

    def closure_body(self, result: Type) -> str:
        return f"return {self.value(result, 0)}"

    def place(self, wanted: Type | None = None) -> tuple[str, Type] | None:
        """A variable, or something addressable that is reached from one."""
        for _ in range(12 if self.variables else 0):
            text, t = self.rng.choice(self.variables[-self.rng.choice([4, 12, 100]) :])
            while t != wanted and t.kind in ("struct", "array", "slice", "pointer"):
                if not wanted and self.rng.random() < 0.4:
                    break
                field = self.rng.randrange(len(t.parts))
                index = f"{text}[{self.counter()} % len({text})]"
                text, t = {"struct": f"{text}.f{field}", "pointer": f"(*{text})"}.get(t.kind, index), t.parts[field]
            if not wanted or t == wanted:
                return text, t
        return None

    def counter(self) -> str:
        names = [name for name, t in self.variables if t.kind == "integer"]
        return f"int(uint8({self.rng.choice(names)}))" if names else str(self.rng.randrange(9))

    def integer(self, t: Type) -> int:
        low, high = t.bounds
        power = 1 << self.rng.randrange(high.bit_length())
        return self.rng.choice([low, high, 0, 1, max(low, -1), power, power - 1, self.rng.randint(low, high), 3, 10])

    def value(self, t: Type, depth: int = 3) -> str:
        roll = self.rng.random()
        if (depth <= 0 or roll < 0.3) and (found := self.place(t)):
            return found[0]
        if depth > 0 and roll > 0.85:
            return self.roundabout(t, depth - 1)
        if depth > 0 and not t.parts:
            return getattr(self, f"{t.kind}_operation")(t, depth - 1)
        return self.literal(t, depth - 1)

    def roundabout(self, t: Type, depth: int) -> str:
        """A value that takes a detour through another representation."""
        x = self.value(t, depth)
        forms = ["id[{t}]({x})", "(*new({t}({x})))", "[]{t}{{{x}}}[0]", "last[{t}]({x})", "map[int]{t}{{1: {x}}}[1]"]
        forms += ["struct{{ a int8; b {t} }}{{1, {x}}}.b", "func(v {t}) {t} {{ return v }}({x})", "relay[{t}]({x})"]
        if t.kind != "interface":
            forms.append("any({x}).({t})")
        return "(" + self.rng.choice(forms).format(t=t.name, x=x) + ")"

    def literal(self, t: Type, depth: int) -> str:
        def several(count: int) -> list[str]:
            return [self.value(t.parts[0], depth) for _ in range(count)]

        match t.kind:
            # id keeps the compilers from refusing constant overflow.
            case "integer":
                return f"id[{t.name}]({self.integer(t)})"
            case "float":
                return f"id[{t.name}]({self.rng.choice(['0', '1', '-2.5', '0.1', '1e30', '1e-40', '16777217'])})"
            case "bool":
                return self.rng.choice(["id(true)", "id(false)"])
            case "string":
                return f"id({self.rng.choice(STRINGS)})"
            case "pointer":
                found = self.place(t.parts[0])
                return f"(&{found[0]})" if found else f"new({t.parts[0].name}({several(1)[0]}))"
            case "interface":
                return f"{t.name}({self.value(self.rng.choice(t.parts), depth)})"
            case "func":
                return f"func() {t.parts[0].name} {{ {self.closure_body(t.parts[0])} }}"
            case "struct":
                items = [self.value(part, depth) for part in t.parts]
            case "map":
                items = [f"{key}: {item}" for key, item in enumerate(several(2))]
            case _:
                items = several(t.length if t.kind == "array" else self.rng.randint(1, 3))
        return f"({t.name}{{{', '.join(items)}}})"

    def integer_operation(self, t: Type, depth: int) -> str:
        x, pick = self.value(t, depth), self.rng.choice
        operand = pick([lambda: self.value(t, depth), lambda: str(self.integer(t))])
        return pick(
            [
                lambda: f"({x} {pick(['+', '-', '*', '&', '|', '^', '&^'])} {operand()})",
                lambda: f"({x} {pick('+-*')} {operand()})",
                lambda: f"({x} {pick('/%')} ({operand()} | 1))",
                lambda: f"({x} {pick('/%')} {self.integer(t) or 7})",
                lambda: f"({x} {pick(['<<', '>>'])} ({self.value(BYTE, depth)} % 70))",
                lambda: f"({x} {pick(['<<', '>>'])} {self.rng.randrange(66)})",
                lambda: f"({pick('-^')}{x})",
                lambda: f"{pick(['min', 'max'])}({x}, {operand()})",
                lambda: f"{t.name}({self.value(pick(INTEGERS), depth)})",
                lambda: f"{t.name}(small({self.value(pick(FLOATS), depth)}))",
                lambda: f"{t.name}(len({self.value(STRING, depth)}))",
            ]
        )()

    def float_operation(self, t: Type, depth: int) -> str:
        x, y = self.value(t, depth), self.value(t, depth)
        converted = f"{t.name}({self.value(self.rng.choice(INTEGERS), depth)})"
        # The conversion forbids fusing operations.
        return self.rng.choice([f"{t.name}({x} {self.rng.choice('+-*/')} {y})", f"(-{x})", f"min({x}, {y})", converted])

    def bool_operation(self, _: Type, depth: int) -> str:
        t = self.rng.choice([t for t in self.types if t.comparable] + [BOOL] * 6)
        operators = ["==", "!="]
        if t == BOOL:
            operators = ["&&", "||", "!= !"]
        elif not t.parts:
            operators += ["<", "<=", ">", ">="]
        return f"({self.value(t, depth)} {self.rng.choice(operators)} {self.value(t, depth)})"

    def string_operation(self, t: Type, depth: int) -> str:
        x = self.value(t, depth)
        forms = [f"clip({x} + {self.value(t, depth)})", f"string([]byte({x}))", f"clip(string([]rune({x})))"]
        return self.rng.choice([*forms, f"string(rune({self.value(INT, depth)}))", f'({x} + "xy")[2:]'])
