"""The types of a random program, and the Go declarations that name and hash them."""

from dataclasses import dataclass

INTEGER_NAMES = ["int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64"]


@dataclass(frozen=True)
class Type:
    kind: str
    name: str
    parts: tuple["Type", ...] = ()
    length: int = 0

    @property
    def comparable(self) -> bool:
        if self.kind in ("struct", "array"):
            return all(part.comparable for part in self.parts)
        return self.kind not in ("slice", "map", "func", "interface")

    @property
    def bounds(self) -> tuple[int, int]:
        bits = int(self.name.lstrip("uint") or 64)
        return (0, 2**bits - 1) if self.name.startswith("u") else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


INTEGERS = [Type("integer", name) for name in INTEGER_NAMES]
FLOATS = [Type("float", "float32"), Type("float", "float64")]
INT, BYTE = INTEGERS[0], INTEGERS[6]
BOOL, STRING = Type("bool", "bool"), Type("string", "string")


def make_types(rng, count: int) -> list[Type]:
    """Each type is made of earlier ones, so no value is cyclic. The parts of an interface are what it may hold."""
    types = [*INTEGERS, *FLOATS, BOOL, STRING]
    weight = dict.fromkeys(types, 1)
    while count:
        kind = rng.choice(
            ["struct", "struct", "struct", "array", "pointer", "pointer", "slice", "map", "func", "interface"]
        )
        parts = tuple(rng.choices([*types, *types[14:], STRING], k=rng.choice([1, 2, 2, 3, 5, 11])))
        length = rng.choice([1, 2, 3, 9])
        if kind == "interface":
            parts = tuple(dict.fromkeys(part for part in parts if part.kind != "interface")) or (STRING,)
        elif kind != "struct":
            parts = parts[:1]
        size = 1 + sum(weight[part] for part in parts) * {"array": length, "slice": 3, "map": 2}.get(kind, 1)
        if size <= 40:
            types.append(Type(kind, f"T{len(types)}", parts, length))
            weight[types[-1]] = size
            count -= 1
    return types


def declare(t: Type) -> str:
    elem = t.parts[0].name if t.parts else ""
    fields = "; ".join(f"f{i} {part.name}" for i, part in enumerate(t.parts))
    cases = "".join(f"case {part.name}: return mix({i}, hash_{part.name}(v))\n" for i, part in enumerate(t.parts))
    each = f"for _, e := range v {{ h = mix(h, hash_{elem}(e)) }}; return"
    definition, body = {
        "integer": ("", "return uint64(v)"),
        "float": ("", "f := float64(v); if f != f { return 1 }; return *(*uint64)(unsafe.Pointer(&f))"),
        "bool": ("", "if v { h = 1 }; return"),
        "string": ("", "for i, r := range v { h = mix(h, uint64(i)<<32|uint64(r)) }; return"),
        "struct": (
            f"struct {{ {fields} }}",
            "".join(f"h = mix(h, hash_{part.name}(v.f{i})); " for i, part in enumerate(t.parts)) + "return",
        ),
        "array": (f"[{t.length}]{elem}", each),
        "slice": (f"[]{elem}", each),
        "pointer": (f"= *{elem}", f"return hash_{elem}(*v)"),
        "map": (f"map[uint8]{elem}", f"for k, e := range v {{ h += mix(uint64(k), hash_{elem}(e)) }}; return"),
        "func": (f"= func() {elem}", "return 2"),
        "interface": ("interface{}", f"switch v := v.(type) {{\n{cases}}}; return"),
    }[t.kind]
    text = f"func hash_{t.name}(v {t.name}) (h uint64) {{ {body} }}\n"
    if definition:
        text += f"type {t.name} {definition}\n"
    if t.kind == "struct":
        first = t.parts[0].name
        text += f"func (v {t.name}) first() {first} {{ return v.f0 }}\n"
        text += f"func (v *{t.name}) swap(x {first}) {first} {{ v.f0, x = x, v.f0; return x }}\n"
    return text
