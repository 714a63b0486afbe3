"""Installed third-party code is no site, unless it is what the user works on."""

import pytest
from support import build, profile, write

HEADER = """
    #include "probe.h"
    FORM int *package_ints(void) { return calloc(25, sizeof(int)); }
    """
MAIN = """
    #include "package.h"
    int main(void) { KEEP(package_ints()); return 0; }
    """


def site_of(program, size):
    rows = profile(program).report("--by=site")["rows"]
    (function,) = (row["function"] for row in rows if row["self"]["totB"] == size)
    return function


@pytest.mark.parametrize(
    "headers, project, site",
    [
        ("/usr/include", "/usr/src/app", "main"),
        ("/usr/bin/../local/include/fmt", "/home/me/app", "main"),
        ("/opt/acme/1.2/include", "/opt/app", "main"),
        ("/home/me/Qt/6.5/gcc_64/include/QtCore", "/home/me/app", "main"),
        ("/home/me/libs/include/absl/container", "/home/me/app", "main"),
        ("/home/me/boost_1_83_0/boost/json", "/home/me/app", "main"),
        ("/home/me/miniconda3/envs/work/include", "/home/me/app", "main"),
        ("/home/me/.conan2/p/fmt12ab/p/include", "/home/me/app", "main"),
        ("/home/me/app/build/_deps/fmt-src/include", "/home/me/app", "main"),
        ("/home/me/app/include", "/home/me/app/src", "package_ints"),
        ("/opt/app/include", "/opt/app/src", "package_ints"),
        ("/home/me/json/include/boost/json", "/home/me/json/test", "package_ints"),
        ("/home/me/eigen/Eigen/src", "/home/me/eigen/test", "package_ints"),
        ("/usr/local/include/app/detail", "/usr/local/include/app", "package_ints"),
        ("/nix/store/12ab-app/include", "/nix/store/12ab-app/src", "package_ints"),
    ],
)
@pytest.mark.parametrize("form", ["FRAME", "INLINED"])
def test_by_the_folder_of_a_header(form, headers, project, site):
    header, source = write("h/package.h", HEADER), write("p/main.c", MAIN)
    maps = [f"-fdebug-prefix-map={header.parent}={headers}"]
    maps += [f"-fdebug-prefix-map={source.parent}={project}"]
    program = build(source, "-O2", f"-DFORM={form}", f"-I{header.parent}", *maps)
    assert site_of(program, 100) == site


def test_a_library_of_the_system():
    source = """
        #include <zlib.h>
        int main(void) { return gzclose(gzopen("/dev/null", "r")); }
        """
    rows = profile(build(write("gz.c", source), "-O2", "-lz")).report("--by=site")["rows"]
    assert {row["function"] for row in rows if row["self"]["totBk"]} == {"main"}


@pytest.mark.parametrize(
    "debug, program, site",
    [
        ("-g0", "app/a", "main"),
        ("-g", "app/a", "package_ints"),
        ("-g0", ".local/a", "package_ints"),
    ],
)
def test_an_installed_library_may_be_the_users(debug, program, site):
    source = write("src/package.c", HEADER)
    write(".local/lib/.keep", "")
    flags = ["-shared", "-fPIC", "-DFORM=", debug]
    library = build(source, *flags, output=".local/lib/libpackage.so")
    write("app/package.h", '#include "probe.h"\nint *package_ints(void);')
    assert site_of(build(write("app/main.c", MAIN), library, output=program), 100) == site


def test_a_library_that_recurses_inside_the_users_recursion_leaves_the_site_its_line():
    source = """
        #include <map>
        #include <string>
        #include "probe.h"
        struct Value {
            std::map<std::string, Value> *members = nullptr;
            Value() = default;
            FRAME Value(const Value &other) {
                if (other.members) members = new std::map<std::string, Value>(*other.members);
            }
        };
        int main() {
            Value inner, outer;
            inner.members = new std::map<std::string, Value>{{"a", {}}, {"b", {}}, {"c", {}}};
            outer.members = new std::map<std::string, Value>{{"a", inner}};
            Value copy(outer);
            KEEP(&copy);
        }
        """
    program = build(write("nested.cpp", source), "-O2", compiler="clang")
    rows = profile(program).report("--by=site")["rows"]
    copies = [row for row in rows if row["function"].startswith("Value") and row["self"]["totBk"]]
    assert [row["line"] for row in copies] == [8]
