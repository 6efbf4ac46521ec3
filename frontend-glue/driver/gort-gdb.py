"""gdb support for programs built with `gort build -g`: gdb -x "$(gort env GORTGDB)" PROGRAM.

It prints strings, slices and interfaces, and adds `info goroutines` and `goroutine`. It only reads memory, so it also
works on a core file.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator

import gdb

WORD = 8
DEEPEST_STACK = 100


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def number_at(address: int, size: int = WORD) -> int:
    return int.from_bytes(read(address, size), "little")


def plain(value: gdb.Value) -> int:
    """The number in a value, which may be a std::atomic."""
    return number_at(int(value.address), value.type.sizeof)


class StringPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def display_hint(self) -> str:
        return "string"

    def to_string(self) -> object:
        length = int(self.value["len"])
        return self.value["str"].lazy_string("utf-8", length) if length > 0 else ""


class SlicePrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def display_hint(self) -> str:
        return "array"

    def to_string(self) -> str:
        return f"{self.value.type.name} len {int(self.value['len'])} cap {int(self.value['cap'])}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        for index in range(int(self.value["len"])):
            yield str(index), self.value["array"][index]


class InterfacePrinter:
    """Shows the dynamic type, and the value too if the program's variables mention that type."""

    FLAGS, NAME, DIRECT = 20, 40, 32  # Offsets in abi.Type, and TFlagDirectIface.

    def __init__(self, value: gdb.Value) -> None:
        self.data = value["data"]
        first = value.type.strip_typedefs().fields()[0].name
        self.descriptor = int(value[first])
        if first == "tab" and self.descriptor != 0:
            self.descriptor = number_at(self.descriptor + WORD)

    def type_name(self) -> str:
        at = number_at(self.descriptor + self.NAME, 4) + 1
        length, shift = 0, 0
        while True:
            byte, at = number_at(at, 1), at + 1
            length, shift = length | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                return read(at, length).decode()

    def to_string(self) -> str:
        if self.descriptor == 0:
            return "nil"
        name = self.type_name()
        dynamic = find_type(name)
        if dynamic is None or number_at(self.descriptor + self.FLAGS, 1) & self.DIRECT:
            return f"({name}) {int(self.data):#x}"
        return f"({name}) {self.data.cast(dynamic.pointer()).dereference()}"


def find_type(name: str) -> gdb.Type | None:
    for spelling in (name, "struct " + name):
        with contextlib.suppress(gdb.error):
            return gdb.lookup_type(spelling)
    return None


PRINTERS = {
    ("str", "len"): StringPrinter,
    ("array", "len", "cap"): SlicePrinter,
    ("_type", "data"): InterfacePrinter,
    ("tab", "data"): InterfacePrinter,
}


def find_printer(value: gdb.Value) -> object:
    record = value.type.strip_typedefs()
    if record.code != gdb.TYPE_CODE_STRUCT:
        return None
    printer = PRINTERS.get(tuple(field.name for field in record.fields()))
    return printer(value) if printer else None


@contextlib.contextmanager
def reading_the_runtime() -> Iterator[None]:
    """The runtime's names are C++, and finding a goroutine's thread selects others."""
    thread, frame = gdb.selected_thread(), gdb.selected_frame()
    language = gdb.parameter("language")
    gdb.execute("set language c++", to_string=True)
    try:
        yield
    finally:
        thread.switch()
        frame.select()
        gdb.execute(f"set language {language}", to_string=True)


def private(name: str) -> gdb.Value:
    return gdb.parse_and_eval(f"'gort::(anonymous namespace)::{name}'")


