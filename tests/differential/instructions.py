"""Draws single instructions, from the rows of forms.txt."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

REGISTERS = "rax rcx rdx rbx rsp rbp rsi rdi".split() + [f"r{number}" for number in range(8, 16)]
BITS = {"b": 8, "w": 16, "d": 32, "q": 64, "x": 128, "y": 256}
SIZE_WORDS = {8: "byte", 16: "word", 32: "dword", 64: "qword", 128: "xmmword", 256: "ymmword"}
FLAGS_OF_CONDITIONS = {
    prefix + name: set(flags)
    for name, flags in dict(o="O", b="C", z="Z", be="CZ", s="S", p="P", l="SO", le="SOZ").items()
    for prefix in ("", "n")
}
PAGE = 4096


@dataclass(frozen=True)
class Form:
    sizes: str
    text: str
    needs: frozenset
    undefined: frozenset


def _read_forms():
    families = defaultdict(list)
    for line in Path(__file__).with_name("forms.txt").read_text().splitlines():
        if line.startswith("["):
            family = families[line.strip("[]")]
        elif row := re.fullmatch(r"(\w+) +(.*?)(?:  ! (.*?))?(?:  \? (.*))?", line):
            sizes, text, needs, undefined = row.groups("")
            family.append(Form(sizes, text, frozenset(needs.split()), frozenset(undefined)))
    return dict(families)


FORMS = _read_forms()


def part(register, bits):
    """The name of a register's low bits."""
    if register[1].isdigit():
        return register + {8: "b", 16: "w", 32: "d", 64: ""}[bits]
    stem = register[1:]
    return {8: stem.rstrip("x") + "l", 16: stem, 32: "e" + stem, 64: register}[bits]


def mask(registers):
    return sum(1 << REGISTERS.index(register) for register in set(registers))


class Instructions:
    """Instructions for one case. They access only the harness's data and stack, and never write
    the `reserved` registers, among which are the `pointers` and `indexes` that addresses use."""

    def __init__(self, dice, load_address):
        self.dice = dice
        self.load_address = load_address
        others = dice.sample([register for register in REGISTERS if register != "rsp"], 3)
        self.pointers = others[: dice.choice([0, 1, 1, 2])]
        self.indexes = others[2:] if dice.random() < 0.5 else []
        self.reserved = {"rsp", *self.pointers, *self.indexes}
        # With few registers in use, more instructions depend on each other.
        self.favourites = dice.sample(REGISTERS, dice.choice([5, 8, 16, 16]))
        self.vectors = dice.sample(range(16), dice.choice([4, 8, 16]))
        self.is_movable = False  # whether the code must work at any address

    def writable(self, among=REGISTERS, but=()):
        free = [name for name in among if name not in self.reserved and name not in but]
        return self.dice.choice([name for name in free if name in self.favourites] or free)

    def condition(self, undefined=frozenset()):
        """One that reads no undefined flag, if there is any."""
        defined = [name for name, flags in FLAGS_OF_CONDITIONS.items() if not flags & undefined]
        return self.dice.choice(defined or list(FLAGS_OF_CONDITIONS))

    def choose(self, family):
        """A form that needs no reserved register."""
        return self.dice.choice([form for form in FORMS[family] if not form.needs & self.reserved])

    def draw(self, family, undefined=frozenset()):
        return self.fill(self.choose(family), undefined)

    def fill(self, form, undefined=frozenset()):
        """The lines of a form, with all its choices made."""
        text, count = form.text, 1
        while count:
            text, count = re.subn(r"\{([^{}]*)\}", lambda found: self._pick(found[1]), text)
        operands = _Operands(self, form, undefined)
        for template in text.split("; "):
            line = re.sub(r"%([a-z]+)(\d*)", operands.substitute, template)
            operands.lines.append(line)
        return operands.lines

    def _pick(self, choices):
        if span := re.fullmatch(r"(\d+)\.\.(\d+)", choices):
            return str(self.dice.randint(int(span[1]), int(span[2])))
        return self.dice.choice(choices.split("|"))

    def address(self, alignment, but=(), among=REGISTERS):
        """(lines that prepare it, an address in the data). They write no register in `but`."""
        dice = self.dice
        near = dice.choice([0, dice.randrange(-128, 128), dice.randrange(-PAGE, PAGE)])
        near -= near % alignment
        offset = dice.randrange(2 * PAGE, 6 * PAGE) // alignment * alignment
        if alignment == 1 and dice.random() < 0.3:
            offset = offset // PAGE * PAGE - dice.randint(1, 7)
        scale = dice.choice([1, 2, 4, 8])
        choices = [([], f"[rsp + {near % 256}]"), ([], f"gs:[{offset}]")]
        if not self.is_movable:
            choices += [([], f"[rip + data + {offset}]")] * 2
        is_low = self.load_address < 1 << 31
        if is_low:
            choices.append(([], f"[data + {offset}]"))
        indexes = [name for name in self.indexes if name in among]
        for index in indexes:
            choices.append(([], f"gs:[{index} * {scale} + {offset}]"))
            if is_low:
                choices.append(([], f"[data + {offset} + {index} * {scale}]"))
        for base in (name for name in self.pointers if name in among):
            choices += [([], f"[{base} + {near}]")] * 5
            choices += [([], f"[{base} + {index} * {scale} + {near}]") for index in indexes] * 4
            if among is REGISTERS:
                choices += self._computed_addresses(base, near, scale, alignment, but)
        return dice.choice(choices)

    def _computed_addresses(self, base, near, scale, alignment, but):
        temporary, source = self.writable(but=but), part(self.dice.choice(REGISTERS), 8)
        far = self.dice.choice([0x7FFF0000, -0x7FFF0000, 64])
        choices = [([f"lea {temporary}, [{base} + {far}]"], f"[{temporary} + {near - far}]")]
        if alignment <= 8:
            extend = f"{self.dice.choice(['movzx', 'movsx'])} {temporary}, {source}"
            choices.append(([extend], f"[{base} + {temporary} * {max(scale, alignment)} + {near}]"))
            choices.append(([extend], f"[{base} + {temporary} * 8]"))
        if self.load_address < 1 << 32:
            spoil = [
                f"movabs {temporary}, 0x5500000000",
                f"lea {temporary}, [{temporary} + {base}]",
            ]
            choices.append((spoil, f"[{part(temporary, 32)} + {near}]"))
        return choices


