"""The server has rights that a process may have given up, and writes only the run's own files."""

import re
import socket
import struct
import subprocess
from pathlib import Path

from support import SOURCE, VGPROF

NAMES = re.findall(
    r"^    SERVE_(\w+)(?: = 1)?,", (SOURCE / "vgprof/record/serve.h").read_text(), re.M
)
REQUESTS = {name: number for number, name in enumerate(NAMES, 1)}


def packet(request, contents=b""):
    return struct.pack("IIQ", REQUESTS[request], 100, 1000) + contents


def setup(pattern):
    return packet(
        "SETUP",
        struct.pack("QII16x", 0, 100, 0o22) + f"{Path.cwd()}\0{pattern}".encode(),
    )


def test_a_process_cannot_choose_another_file():
    here = Path.cwd()
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    channel, far_end = socket.socketpair()
    with subprocess.Popen([VGPROF, "symbolize", "--serve"], stdin=theirs) as server, ours, channel:
        ours.send(setup(here / "out.%p"))
        ours.send(setup(here / "other"))
        socket.send_fds(ours, [packet("CHANNEL")], [far_end.fileno()])
        theirs.close()
        far_end.close()

        def answer_to(name):
            ours.send(packet("PIECE", b"not a record"))
            ours.send(packet("FINISH", bytes(24) + f"{here}/{name}".encode()))
            return channel.recv(4096).decode()

        for name in "other", "outx7", "out.7/../other", "out.7.txt", "out.7\n":
            assert "refused its name" in answer_to(name)
        assert "cannot read" in answer_to("out.7.exec1")
    assert server.returncode == 0
