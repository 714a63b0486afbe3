#!/usr/bin/env bash
# Usage, in a build tree: make_deb.sh VERSION ARCHITECTURE OUTPUT
set -euo pipefail
version=$1 architecture=$2 output=$(realpath -m "$3")
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/vgprof
"${MAKE:-make}" -s install DESTDIR="$root" prefix=/usr >/dev/null
cd "$work"

# The collector keeps its symbols, from which Valgrind reports a fault in it.
strip "$root/usr/bin/vgprof"
strip --strip-debug "$root/usr/libexec/vgprof/vgprof-$architecture-linux"
gzip -9nr "$root/usr/share/man"
mkdir -p "$root/usr/share/doc/vgprof"
cat >"$root/usr/share/doc/vgprof/copyright" <<END
vgprof is under the GNU General Public License, version 3 or later: see
/usr/share/common-licenses/GPL-3. The files in /usr/include state their own BSD licence.
END

mkdir "$root/DEBIAN"
touch debian/control
libraries=$(dpkg-shlibdeps -O "$root/usr/bin/vgprof")
valgrind=$(dpkg-query --show --showformat='${source:Upstream-Version}' valgrind)
cat >"$root/DEBIAN/control" <<END
Package: vgprof
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Local build} <${DEBEMAIL:-$(id -un)@localhost}>
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: ${libraries#*=}, valgrind (>= 1:$valgrind)
Suggests: kcachegrind
Description: call tree and heap profiler for Valgrind
 One run gives a program's exact call tree with instruction counts, and every
 heap allocation by stack and type, in a file that KCachegrind opens.
END
dpkg-deb --root-owner-group --build "$root" "$output" >/dev/null