class _Operands:
    """The operands of one use of a form. Each method is the operand of its name in forms.txt."""

    def __init__(self, instructions, form, undefined):
        self.source = instructions
        self.dice = instructions.dice
        self.bits = BITS[self.dice.choice(form.sizes)]
        self.undefined = undefined
        self.lines = []
        first = instructions.writable(but=form.needs)
        self.named = {"t": first, "u": instructions.writable(but={first, *form.needs})}
        # Valgrind cannot decode a gather whose index is register 4.
        vectors = [number for number in instructions.vectors if number != 4]
        self.named_vectors = dict(zip("kwz", self.dice.sample(vectors, 3)))
        self.in_use = {*form.needs, *self.named.values()}

    def substitute(self, found):
        name, bits = found[1], int(found[2] or self.bits)
        if name in self.named:
            return part(self.named[name], bits)
        if name in self.named_vectors:
            return self._vector(self.named_vectors[name], bits)
        if name in ("rm", "sm", "vm", "va"):
            name = name[self.dice.random() < 0.35]
        return getattr(self, name)(bits)

    def _vector(self, number, bits):
        return f"{'y' if bits == 256 else 'x'}mm{number}"

    def _address(self, alignment, among=REGISTERS):
        lines, address = self.source.address(alignment, self.in_use, among)
        self.lines += lines
        return address

    def r(self, bits):
        return part(self.source.writable(), bits)

    def s(self, bits):
        registers = REGISTERS if self.dice.random() < 0.2 else self.source.favourites
        return part(self.dice.choice(registers), bits)

    def h(self, bits):
        free = [name for name in REGISTERS[:4] if name not in self.source.reserved]
        return self.dice.choice(free)[1] + self.dice.choice("hhl")

    def hm(self, bits):
        if self.dice.random() < 0.7:
            return self.h(bits)
        return f"byte ptr {self._address(1, REGISTERS[:8])}"

    def l(self, bits):  # noqa: E743
        return part(self.source.writable(REGISTERS[:8]), bits)

    def m(self, bits):
        alignment = 1 if self.dice.random() < 0.2 else bits // 8
        return f"{SIZE_WORDS[bits]} ptr {self._address(alignment)}"

    def a(self, bits):
        # Pushes leave the stack pointer aligned to 8 bytes only.
        while bits > 64 and "rsp" in (address := self._address(bits // 8)):
            pass
        return f"{SIZE_WORDS[bits]} ptr {address if bits > 64 else self._address(bits // 8)}"

    def p(self, bits):
        source = self.source
        # Such code can address the data only by way of the stack pointer or a segment.
        if source.is_movable and not source.pointers and source.load_address >= 1 << 31:
            self.lines.append(f"movabs {self.named['t']}, offset data + {4 * PAGE}")
            return f"[{self.named['t']}]"
        while re.search("rsp|gs:", address := self._address(32)):
            pass
        return address

    def i(self, bits):
        top = 1 << min(bits, 32) - 1
        edges = [0, 1, -1, 127, -128, top - 1, -top]
        return str(self.dice.choice([*edges, *(self.dice.randrange(-n, n) for n in (9, 99, top))]))

    def e(self, bits):
        width = self.dice.choice([64, 64, 64, 32])
        index = part(self.dice.choice([name for name in REGISTERS if name != "rsp"]), width)
        terms = [self.s(width), f"{index} * {self.dice.choice([1, 2, 4, 8])}", self.i(32)]
        return f"[{' + '.join(self.dice.choice([terms, terms[:2], terms[1:], terms[::2]]))}]"

    def cc(self, bits):
        return self.source.condition(self.undefined)

    def v(self, bits):
        return self._vector(self.dice.choice(self.source.vectors), bits)

    def x(self, bits):
        return self.v(128)
