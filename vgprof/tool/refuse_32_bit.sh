#!/bin/sh
# Valgrind's launcher starts this in place of the collector when the program is a 32-bit one.
echo "vgprof: cannot profile a 32-bit program; build it as a 64-bit one" >&2
exit 1
