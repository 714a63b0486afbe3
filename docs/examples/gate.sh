#!/bin/sh
# Usage: gate.sh OLD-PROGRAM NEW-PROGRAM [ARGUMENT...]
# Profiles two builds on the same arguments, and prints their difference as Markdown. Exits with 1
# if the new one is costlier than the limits allow, and with 2 if either could not be measured.
set -u

if [ $# -lt 2 ]; then
    echo "usage: $0 OLD-PROGRAM NEW-PROGRAM [ARGUMENT...]" >&2
    exit 2
fi
vgprof=$(command -v vgprof) || { echo "$0: vgprof is not in PATH" >&2; exit 2; }

# profile OUT PROGRAM [ARGUMENT...]: the environment is the same whatever the CI service sets.
profile() {
    out=$1
    shift
    env -i PATH=/usr/bin:/bin LC_ALL=C "$vgprof" run --quiet -o "$out" -- "$@" </dev/null >&2 || {
        echo "$0: $1 failed" >&2
        exit 2
    }
}

old=$1 new=$2
shift 2
profile old.vgprof "$old" "$@"
profile new.vgprof "$new" "$@"
exec "$vgprof" diff --format=markdown --fail-above=Ir=1% --fail-above=totBk=1% \
    --fail-above=peakB=5% old.vgprof new.vgprof
