"""The instructions of a call that handles several types cannot be divided, and views say so."""

import json

from support import build, profile, vgprof, write

SOURCE = """
    #include <stdlib.h>
    struct apple { long pips[2]; };
    struct pear { long pips[3]; };
    struct plum { long stone; };
    void *volatile basket[200];
    int main(void) {
        for (int i = 0; i < 100; i++) {
            struct apple *apple = malloc(sizeof *apple);
            struct pear *pear = malloc(sizeof *pear);
            struct plum *plum = malloc(sizeof *plum);
            basket[i] = apple;
            basket[100 + i] = pear;
            free(plum);
        }
        for (int i = 0; i < 200; i++)
            free(basket[i]);
        return 0;
    }"""


def test_a_part_is_not_shown_as_the_whole():
    result = profile(build(write("fruit.c", SOURCE), "-O0"))
    rows = result.rows("--by=type")
    assert [rows[name]["sharesCalls"] for name in ("apple", "pear", "plum")] == [True, True, False]

    text = vgprof("report", "--by=type", "--event=allocIr", result.path).stdout
    marked = {line.split()[3] for line in text.splitlines() if line.lstrip().startswith("≥")}
    assert marked == {"apple", "pear"}

    twice = (result.path, result.path)
    changes = vgprof("diff", "--by=type", "--event=allocIr", "--format=json", *twice).stdout
    assert {r["name"]: r["change"] for r in json.loads(changes)["rows"]} == dict.fromkeys(marked)

    assert "allocIr lacks up to" in vgprof("report", "--type=apple", result.path).stdout
    vgprof("diff", "--type=apple", "--fail-above=allocIr=0", *twice, status=2)
    vgprof("diff", "--type=plum", "--fail-above=allocIr=0", *twice)
