#!/usr/bin/env bash
# Usage: make_man_pages.sh VGPROF VALGRIND DIRECTORY
# Writes vgprof.1, with the collector's options, and a page for each command.
set -euo pipefail
vgprof=$1 valgrind=$2 directory=$3
export LC_ALL=C
version=$("$vgprof" --version)

# write_page NAME SUMMARY SEE-ALSO < HELP
write_page() {
    local help
    # help2man wants the usage on one line, and other headings between stars.
    help=$(sed -E '/^Usage:$/{N;s/\n */ /}; /^(Options|Examples):$/!s/^([A-Z][A-Za-z ]*):$/*\1*/')
    HELP=$help help2man --no-info --name="$2" --manual="vgprof manual" --source="$version" \
        --version-string="${version#* }" --help-option=HELP printenv \
        --include=<(printf '[NAME]\n%s \\- %s\n[SEE ALSO]\n%s\n' "$1" "$2" "$3") |
        sed "s/^\.TH PRINTENV/.TH ${1^^}/; s/^\.B printenv/.B vgprof/" >"$directory/$1.1.new"
    mv "$directory/$1.1.new" "$directory/$1.1"
}

mkdir -p "$directory"
pages=
while read -r command summary; do
    "$vgprof" "$command" --help | write_page "vgprof-$command" "${summary,}" "vgprof(1)"
    pages+="vgprof-$command(1), "
done < <("$vgprof" --help | grep -E '^  [a-z]+  +[A-Z]')

{
    "$vgprof" --help
    printf '\nCollector options:\nThese go after "valgrind --tool=vgprof" or "vgprof run".\n\n'
    "$valgrind" --tool=vgprof --help | sed -n '/user options for vgprof/,/^$/{/user options/!p}'
} | write_page vgprof "profile a program's instructions and heap" "${pages}valgrind(1)"
