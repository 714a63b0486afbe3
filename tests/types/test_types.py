"""C and C++ types of heap blocks. The programs state the right answers in their comments."""

import re

import pytest

from support import build, profile, run, source_path, write
from support.d import LDC, build_d
from support.manual import check_page

UNTYPED = "(untyped)"
BUILDS = [(compiler, level) for compiler in ("gcc", "clang") for level in ("-O0", "-O2")]


def stated_types(source):
    """{line: (whether the types must be found, the types)}"""
    lines = enumerate((source_path(source)).read_text().splitlines(), 1)
    matches = ((number, re.search(r"\S +// (is|may be):(.*)", line)) for number, line in lines)
    return {
        number: (
            match[1] == "is",
            {name.strip() for name in re.split(r";(?! \d)", match[2])},
        )
        for number, match in matches
        if match
    }


def types_by_line(result, source):
    found = {}
    for row in result.report("--by=site", "--keep-wrappers")["rows"]:
        if (row.get("file") or "").endswith(source) and row["self"]["totBk"]:
            found.setdefault(row["line"], set()).update(share["name"] for share in row["types"])
    return found


def check_lines(result, source, requires_types=True):
    """Types must be right. Returns the lines that have all their stated types."""
    found = types_by_line(result, source)
    stated = stated_types(source)
    mistakes = {
        line: found.get(line)
        for line, (is_required, types) in stated.items()
        if not (
            found.get(line) == types
            if is_required and requires_types
            else found.get(line, set()) <= types | {UNTYPED}
        )
    }
    assert not mistakes, str(mistakes)
    return [line for line, (_, types) in stated.items() if found.get(line) == types]