class Goroutine:
    def __init__(self, descriptor: gdb.Value) -> None:
        self.g = descriptor
        self.status = str(gdb.Value(plain(descriptor["status"])).cast(gdb.lookup_type("gort::GStatus")))
        self.status = self.status.rsplit(":", 1)[-1].lower()
        self.id = int(descriptor["goid"])

    def has(self, flag: str) -> bool:
        return int(self.g["flags"]) & int(gdb.parse_and_eval(f"gort::{flag}")) != 0

    def state(self) -> str:
        if self.status != "waiting":
            return self.status
        return str(private("kWaitReasons")[int(self.g["waitReason"])].string())

    def saved(self, record: str) -> gdb.Value:
        return self.g["waitSpace"].address.cast(gdb.lookup_type(f"gort::{record}").pointer()).dereference()

    def thread_frame(self) -> gdb.Frame | None:
        """The newest frame of the thread that is on this goroutine's stack, if there is one."""
        for thread in gdb.selected_inferior().threads():
            thread.switch()
            frame = gdb.newest_frame()
            if int(self.g["home"]["limit"]) <= int(frame.read_register("rsp")) < int(self.g["home"]["top"]):
                return frame
        return None

    def addresses(self) -> Iterator[int]:
        """An address in each machine frame, innermost first."""
        if self.status == "running" or (
            self.status == "syscall" and int(self.saved("BlockedState")["registers"]["pc"])
        ):
            yield from thread_addresses(self.thread_frame())
            return
        if not self.has("kGStarted"):
            yield int(self.g["entry"])
            return
        context, top = int(self.g["context"]), int(self.g["home"]["top"])
        evicted = self.has("kGSharesHome") and plain(self.g["home"]["occupant"]) != int(self.g.address)
        displacement = int(self.g["saved"]) - context if evicted else 0
        interrupted = self.has("kGPreempted")
        frame = (
            int(self.saved("PreemptedState")["frame"]) if interrupted else context + int(private("contextSize")) - 16
        )
        while context <= frame <= top - 2 * WORD and number_at(frame + displacement + WORD) != 0:
            yield number_at(frame + displacement + WORD) - (0 if interrupted else 1)
            context, frame, interrupted = frame + WORD, number_at(frame + displacement), False

    def frames(self) -> Iterator[tuple[str, str]]:
        """The name and the place of each Go function on the stack."""
        for address in itertools.islice(self.addresses(), DEEPEST_STACK):
            place = gdb.find_pc_line(address)
            if place.symtab is None or not place.symtab.filename.endswith(".go"):
                continue
            source, line = place.symtab, place.line
            block = gdb.block_for_pc(address)
            while block is not None:
                if block.function is not None:
                    yield block.function.name, f"{source.filename}:{line}"
                    # For an inlined function, these give the call.
                    source, line = block.function.symtab, block.function.line
                block = block.superblock


def thread_addresses(frame: gdb.Frame | None) -> Iterator[int]:
    innermost = True
    while frame is not None:
        if frame.type() != gdb.INLINE_FRAME:
            yield frame.pc() - (0 if innermost else 1)
            innermost = False
        frame = frame.older()


def goroutines() -> list[Goroutine]:
    slabs, per_slab = private("slabs"), int(private("kGsPerSlab"))
    every = (Goroutine(slabs[index // per_slab][index % per_slab]) for index in range(plain(private("made"))))
    return sorted((each for each in every if each.status != "dead" and not each.has("kGSystem")), key=lambda g: g.id)


class InfoGoroutines(gdb.Command):  # type: ignore[misc]
    """List the goroutines, with the state of each and where it is."""

    def __init__(self) -> None:
        super().__init__("info goroutines", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        with reading_the_runtime():
            for each in goroutines():
                frames = list(each.frames())
                own = [frame for frame in frames if not frame[0].startswith(("runtime.", "internal/"))]
                name, place = (own or frames or [("?", "?")])[0]
                print(f"{each.id:5} [{each.state()}] {name} at {place}")


class GoroutineStack(gdb.Command):  # type: ignore[misc]
    """Print the stack of one goroutine, or of each: goroutine ID|all [bt]"""

    def __init__(self) -> None:
        super().__init__("goroutine", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        words = argument.split()
        if not words or words[1:] not in ([], ["bt"], ["backtrace"]):
            raise gdb.GdbError("usage: goroutine ID|all [bt]")
        with reading_the_runtime():
            chosen = [each for each in goroutines() if words[0] in ("all", str(each.id))]
            if not chosen:
                raise gdb.GdbError(f"no goroutine {words[0]}")
            for each in chosen:
                print(f"goroutine {each.id} [{each.state()}]:")
                for depth, (name, place) in enumerate(each.frames()):
                    print(f"#{depth:<2} {name} at {place}")


gdb.pretty_printers.append(find_printer)
gdb.execute("handle SIGURG nostop noprint pass", to_string=True)
InfoGoroutines()
GoroutineStack()
