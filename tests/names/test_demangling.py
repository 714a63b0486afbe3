"""From symbols to names, and whose code a name is."""

import re
from pathlib import Path

import pytest

from support import BUILD, build, run, write


def ask(mode, lines):
    text = "".join(f"{line}\n" for line in lines)
    return run(BUILD / "tests/drivers/symbols", mode, input=text).stdout.splitlines()


def test_symbols():
    names = {
        "plain": "plain",
        "memcpy@@GLIBC_2.14": "memcpy",
        "helper.constprop.0.isra.0": "helper",
        "table.partial": "table.partial",
        "_ZN2ns4workEi.part.0.cold": "ns::work(int)",
        "_ZNKSt6vectorIiSaIiEE4sizeEv": "std::vector<int, std::allocator<int> >::size() const",
        "_ZN4shop5Order5total17h0123456789abcdefE": "shop::Order::total",
        "_ZN32_$LT$a..part..B$u20$as$u20$T$GT$1f17h0123456789abcdefE": "<a::part::B as T>::f",
        "_RNvNtCs1234_7mycrate3foo3bar": "mycrate::foo::bar",
        # A dependent name, as clang spells it and as gcc did before version 11.
        "_Z1fIiEvP1AIXsr1n1BIT_EE1vEE": "void f<int>(A<n::B<int>::v>*)",
        "_Z1fIiEvP1AIXsr1BIT_E1vEE": "void f<int>(A<B<int>::v>*)",
        "_Dmain": "D main",
        "_D4shop5Order5totalMxFNaNbZl": "shop.Order.total() const",
        "_D4shop5Order5totalMFZl.1234": "shop.Order.total()",
        "_D4shop4keepFNkMAiZQd": "shop.keep(return scope int[])",
        "_DThn16_4shop5Order3addMFiZv": "thunk to shop.Order.add(int)",
        "_DTi16_D4shop5Order3addMFiZv": "thunk to shop.Order.add(int)",
        "_D4shop4mainFZ9__lambda1FiZi": "shop.main().__lambda1(int)",
        # Before DMD 2.077, template instances and their alias arguments had a length.
        "_D5depot12__T5CrateTiZ5Crate4packMFZv": "depot.Crate!(int).Crate.pack()",
        "_D1a19__T3mapS93std4sortZ3mapFZv": "a.map!(std.sort).map()",
        "_D1a22__T3mapS11_D1a3addFZvZ3mapFZv": "a.map!(a.add()).map()",
        "_D1a24__T1fTS1a8__T1BTiZ1BVi5Z1fFZv": "a.f!(a.B!(int).B, 5).f()",
        "_D1a19__T1fVE1a4Mode0TAgZ1fFZv": "a.f!(0, byte[]).f()",
        "_D1a19__T1fVE1a4Sort1TAgZ1fFZv": "a.f!(1, byte[]).f()",
        "_D1a5outerFZv5innerMFiZv": "a.outer().inner(int)",
        "_D1a6__TestFZv": "a.__Test()",
        "_DYNAMIC": "_DYNAMIC",
        "_D4shop99x": "_D4shop99x",
        "_ZN3bad": "_ZN3bad",
    }
    assert dict(zip(names, ask("demangle", names))) == names


def test_d_types_are_named_as_the_compiler_names_them():
    types = [
        "int",
        "string",
        "int[string]",
        "ubyte[4][]",
        "const(char)*",
        "shared(long)[]",
        "shop.Item[]",
        "shop.Item[shop.Item]",
        "shop.Order",
        "shop.Kind[2]",
        "void delegate(ref shop.Item, int) nothrow",
    ]
    source = f"""
        module shop;
        struct Item {{}} class Order {{}} enum Kind {{ a }}
        alias Types(T...) = T;
        static foreach (T; Types!({", ".join(types)}))
            pragma(msg, T.mangleof);
    """
    mangled = run("ldc2", "-o-", write("shop.d", source)).stderr.split()
    assert ask("d-type", mangled) == types


def test_malformed_d_types_are_refused():
    doubling = "HiQb" + "".join("HQeQg" for _ in range(60))
    malformed = ["", "Q", "Qa", "AQb", "S", "S9ab", "G", "ii", "P" * 100_000, "S3__T" * 9, doubling]
    assert ask("d-type", malformed) == [""] * len(malformed)


def runtime_libraries(compiler):
    if compiler == "gdc":
        return [run("gdc", "-print-file-name=libgphobos.a").stdout.strip()]
    return [
        Path(run("gcc", f"-print-file-name=lib{name}-ldc.a").stdout.strip())
        for name in ("druntime", "phobos2")
    ]


@pytest.mark.parametrize("compiler", ["ldc2", "gdc"])
def test_d_runtime_agrees_with_core_demangle(compiler):
    listing = run("nm", *runtime_libraries(compiler)).stdout
    symbols = sorted(set(re.findall(r" (_D\S+)$", listing, re.MULTILINE)))
    assert len(symbols) > 10_000
    names = ask("demangle", symbols)
    assert sum(name.startswith("_D") for name in names) <= 0.002 * len(symbols)

    source = """
        import core.demangle, std.stdio;
        void main() { foreach (line; stdin.byLine) writeln(demangle(line)); }
    """
    references = run(build(write("reference.d", source)), input="\n".join(symbols)).stdout
    # core.demangle starts with attributes and the return type. It is wrong itself where `scope`
    # follows the name of a type, and in what is nested in a const method.
    agreements = [
        reference.endswith(re.sub(r"( const| immutable| inout| shared)+$", "", name))
        for name, reference in zip(names, references.splitlines())
        if not reference.startswith("_D")
    ]
    assert len(agreements) > 0.85 * len(symbols)
    assert sum(agreements) > 0.985 * len(agreements)


def test_whose_code():
    program = "/home/me/app"
    owners = {
        ("main", "/home/me/app.c", program): "user",
        ("parse", "", "/usr/lib/libyaml.so.0"): "user",
        ("getline", "/home/me/reader.c", program): "user",
        ("gc_mark", "/home/me/vm.c", program): "user",
        ("std::vector<int> load<int>(char const*)", "/home/me/app.cpp", program): "user",
        ("shop.Order.add(int)", "/home/me/shop.d", program): "user",
        ("<shop::Order as core::clone::Clone>::clone", "/home/me/main.rs", program): "user",
        ("strdup", "", "/lib/x86_64-linux-gnu/libc.so.6"): "library",
        ("strdup", "", program): "library",
        ("malloc", "/home/me/own.c", program): "library",
        ("operator new(unsigned long)", "/home/me/own.cpp", program): "library",
        ("void std::vector<Item>::_M_realloc_insert<Item>(Item&&)", "", program): "library",
        ("allocate", "/usr/include/c++/12/bits/new_allocator.h", program): "library",
        ("std.array.Appender!(int[]).Appender.put(int)", "", program): "library",
        ("_d_newclass", "", program): "library",
        ("alloc::raw_vec::finish_grow", "", program): "library",
    }
    assert dict(zip(owners, ask("owner", map("\t".join, owners)))) == owners
