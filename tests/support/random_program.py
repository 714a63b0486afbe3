"""Seeded random programs that print their own true stacks; see programs/random_runtime.h."""

import random
from collections import Counter

FUNCTIONS = 12
WORK_UNITS = 5  # in one DO_WORK, so that it stands far above the code around it

STATEMENTS = [
    "DO_WORK(self);",
    "DO_LEAK(self, {size});",
    "if (may_call(self)) CALL({callee}(self));",
    "if (may_call(self)) CALL({callee}(self));",
    "if (may_call(self)) CALL(any_function()(self));",
    "if (may_call(self)) try {{ CALL({callee}(catching(self))); }}"
    " catch (int) {{ DO_LEAK(self, {size}); }}",
    "if (may_call(self)) {{ Guard guard{{self}}; {callee}(self); }}",
    "if (self->may_throw && one_in(3)) throw 1;",
    "if (may_call(self)) {{ jmp_buf landing;"
    " if (_setjmp(landing)) DO_WORK(self); else CALL({callee}(landing_at(self, &landing))); }}",
    "if (self->landing && one_in(4)) _longjmp(*self->landing, 1);",
    "if (may_call(self) && !self->is_in_handler) resume();",
    "if (self->coroutine) swapcontext(&self->coroutine->own, &self->coroutine->resumer);",
    "if (may_call(self) && one_in(3)) interrupt(self);",
]

# A function never jumps to itself: in machine code that is a loop, not a call.
ENDINGS = [
    "DO_LEAK(self, {size});",
    "if (may_call(self)) return {other}(self);",
    "if (may_call(self)) return {other}(self);",
    "Function *next = any_function(); if (next != {name} && may_call(self)) return next(self);",
]


def generate(seed):
    """The C++ source of a program. Its one argument seeds the choices that it makes as it runs."""
    chooser = random.Random(seed)
    names = [f"t_{number}" for number in range(FUNCTIONS)]
    lines = ['#include "random_runtime.h"', *(f"FRAME Function {name};" for name in names)]
    for name in names:
        lines += [f"FRAME void {name}(const Frame *caller)", "{"]
        lines.append("    const Frame *const self = enter(caller, __func__);")
        body = chooser.choices(STATEMENTS, k=chooser.randint(2, 6)) + [chooser.choice(ENDINGS)]
        for template in body:
            statement = template.format(
                name=name,
                callee=chooser.choice(names),
                other=chooser.choice([other for other in names if other != name]),
                size=chooser.randint(1, 999),
            )
            lines.append(f"    {statement}")
        lines.append("}")
    lines += [
        f"static Function *const functions[] = {{{', '.join(names)}}};",
        f"static FRAME Function *any_function() {{ return functions[random() % {FUNCTIONS}]; }}",
    ]
    return "\n".join(lines) + "\n"


class Truth:
    """What a run says that it did: `calls`, `work` and `leaks`, in the forms of Profile, and
    the `entries` of each function."""

    def __init__(self, output):
        self.calls, self.work, self.leaks = Counter(), Counter(), Counter()
        self.entries = Counter()
        stacks = {"0": ()}
        for line in output.splitlines():
            match line.split():
                case "enter", frame, caller, name:
                    stacks[frame] = (*stacks[caller], name)
                    self.entries[name] += 1
                    if stacks[caller]:
                        self.calls[f"{stacks[caller][-1]}>{name}"] += 1
                case "work", frame:
                    self.work[";".join(stacks[frame])] += WORK_UNITS
                case "leak", frame, size:
                    self.leaks[";".join(stacks[frame])] += int(size)
                case _:
                    raise AssertionError(line)
