"""Draws cases: short functions of machine code that programs/harness.c runs one by one.

A case is a list of snippets. Each snippet is complete in itself, so any of them can be left out.
In labels, `~` stands for the case's number in its program.
"""

import contextlib
import random
import re
from dataclasses import dataclass

from .instructions import FORMS, PAGE, REGISTERS, Instructions, mask, part

INTEGER = {"compare": 4, "condition": 3, "move": 5, "integer": 6}
VECTOR = {"sse": 3, "real": 2, "avx": 3, "avx-real": 2}
MIXED = INTEGER | VECTOR | {"atomic": 1, "x87": 1}
CONTROL = {"flags_across": 4, "branch": 3, "loop": 1, "call": 2, "switch": 1, "block_end": 2}
CALLS = {"call": 5, "odd_call": 4, "recursion": 1, "plt_call": 3, "switch": 1, "loop": 1}


@dataclass(frozen=True)
class Theme:
    """What a case is made of: weights of families in forms.txt and of methods of Composer."""

    weights: dict
    snippets: tuple = (3, 14)
    share: int = 1
    has_faults: bool = False
    has_timer: bool = False


THEMES = {
    "integer": Theme(INTEGER, share=5),
    "flags": Theme({"flags_across": 6, "integer": 1, "branch": 1}, (2, 8), share=5),
    "sse": Theme({"sse": 6, "move": 1}, share=2),
    "avx": Theme({"avx": 6, "sse": 1, "move": 1}, share=2),
    "masked": Theme({"masked": 3, "avx": 2, "move": 1}, (2, 6), has_faults=True),
    "real": Theme({"real": 6, "avx-real": 6, "condition": 1}, (2, 8), share=3),
    "rounding": Theme({"rounding": 3, "real": 4, "avx-real": 3, "block_end": 1}, (3, 8)),
    "x87": Theme({"x87": 8, "compare": 1, "branch": 1}, (2, 8), share=2),
    "state": Theme(VECTOR | {"state": 6}, (1, 4), has_faults=True),
    "atomic": Theme({"atomic": 4, "condition": 2, "move": 1}, (2, 8), has_faults=True),
    "string": Theme({"string": 4, "condition": 1, "compare": 1}, (1, 4), 3, has_faults=True),
    "string ends": Theme({"string_comparison": 3, "string_overrun": 3, "condition": 2}, (1, 4), 2),
    "control": Theme(MIXED | CONTROL, share=3),
    "calls": Theme(INTEGER | CALLS, share=3),
    "long integer": Theme(INTEGER, (40, 100)),
    "long mixed": Theme(MIXED, (40, 100)),
    "pressure": Theme({"pressure": 1}, (1, 2), has_faults=True),
    "faults": Theme(MIXED | CONTROL | {"flags_across_access": 12}, (2, 8), 5, has_faults=True),
    "stack faults": Theme(INTEGER | CALLS | {"protect_stack": 8}, (2, 8)),
    "got faults": Theme(INTEGER | {"got_fault": 12}, (1, 5)),
    "traps": Theme(INTEGER | {"trap": 8, "division_fault": 6, "call": 1}, (2, 6), share=2),
    "timer": Theme(INTEGER | {"wait": 10, "long_loop": 3, "avx": 2}, (2, 5), has_timer=True),
    "patches": Theme(INTEGER | {"patched_text": 9, "patched_plt": 5, "anonymous": 7}, (1, 4), 2),
}


@dataclass(frozen=True)
class Snippet:
    lines: list
    functions: list  # lines that go after the case's own function


@dataclass(frozen=True)
class Case:
    theme: str
    input_seed: int
    pointers: list
    indexes: list
    snippets: list


def draw_cases(seed, load_address):
    """Every theme, in proportion to its share. A case depends only on the seed and its number."""
    themes = [name for name, theme in THEMES.items() for _ in range(theme.share)] * 3
    return [
        Composer(random.Random(f"{seed} {number}"), theme, load_address).compose()
        for number, theme in enumerate(themes)
    ]


def function(name, lines):
    return [f".type {name}, @function", f"{name}:", *lines, f".size {name}, . - {name}"]


