#!/usr/bin/env bash
# Usage: make_man_pages.sh VGPROF VALGRIND DIRECTORY
# Writes vgprof.1, with the collector's options, and a page for each command, all from --help.
set -euo pipefail
vgprof=$1 valgrind=$2 directory=$3
export LC_ALL=C.UTF-8

# help2man would run the examples together.
help_to_roff='
    /^Usage:$/N
    s/\\/\\e/g; s/-/\\-/g; s/…/.../g; s/`/\\(ga/g; s/\x27/\\(aq/g; s/^\./\\\&./
    /^Usage:/ { s/^Usage:\s*(.*)/.SH SYNOPSIS\n\1\n.SH DESCRIPTION/; b }
    /^Examples:$/,/^$/ { s/^Examples:$/.SH EXAMPLES\n.nf/; s/^$/.fi\n.PP/; s/^  //; b }
    /^[A-Z][a-z]*( [a-z]+)?:$/ { s/(.*):/.SH \U\1/; b }
    /^ {8}/ { s/^ +//; b }
    /^ / { s/^ +(\S+( \S+)*)(  +|$)/.TP\n\\fB\1\\fR\n/; s/\n$//; b }
    s/^$/.PP/'

# write_page NAME SUMMARY SEE-ALSO < HELP
write_page() {
    {
        printf '.TH %s 1 "" "%s"\n.nh\n.ad l\n' "${1^^}" "$("$vgprof" --version)"
        printf '.SH NAME\n%s \\- %s\n' "$1" "$2"
        sed -E "$help_to_roff"
        printf '.fi\n.SH SEE ALSO\n%s\n' "$3"
    } >"$directory/$1.1"
}

mkdir -p "$directory"
pages=
while read -r command summary; do
    "$vgprof" "$command" --help | write_page "vgprof-$command" "${summary,}" "vgprof(1)"
    pages+="vgprof\\-$command(1), "
done < <("$vgprof" --help | grep -E '^  [a-z-]+  +[A-Z]')

{
    "$vgprof" --help
    printf 'Collector options:\nThese go after "valgrind --tool=vgprof" or "vgprof run".\n'
    "$valgrind" --tool=vgprof --help | sed -n '/user options for vgprof/,/Extra options/{/^  [^ ]/!p}'
} | write_page vgprof "profile a program's instructions and heap" "${pages}valgrind(1)"
