"""Runs commands, and fails the test with their output unless they end as expected."""

import os
import shlex
import shutil
import subprocess

from .paths import EMULATED_ROOT, TOOL_DIR, VALGRIND, VGPROF

HANG_SECONDS = 300


def environment(extra=None):
    """This process's environment with `extra` added; a value of None removes a variable."""
    options = os.environ.get("VGPROF_TEST_VALGRIND_OPTS")
    merged = {**os.environ, "LC_ALL": "C.UTF-8", "VALGRIND_OPTS": options, **(extra or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def is_foreign(path):
    """Whether it is a program for the architecture that is emulated."""
    with open(path, "rb") as file, open(VGPROF, "rb") as known:
        header, known_header = file.read(20), known.read(20)
    return header.startswith(b"\x7fELF") and header[18:] == known_header[18:]


def run(*command, status=0, env=None, input=None, binary=False, **options):
    """Runs `command` and returns its CompletedProcess, with text output unless `binary`.

    `status` is the exit status it must have: minus the number for a fatal signal, None for any.
    `env` is as for `environment`; other options go to subprocess.run.
    """
    words = [os.fsdecode(word) if isinstance(word, bytes) else str(word) for word in command]
    if EMULATED_ROOT and (program := shutil.which(words[0])) and is_foreign(program):
        words[:1] = [f"{EMULATED_ROOT}/emulate", program]
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": HANG_SECONDS}
    defaults |= {"stdin": subprocess.DEVNULL} if input is None else {"input": input}
    if not binary:
        defaults |= {"encoding": "utf-8", "errors": "surrogateescape"}
    done = subprocess.run(words, env=environment(env), **defaults | options)
    if status is not None and done.returncode != status:
        raise AssertionError(
            f"{shlex.join(words)!a} ended with status {done.returncode}, not {status}:\n"
            + f"{(done.stdout or '')[-2000:]!a}\n{(done.stderr or '')[-6000:]!a}".replace(
                "\\n", "\n"
            )
        )
    return done


def vgprof(*arguments, **options):
    """Runs the `vgprof` under test; options as for `run`."""
    return run(VGPROF, *arguments, **options)


def valgrind(*arguments, tool="vgprof", launcher=(), env=None, **options):
    """Runs `valgrind --tool=TOOL`, with the collector under test; options as for `run`.

    `launcher` is a command that goes before it, such as ["nice"].
    """
    library = {"VALGRIND_LIB": TOOL_DIR if tool == "vgprof" else None}
    command = [*launcher, VALGRIND, f"--tool={tool}", *arguments]
    return run(*command, env=library | (env or {}), **options)