class Composer:
    """Draws one case. The methods that a Theme names return the lines of one snippet."""

    def __init__(self, dice, theme, load_address):
        self.dice = dice
        self.theme = theme
        self.weights = THEMES[theme].weights
        self.code = Instructions(dice, load_address)
        while theme.startswith("string") and self.code.reserved & {"rax", "rcx", "rsi", "rdi"}:
            self.code = Instructions(dice, load_address)
        self.labels = 0
        self.depth = 0
        self.functions = []

    def compose(self):
        snippets = []
        for _ in range(self.dice.randint(*THEMES[self.theme].snippets)):
            self.functions = []
            snippets.append(Snippet(self.snippet(), self.functions))
        seed = self.dice.getrandbits(32)
        return Case(self.theme, seed, self.code.pointers, self.code.indexes, snippets)

    # ---- Parts ----

    def snippet(self):
        (kind,) = self.dice.choices(list(self.weights), list(self.weights.values()))
        return self.instruction(kind) if kind in FORMS else getattr(self, kind)()

    def instruction(self, family):
        """Flags that it leaves undefined are mostly set again, after the others were read."""
        form = self.code.choose(family)
        lines = self.code.fill(form)
        if form.undefined and (THEMES[self.theme].has_faults or self.dice.random() < 0.9):
            if len(form.undefined) < 6 and self.dice.random() < 0.5:
                lines += self.under("condition", form.undefined)
            lines += self.code.draw("register-compare")
        return lines

    def under(self, family, undefined):
        """An instruction that cannot fault, if a handler would then see undefined flags."""
        while True:
            lines = self.code.draw(family, undefined)
            if not undefined or not re.search(r"\[|push", " ".join(lines)):
                return lines

    def body(self, most=3, weights=None):
        """A few snippets inside another, which nest only so far."""
        weights = weights or self.weights
        if self.depth >= 2:
            weights = {kind: n for kind, n in weights.items() if kind in FORMS} or INTEGER
        with self.nested(weights):
            return sum((self.snippet() for _ in range(self.dice.randint(0, most))), [])

    @contextlib.contextmanager
    def nested(self, weights):
        outer, self.weights = self.weights, weights
        self.depth += 1
        yield
        self.depth -= 1
        self.weights = outer

    def label(self):
        self.labels += 1
        return f".L~_{self.labels}"

    def add_function(self, lines, name=None):
        name = name or self.function_name()
        self.functions += function(name, lines)
        return name

    def function_name(self):
        self.labels += 1
        return f"case_~_callee_{self.labels}"

    @contextlib.contextmanager
    def register(self):
        """A register that nothing else writes meanwhile. It is never needed to name ah or cl."""
        chosen = self.code.writable(but=["rax", "rcx"])
        self.code.reserved.add(chosen)
        yield chosen
        self.code.reserved.remove(chosen)

    def one_of(self, *choices):
        return self.dice.choice(choices)

    # ---- Flags and branches ----

    def block_end(self):
        """Ends a block, and keeps the flags."""
        after, temporary = self.label(), self.code.writable()
        return self.one_of(
            [f"jmp {after}", "ud2", f"{after}:"],
            [f"jrcxz {after}", f"{after}:"],
            [f"j{self.code.condition()} {after}", f"{after}:"],
            [f"lea {temporary}, [rip + {after}]", f"jmp {temporary}", f"{after}:"],
        )

    def read_flags(self, undefined=frozenset()):
        if self.dice.random() < 0.5:
            return self.under("condition", undefined)
        after = self.label()
        return [
            f"j{self.code.condition(undefined)} {after}",
            *self.under("move", undefined),
            f"{after}:",
        ]

    def flags_across(self):
        """Sets the flags, and reads them in this block or a later one."""
        form = self.code.choose(self.one_of("compare", "compare", "integer", "integer", "atomic"))
        lines = self.code.fill(form)
        for _ in range(self.dice.randint(1, 3)):
            for _ in range(self.dice.randrange(3)):
                lines += self.one_of(self.block_end(), self.under("move", form.undefined))
            lines += self.read_flags(form.undefined)
        return lines + (self.code.draw("register-compare") if form.undefined else [])

    def flags_across_access(self):
        """The flags outlive an access, and both ways on from the branch set them again."""
        target, after = self.label(), self.label()
        first, second = self.code.writable(), self.code.writable()
        setup, address = self.code.address(8)
        access = self.one_of(f"mov {address}, {first}", f"mov {second}, {address}")
        return [
            *self.block_end(),
            *setup,
            *self.one_of([f"cmp {first}, {second}"], [f"test {part(first, 8)}, 3"]),
            access,
            f"j{self.code.condition()} {target}",
            f"add {first}, 1",
            f"jmp {after}",
            f"{target}:",
            f"sub {first}, 1",
            f"{after}:",
        ]

    def branch(self):
        other, after = self.label(), self.label()
        lines = [f"j{self.code.condition()} {other}", *self.body(), f"jmp {after}"]
        return [*self.code.draw("compare"), *lines, f"{other}:", *self.body(), f"{after}:"]

    def repeated(self, times, draw_lines):
        """Counts in a byte, so that a stale counter cannot keep the loop going for long."""
        top = self.label()
        with self.register() as counter:
            step = self.one_of(f"dec {part(counter, 8)}", f"sub {part(counter, 8)}, 1")
            return [f"mov {counter}, {times}", f"{top}:", *draw_lines(), step, f"jg {top}"]

    def loop(self):
        if "rcx" in self.code.reserved or self.dice.random() < 0.8:
            return self.repeated(self.dice.randint(1, 9), self.body)
        top, counted = self.label(), self.code.writable(but=["rcx"])
        step = [f"lea {counted}, [{counted} + rcx * 2]", f"cmp {part(counted, 8)}, 64"]
        ending = self.one_of("loop", "loope", "loopne")
        return [f"mov ecx, {self.dice.randint(1, 9)}", f"{top}:", *step, f"{ending} {top}"]

    def switch(self):
        table, after, arms = self.label(), self.label(), [self.label() for _ in range(4)]
        index = self.code.writable()
        base = self.code.writable(but=[index])
        lines = [f"and {index}, 3", f"lea {base}, [rip + {table}]"]
        lines += [f"movsxd {index}, dword ptr [{base} + {index} * 4]", f"add {index}, {base}"]
        lines += [f"{self.one_of('', 'notrack ')}jmp {index}", ".pushsection .rodata", f"{table}:"]
        lines += [f".long {', '.join(f'{arm} - {table}' for arm in arms)}", ".popsection"]
        for arm in arms:
            lines += [f"{arm}:", *self.body(1), f"jmp {after}"]
        return [*lines, f"{after}:"]

    def pressure(self):
        """Uses the old value of every register after its new one is made, all in one block."""
        free = [name for name in REGISTERS if name not in self.code.reserved]
        self.dice.shuffle(free)
        lines = self.block_end()
        if self.dice.random() < 0.3:
            lines += [f"vpaddd ymm{n}, ymm{(n + 1) % 16}, ymm{(n + 5) % 16}" for n in range(16)]
        places = [f"[rip + data + {3 * PAGE + 8 * n}]" for n in range(len(free))]
        for name, other in zip(free, free[1:] + free[:1]):
            lines.append(
                self.one_of(f"lea {name}, [{name} + {other} * 2]", f"xchg {name}, {other}")
            )
        lines += self.body(3, MIXED)
        for name, place in zip(free, places):
            lines.append(self.one_of(f"xor {name}, {place}", f"add {place}, {name}", f"not {name}"))
        for name in free:
            lines.append(f"{self.one_of('add', 'adc', 'xor')} {name}, {self.dice.choice(free)}")
        return lines

    # ---- Strings ----

    def string(self):
        dice = self.dice
        suffix, size = self.one_of(("b", 1), ("b", 1), ("w", 2), ("d", 4), ("q", 8))
        operation = self.one_of("movs", "movs", "movs", "stos", "stos", "scas", "lods")
        prefix = {"scas": "repne", "lods": ""}.get(operation, "rep")
        count = self.one_of(0, 1, dice.randrange(40), dice.randrange(300), 2 * PAGE // size + 3)
        source = 4 * PAGE + self.one_of(dice.randrange(-99, 99), dice.randrange(-PAGE, PAGE))
        distance = self.one_of(
            0, size, dice.randint(-70, 70), dice.randrange(-PAGE // 2, PAGE // 2)
        )
        lines = [f"lea rsi, [rip + data + {source}]", f"lea rdi, [rsi + {distance}]"]
        lines += self.one_of([f"mov ecx, {count}"], [f"mov ecx, {count}"], ["movzx ecx, cl"])
        is_backwards = dice.random() < 0.3
        after = self.label()
        lines += ["std"] * is_backwards + self.one_of([], [f"jz {after}", f"{after}:"])
        if dice.random() < 0.1:
            prefix = ""
        return [*lines, f"{prefix} {operation}{suffix}".strip(), *["cld"] * is_backwards]

    def string_overrun(self):
        """Runs into a guard page, and the handler skips the rest. Valgrind has counted the element
        that faults, so the count is cleared."""
        suffix, size = self.one_of(("b", 1), ("b", 1), ("w", 2), ("d", 4), ("q", 8))
        room = size * self.one_of(0, self.dice.randrange(9), self.dice.randrange(300))
        edge, direction = self.one_of((f"high_guard - {room}", "cld"), (f"data + {room}", "std"))
        operation, doomed, other = self.one_of(
            ("movs", "rdi", "rsi"), ("movs", "rsi", "rdi"), ("stos", "rdi", "rsi")
        )
        lines = [f"lea {doomed}, [rip + {edge}]", f"lea {other}, [rip + data + {4 * PAGE}]"]
        lines += [f"mov rcx, {self.one_of(400, 5000, 1 << 40)}", direction]
        return [*lines, *self.spot([f"rep {operation}{suffix}"]), "mov ecx, 0", "cld"]

    def string_comparison(self):
        """Compares a text with a spoilt copy. Only one of the two faults, since processors may
        take two faults of one instruction in either order."""
        suffix, size = self.one_of(("b", 1), ("b", 1), ("w", 2), ("d", 4), ("q", 8))
        count = self.one_of(0, 1, self.dice.randrange(40), self.dice.randrange(400))
        source, copy = (page * PAGE + self.dice.randint(-99, 99) for page in (2, 6))
        pointers = [f"lea rsi, [rip + data + {source}]", f"lea rdi, [rip + data + {copy}]"]
        sign, direction = self.one_of((1, "cld"), (1, "cld"), (-1, "std"))
        start = [*pointers, f"mov ecx, {count}", direction]
        page = f"data+{self.one_of(1, 2, 5, 6) * PAGE}"
        return [
            *start,
            f"rep movs{suffix}",
            f"not byte ptr [rip + data + {copy + sign * self.dice.randint(0, 2 * count * size)}]",
            f"serve protect, {page}, {page}, PROT_NONE",
            *start,
            f"repe cmps{suffix}",
            "cld",
            f"serve protect, {page}, {page}, PROT_READ|PROT_WRITE",
        ]

    # ---- Calls ----

    def transfer(self, verb, target):
        """Calls or jumps: directly, through a register, or through memory."""
        temporary = self.code.writable()
        setup, address = self.code.address(8, but=[temporary])
        load = f"lea {temporary}, [rip + {target}]"
        through_memory = [
            load,
            *setup,
            f"mov {address}, {temporary}",
            f"{verb} qword ptr {address}",
        ]
        direct, through_register = [f"{verb} {target}"], [load, f"{verb} {temporary}"]
        # The stack holds return addresses, which a store to it could overwrite.
        if "rsp" in address:
            return direct
        return self.one_of(direct, direct, through_register, through_memory)

    def framed_body(self):
        """A body with 288 bytes of its own, since instructions access the top of the stack."""
        return ["lea rsp, [rsp - 296]", *self.body(), "lea rsp, [rsp + 296]"]

    def call(self):
        ending = self.one_of(["ret"], ["ret"], ["rep ret"], None)
        if not ending:
            ending = self.transfer("jmp", self.add_function([*self.framed_body(), "ret"]))
        return self.transfer("call", self.add_function(self.framed_body() + ending))

    def odd_call(self):
        """Calls and returns that do not pair up."""
        after, inner, temporary = self.label(), self.label(), self.code.writable()
        address = f"lea {temporary}, [rip + {after}]"
        kind = self.dice.randrange(8)
        if kind == 0:
            return [f"call {after}", f"{after}:", f"pop {temporary}"]
        if kind == 1:
            return [address, f"push {temporary}", "ret", f"{after}:"]
        if kind == 2:
            callee = self.add_function([*self.framed_body(), "ret 16"])
            return [f"push {temporary}", "push 7", f"call {callee}"]
        if kind == 3:
            callee = self.add_function([*self.framed_body(), "lea rsp, [rsp + 8]", "ret"])
            return [f"call {self.add_function([f'call {callee}', 'ud2'])}"]
        if kind == 4:
            trap = [f"call {inner}", f"{after}:", "pause", "lfence", f"jmp {after}"]
            thunk = self.add_function([*trap, f"{inner}:", f"mov [rsp], {temporary}", "ret"])
            callee = self.add_function([*self.framed_body(), "ret"])
            return [f"lea {temporary}, [rip + {callee}]", f"call {thunk}"]
        endings = [
            [address, f"mov [rsp], {temporary}", "ret"],
            ["lea rsp, [rsp + 8]", f"jmp {after}"],
            [f"pop {temporary}", f"lea {temporary}, [{temporary} + 2]", f"jmp {temporary}"],
        ]
        callee = self.add_function(self.framed_body() + endings[kind - 5])
        return [f"call {callee}", "ud2", f"{after}:"]

    def recursion(self):
        name, bottom = self.function_name(), self.label()
        with self.register() as depth:
            step = self.code.draw("condition") if self.depth else self.instruction("integer")
            step = [line for line in step if "rsp" not in " ".join(step)]
            lines = [f"dec {part(depth, 8)}", f"jle {bottom}", f"call {name}", *step]
            self.add_function([*lines, f"{bottom}:", "ret"], name)
            return [f"mov {depth}, {self.one_of(2, 5, 40, 120)}", f"call {name}"]

    def plt_call(self, entry=None):
        entry = entry or f"library_{self.dice.randrange(3)}@PLT"
        if self.dice.random() < 0.6:
            return [f"call {entry}"]
        return [f"call {self.add_function([*self.framed_body(), f'jmp {entry}'])}"]

    # ---- Signals ----

    def protect_stack(self):
        access = self.one_of("PROT_NONE", "PROT_READ")
        return [f"serve protect, stack, stack+{self.one_of(0, PAGE)}, {access}"]

    def got_fault(self):
        without_plt = ["call [rip + library_without_plt@GOTPCREL]"]
        call = self.plt_call() if self.dice.random() < 0.9 else without_plt
        return ["serve protect_got, data, data, 0", *self.body(2, INTEGER), *call]

    def spot(self, lines, resumes=True, released=(), steady=-1, scrambles=True):
        """Lines in which a signal is expected, whose handler changes some registers."""
        start, end = self.label(), self.label()
        scrambled = (
            mask([self.code.writable() for _ in range(self.dice.randrange(4) * scrambles)]) & steady
        )
        resume = end if resumes else "generated_text"
        row = f"spot {start}, {end}, {resume}, {mask(released)}, {steady}, {scrambled}"
        return [f"{start}:", *lines, f"{end}:", row]

    def trap(self):
        temporary = self.code.writable()
        kind = self.dice.randrange(7)
        if kind == 0:
            after = self.label()
            # Within one block, Valgrind would make it a direct call.
            parting = self.one_of([], *[[f"jrcxz {after}", f"{after}:"]] * 2)
            return [f"mov {temporary}, {self.one_of(0, 1, 1, 2)}", *parting, f"call {temporary}"]
        if kind == 1:
            before = ["serve set_rdtsc, data, data, PR_TSC_SIGSEGV", *self.code.draw("move")]
            return [*before, *self.spot(["rdtsc"]), "serve set_rdtsc, data, data, PR_TSC_ENABLE"]
        return self.spot(
            [
                ["ud2"],
                ["int3", "nop"],
                ["movaps xmm1, [rip + data + 8]"],
                [f"mov [rip + low_guard], {temporary}"],
                [f"add {temporary}, [rip + high_guard]"],
            ][kind - 2]
        )

    def division_fault(self):
        """The handler skips the division, or mends the divisor and has it done again."""
        if self.code.reserved & {"rax", "rdx"}:
            return self.trap()
        divisor, bits = self.code.writable(but=["rax", "rdx"]), self.one_of(8, 16, 32, 64)
        start, after, target = (
            self.label(),
            self.label(),
            self.code.writable(but=[divisor, "rax", "rdx"]),
        )
        # Valgrind knows where a division is only if it has a block to itself.
        lines = [f"and {divisor}, {self.one_of(0, 1, -1)}", f"lea {target}, [rip + {start}]"]
        if bits > 8 and self.dice.random() < 0.5:
            lines.append("xor edx, edx")
            division = self.spot(
                [f"div {part(divisor, bits)}"], False, [divisor, "rax"], scrambles=False
            )
        else:
            division = self.spot([f"{self.one_of('div', 'idiv')} {part(divisor, bits)}"])
        lines += [f"jmp {target}", f"{start}:", *division, f"jrcxz {after}", f"{after}:"]
        return lines + self.code.draw("register-compare")

    def wait(self):
        """Spins until a tick's handler changes a register or the program counter."""
        top, inner, everything = self.label(), self.label(), (1 << 17) - 1
        if self.dice.random() < 0.3:
            return self.spot([f"{top}:", f"jmp {top}"], steady=everything)
        with self.register() as released, self.register() as busy:
            steady = mask(set(REGISTERS) - {busy, "rsp"})
            work = self.one_of(
                [f"inc {busy}"],
                [f"lea {busy}, [rip + {inner}]", f"jmp {busy}", f"{inner}:"],
                [f"call {inner}", f"jmp {inner}_", f"{inner}:", "ret", f"{inner}_:"],
            )
            spin = [f"{top}:", *work, f"test {released}, {released}", f"jz {top}"]
            lines = self.spot(spin, False, [released], steady)
            return [f"mov {released}, 0", *lines, f"mov {busy}, 0"]

    def long_loop(self):
        """Outlasts Valgrind's time slice, so that a tick comes at the start of some block."""
        top, after = self.label(), self.label()
        body = self.body(3, INTEGER | {"avx": 2, "flags_across": 6, "branch": 2})
        count = ["dec qword ptr [rip + counter]", f"jz {after}", f"jmp {top}", f"{after}:"]
        return ["mov qword ptr [rip + counter], 30000", f"{top}:", *body, *count]

    # ---- Code that changes ----

    def movable(self, draw_lines):
        """(start, end, lines that store the code as data)"""
        start, end = self.label(), self.label()
        self.code.is_movable = True
        lines = draw_lines()
        self.code.is_movable = False
        return start, end, [".pushsection .rodata", f"{start}:", *lines, f"{end}:", ".popsection"]

    def variant(self, family):
        """One instruction or a few that do not touch the stack, in at most 64 bytes."""
        while "rsp" in " ".join(lines := self.code.draw(family)):
            pass
        return lines

    def patched_text(self):
        """Code that sets the flags becomes code that reads them, and its predecessor stays."""
        site, patches = self.label(), []

        def patch(family):
            start, _, stored = self.movable(lambda: self.variant(family))
            stored.insert(-1, f".nops 64 - (. - {start})")
            return [*stored, f"serve patch_text, {site}, {start}, 64"]

        def draw_lines():
            patches.extend([patch("compare"), patch(self.one_of("condition", "condition", "move"))])
            arrival = self.one_of([f"jmp {site}", ".nops 32"], [f"jmp {site}", ".nops 32"], [])
            lines = [*self.block_end(), *self.code.draw("compare"), *arrival]
            return [*lines, f"{site}:", ".nops 64", *self.read_flags(), *patches[1]]

        lines = self.repeated(3, draw_lines)
        return patches[0] + lines

    def patched_plt(self):
        entry = f"library_{self.dice.randrange(3)}@PLT"

        def draw_lines():
            lines = self.plt_call(entry)
            target = self.add_function([*self.variant("compare"), "pcmpeqb xmm0, xmm2", "ret"])
            return [*lines, f"serve hook, {entry}, {target}, 0"]

        with self.nested(INTEGER):
            return self.repeated(3, draw_lines)

    def anonymous(self):
        """Code as a JIT makes it: overwritten, announced or not, or mapped anew."""
        lines = []
        for _ in range(self.dice.randint(2, 3)):
            families = self.dice.choices(["compare", "condition", "move", "sse"], k=3)
            start, end, stored = self.movable(
                lambda: [*sum(map(self.variant, families), []), "ret"]
            )
            if self.dice.random() < 0.3:
                lines.append("serve map_anonymous, data, data, 0")
            lines += [*stored, f"serve write_anonymous, {start}, {end}, {self.one_of(0, 1)}"]
            temporary = self.code.writable()
            lines += [f"movabs {temporary}, ANONYMOUS_CODE", f"call {temporary}"]
        return lines
