"""Runs random machine code natively, under --tool=none and under vgprof, and compares the results.

    forms.txt, instructions   single instructions
    cases                     short functions of them, with branches, calls, signals and patches
    program                   a seed's cases, linked with programs/harness.c
    outcome                   what a run of a case left behind, and which of it vgprof must match
    modes, comparison         the ways to run a program, and the verdict
"""