def check(source, *flags, compiler, at_least=None):
    """Types must be right. All that are stated must be found too, or else `at_least` so many."""
    result = profile(build(source, *flags, compiler=compiler))
    right = check_lines(result, source, requires_types=at_least is None)
    assert len(right) >= (at_least or len(stated_types(source)) // 2)
    return result


def check_cxx(*flags, **options):
    check("typed.cpp", source_path("typed_elsewhere.cpp"), "-std=c++17", *flags, **options)


@pytest.mark.parametrize("compiler, level", BUILDS)
@pytest.mark.exactness
def test_cxx_forms(compiler, level):
    assert len(stated_types("typed.cpp")) >= 40
    check_cxx(level, compiler=compiler)


@pytest.mark.parametrize("compiler, level", BUILDS)
@pytest.mark.exactness
def test_c_forms(compiler, level):
    check("typed.c", level, compiler=compiler)


@pytest.mark.parametrize(
    "compiler, flags",
    [
        ("clang", "-O2 -stdlib=libc++ -gsplit-dwarf -fuse-ld=lld"),
        ("gcc", "-O2 -gdwarf-4 -fno-pie -no-pie -fno-rtti"),
    ],
)
@pytest.mark.unemulated
def test_cxx_forms_in_other_builds(compiler, flags):
    check_cxx(*flags.split(), compiler=compiler)


@pytest.mark.parametrize("compiler, level", BUILDS)
@pytest.mark.exactness
def test_headers_arrays_and_branches(compiler, level):
    rows = check("headers.c", level, compiler=compiler).rows("--by=type")
    assert "Large" not in rows
    assert "Medium" not in rows or rows["Medium"]["self"]["totB"] == 5 + 40 + 1


@pytest.mark.parametrize("compiler, level", BUILDS)
def test_objects_in_raw_memory(compiler, level):
    check("raw_memory.cpp", level, "-std=c++17", compiler=compiler)


@pytest.mark.parametrize("compiler, level", BUILDS)
def test_a_stack_slot_has_no_type_before_its_variable_is_declared(compiler, level):
    result = profile(build("shared_slots.cpp", level, "-std=c++17", compiler=compiler))
    check_lines(result, "shared_slots.cpp")


@pytest.mark.parametrize("compiler, level", [("gcc", "-O2"), ("clang", "-O2"), ("gcc", "-O0")])
def test_objects_whose_owners_erase_their_types(compiler, level):
    result = profile(build("erased.cpp", level, "-std=c++20", "-pthread", compiler=compiler))
    check_lines(result, "erased.cpp")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_type_has_one_name_from_dwarf_and_from_the_demangler(compiler):
    source = "spellings.cpp"
    check(source, "-O0", "-std=c++17", compiler=compiler)
    bare = profile(build(source, "-O0", "-std=c++17", "-g1", compiler=compiler))
    found = types_by_line(bare, source)
    for line, (_, types) in stated_types(source).items():
        has_vtable = ("Dynamic", "Scope")
        assert found[line] == {name if name.startswith(has_vtable) else UNTYPED for name in types}


def test_no_wrong_type_after_link_time_optimization():
    flags = ["-O3", "-flto", "-static"]
    check_cxx(*flags, compiler="gcc", at_least=40)
    check("typed.c", *flags, compiler="gcc", at_least=15)


def test_no_wrong_type_with_only_line_tables():
    """The standard libraries' own symbols still tell their blocks."""
    flags = ["-O1", "-gline-tables-only"]
    check_cxx(*flags, compiler="clang", at_least=2)
    check("typed.c", *flags, compiler="clang", at_least=2)


@pytest.mark.parametrize(
    "compiler, flags",
    [("gcc", "-O2"), ("clang", "-O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all")],
)
def test_merged_functions_lend_each_other_no_type(compiler, flags):
    program = build("merged.c", *flags.split(), compiler=compiler)
    addresses = re.findall(r"^(\w+) . new_(?:metres|seconds)$", run("nm", program).stdout, re.M)
    assert addresses[0] == addresses[1]
    assert blocks_by_type(profile(program)) == {"metres": 1, "seconds": 2, UNTYPED: 7}


def test_blocks_from_before_the_counters_were_zeroed():
    source = """
        #include <vgprof.h>
        #include "probe.h"
        struct order { long id, price; };
        FRAME void place(int count) {
            struct order *orders = malloc(count * sizeof *orders);
            KEEP(orders);
        }
        int main(int argc, char **argv) { place(argc + 2); VGPROF_ZERO(); }
    """
    rows = profile(build(write("early.c", source), "-O2")).rows("--by=type")
    assert rows["order[]"]["self"]["curB"] == 48


def blocks_by_type(result):
    return {name: row["self"]["totBk"] for name, row in result.rows("--by=type").items()}


SHAPES = """
    #include <string>
    #include <vector>
    #include "probe.h"
    struct Shape { virtual ~Shape() { KEEP(this); } long id; };
    struct Circle : Shape { FRAME ~Circle() override { KEEP(this); } };
    struct Label : Shape { std::vector<long> text{1, 2, 3, 4, 5}; };
    struct Holder { Circle circle; long more; };
    FRAME void destroy(Shape *shape) { delete shape; }
    int main() {
        for (int i = 0; i < 3; i++) KEEP(new Circle);
        for (int i = 0; i < 4; i++) destroy(new Circle);
        for (int i = 0; i < 5; i++) destroy(new Label);
        KEEP(new Holder);
        KEEP(new std::vector<Circle>(2));
    }
"""


@pytest.mark.parametrize(
    "flags",
    [
        "-O0 -s",
        "-O2 -s",
        "-O2 -s -fno-pie -no-pie",
        "-O2 -g0 -fno-rtti",
        "-O2 -s -Wl,-z,max-page-size=0x200000,-z,noseparate-code",
    ],
)
@pytest.mark.exactness
def test_vtables_need_no_dwarf(flags):
    result = profile(build(write("shapes.cpp", SHAPES), *flags.split()))
    blocks = blocks_by_type(result)
    assert (blocks.pop("Circle"), blocks.pop("Label")) == (7, 5)
    assert set(blocks) == {UNTYPED}
    evidences = result.rows("--by=type")["Circle"]["evidences"]
    assert {share["name"]: share["blocks"] for share in evidences} == {
        "vtable": 3,
        "virtual destructor": 4,
    }


def test_classes_whose_code_the_linker_merged_are_not_confused():
    source = """
        #include "probe.h"
        struct Shape { virtual ~Shape() {} long id; };
        struct Circle : Shape {};
        struct Square : Shape {};
        FRAME void destroy(Shape *shape) { delete shape; }
        int main() {
            destroy(new Circle);
            destroy(new Square);
            destroy(new Square);
        }
    """
    flags = ["-O2", "-ffunction-sections", "-fuse-ld=lld", "-Wl,--icf=all"]
    blocks = blocks_by_type(profile(build(write("merged.cpp", source), *flags, compiler="clang")))
    assert (blocks["Circle"], blocks["Square"]) == (1, 2)


def test_garbage_where_a_vtable_would_be():
    source = """
        #include <sys/mman.h>
        #include "probe.h"
        extern char __executable_start, _end;
        static void *const look_alike[] = {0, (void *)1, abort, 0, (void *)look_alike, abort};
        static void hold(const void *word) {
            for (int is_freed = 0; is_freed < 2; is_freed++) {
                void *block = malloc(16);
                memcpy(block, &word, sizeof word);
                KEEP(block);
                if (is_freed) free(block);
            }
        }
        int main(void) {
            for (char *word = &__executable_start; word < &_end + 8192; word += 8) hold(word);
            hold(look_alike + 2), hold(look_alike + 5), hold((void *)-8);
            void *guarded = aligned_alloc(4096, 8192);
            return mprotect(guarded, 4096, PROT_NONE);
        }
    """
    assert set(blocks_by_type(profile(build(write("garbage.c", source))))) == {UNTYPED}


def with_recorded_type(source):
    """A recent clang puts DW_AT_LLVM_alloc_type on a call. This makes gcc's object file do so."""
    text = build(
        write("order.c", source), "-O2", "-S", "-gdwarf-5", "-dA", output="order.s"
    ).read_text()
    [order] = re.findall(r"DIE \((\w+)\) DW_TAG_structure_type", text)
    text, abbreviations = re.subn(r"0x7f\t# \(DW_AT_call_origin\)", "0x3e0e", text)
    text, calls = re.subn(r"\w+\t# DW_AT_call_origin", order, text)
    assert (abbreviations, calls) == (1, 1)
    return build(write("order.S", text), "-g0", "-c", output="order.o")


@pytest.mark.only_on("amd64")
def test_type_that_the_compiler_recorded():
    source = """
        #include <stdlib.h>
        struct order { long id, price; } described;
        void *volatile sink;
        int main(void) { sink = malloc(sizeof described); sink = 0; }
    """
    rows = profile(build(write("empty.c", ""), with_recorded_type(source))).rows("--by=type")
    assert (rows["order"]["self"]["totBk"], rows["order"]["evidence"]) == (
        1,
        "compiler",
    )


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_frame_of_a_coroutine(level):
    source = """
        #include <coroutine>
        struct Task {
            struct promise_type {
                Task get_return_object() { return {this}; }
                std::suspend_always initial_suspend() { return {}; }
                std::suspend_always final_suspend() noexcept { return {}; }
                void unhandled_exception() {}
            } *promise;
        };
        __attribute__((noipa)) Task fetch() { co_await std::suspend_always{}; }
        int main() { fetch(); }
    """
    program = build(write("task.cpp", source), level, "-std=c++20")
    assert blocks_by_type(profile(program))["fetch coroutine frame"] == 1


def flags_of(*packages):
    return run("pkg-config", "--cflags", "--libs", *packages).stdout.split()


@pytest.mark.parametrize("compiler, level", [("gcc", "-O2"), ("clang", "-O0")])
@pytest.mark.unemulated
def test_abseil_and_boost(compiler, level):
    flags = flags_of("absl_flat_hash_map", "absl_btree")
    check("abseil_boost.cpp", level, "-std=c++17", "-DNDEBUG", *flags, compiler=compiler)


@pytest.mark.parametrize("version, compiler, level", [(5, "gcc", "-O2"), (6, "clang", "-O0")])
@pytest.mark.unemulated
def test_qt(version, compiler, level):
    flags = [level, "-std=c++17", "-fPIC", *flags_of(f"Qt{version}Core")]
    check(f"qt{version}.cpp", *flags, compiler=compiler)


@pytest.mark.parametrize("level", [0, 3])
@pytest.mark.unemulated
def test_rust(level):
    check("typed.rs", f"-Copt-level={level}", compiler=None)


@pytest.mark.unemulated
def test_the_manual():
    check_page("types.md")


def test_sized_deallocation_gives_clang_s_classes_their_sizes():
    program = build(
        write("shapes.cpp", SHAPES),
        "-O2",
        "-s",
        "-fsized-deallocation",
        compiler="clang",
    )
    assert blocks_by_type(profile(program))["Circle"] == 7


@pytest.mark.parametrize("compiler, level", BUILDS)
def test_pointers_side_by_side(compiler, level):
    check("neighbours.c", level, compiler=compiler)


def test_virtual_base_at_the_start():
    source = """
        #include <new>
        #include "probe.h"
        struct Tag { FRAME Tag() { KEEP(this); } };
        struct Node : virtual Tag { long id; };
        FRAME void use(Tag *tag) { KEEP(tag); }
        int main() {
            Node *nodes = (Node *)calloc(3, sizeof *nodes);
            Tag *tag = new (nodes) Node;
            use(tag);
            KEEP(nodes);
            use(tag);
        }
    """
    program = build(write("tag.cpp", source), "-O2")
    assert blocks_by_type(profile(program))["Node[]"] == 1


@pytest.mark.unemulated
def test_merged_rust_instances_lend_each_other_no_type():
    flags = ["-Clink-arg=-fuse-ld=lld", "-Clink-arg=-Wl,--icf=all"]
    blocks = blocks_by_type(profile(build("rows.rs", *flags)))
    assert blocks["Vec<Vec<u32>> storage"] == 1
    assert blocks.get("Vec<u32> storage", 0) <= 3
    assert blocks.get("Vec<f32> storage", 0) <= 2


@pytest.mark.only_on("amd64")
def test_recorded_type_does_not_name_the_chunk_of_a_pool():
    pool = """
        #include <stdlib.h>
        char *next;
        void *take(size_t size) {
            char *chunk = malloc(4096);
            next = chunk + size;
            return chunk;
        }
    """
    source = """
        struct order { long id, price; } described;
        void *take(unsigned long size), *volatile sink;
        int main(void) { sink = take(sizeof described); sink = 0; }
    """
    rows = profile(build(write("pool.c", pool), with_recorded_type(source), "-O2")).rows(
        "--by=type"
    )
    assert set(rows) == {UNTYPED}


@pytest.mark.unemulated
def test_d_template_has_no_fields_of_another_instance():
    boxes = """
        module boxes;
        class Box(T) {
            static if (is(T == long)) long number; else double fraction;
        }
        __gshared Box!double described;
        TypeInfo_Class other() { return typeid(Box!double); }
        double peek(Object box) { return (cast(Box!double) cast(void*) box).fraction; }
    """
    source = """
        import boxes;
        __gshared Box!long kept;
        void main() { kept = new Box!long; peek(other().create()); }
    """
    library = build(write("boxes.d", boxes), "-c", compiler=LDC, output="boxes.o")
    program = build_d(write("user.d", source), "ldc-shared -O0", library)
    result = profile(program, options=["--access=yes", "--cache-sim=yes"])
    rows = result.report("--by=field", "--focus=*peek*")["rows"]
    assert [row["field"] for row in rows if row["reads"] and row["field"]] == ["fraction"]
