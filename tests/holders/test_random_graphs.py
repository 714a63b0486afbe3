"""In random graphs, each block holds just what becomes unreachable without it."""

import random
import re

import pytest
from support import build, profile, write
from support.holders import HOLDERS, holders

BLOCKS, ROOTS = 400, 6


def random_edges(seed):
    """{vertex: targets}. Blocks are numbers and roots are names. Short hops make long chains."""
    rng = random.Random(seed)
    edges = {f"root{i}": [rng.randrange(BLOCKS) for _ in range(2)] for i in range(ROOTS)}
    for block in range(BLOCKS):
        hops = [rng.choice([1, 1, 1, 2, 3, -1, -4, rng.randrange(BLOCKS)]) for _ in range(3)]
        edges[block] = [(block + hop) % BLOCKS for hop in hops[: rng.choice([1, 1, 2, 2, 3])]]
    return edges


def size_of(block):
    return 32 + 8 * block


def program_for(edges):
    """Each block is untyped and has a line of its own, so that it has a row of its own."""
    lines = [f"b[{block}] = calloc(1, {size_of(block)});" for block in range(BLOCKS)]
    for source, targets in edges.items():
        holder = source if isinstance(source, str) else f"((void **)b[{source}])"
        lines += [f"{holder}[{i}] = (char *)b[{to}] + {i};" for i, to in enumerate(targets)]
    roots = " ".join(f"void *root{i}[2];" for i in range(ROOTS))
    head = f"void *calloc(); void *volatile b[{BLOCKS}]; {roots} int main(void) {{"
    return "\n".join([head, *lines, f"for (int i = 0; i < {BLOCKS}; i++) b[i] = 0; }}\n"])


def reachable(edges, without=None):
    found, waiting = set(), [vertex for vertex in edges if isinstance(vertex, str)]
    while waiting:
        vertex = waiting.pop()
        if vertex != without and vertex not in found:
            found.add(vertex)
            waiting += edges[vertex]
    return {vertex for vertex in found if isinstance(vertex, int)}


def amount(blocks):
    return sum(map(size_of, blocks)), len(blocks)


@pytest.mark.parametrize("seed", range(3))
def test_against_removing_each_vertex(seed):
    edges = random_edges(seed)
    result = profile(build(write("graph.c", program_for(edges)), "-g1", "-w"), options=HOLDERS)
    alive = reachable(edges)
    lost = set(range(BLOCKS)) - alive
    assert (result.totals["lostB"], result.totals["lostBk"]) == amount(lost)

    found, root = {}, None
    for row in holders(result.path, "--at=dump")["rows"]:
        root = row["name"] if row["depth"] == 0 else root
        line = row["site"] and re.search(r":(\d+)\)", row["site"])
        if root != "(lost)" and not row["name"].startswith("(shared"):
            found[int(line[1]) - 2 if line else root.split()[0]] = (row["heldB"], row["heldBk"])
    vertices = [*alive, *(vertex for vertex in edges if isinstance(vertex, str))]
    expected = {vertex: amount(alive - reachable(edges, vertex)) for vertex in vertices}
    assert found == {vertex: held for vertex, held in expected.items() if held[1]}
    assert len(alive) > BLOCKS / 4
