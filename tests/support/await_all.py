"""Runs a command, and waits for its orphans too, so that `time` counts a detached server."""

import contextlib
import ctypes
import os
import sys

PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans(adopts=True):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, int(adopts), 0, 0, 0)


def reap_all():
    """Returns the resource usage of each child."""
    usages = []
    with contextlib.suppress(ChildProcessError):
        while True:
            usages.append(os.wait4(-1, 0)[2])
    return usages


if __name__ == "__main__":
    adopt_orphans()
    status = os.spawnvp(os.P_WAIT, sys.argv[1], sys.argv[1:])
    reap_all()
    sys.exit(status)
