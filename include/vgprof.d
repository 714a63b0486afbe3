/* Requests from a D program to vgprof: the binding of vgprof.h, which describes them. All are
 * templates, so `import vgprof;` needs only -I with this folder, and nothing to link.
 *
 * Copyright (C) the vgprof authors. SPDX-License-Identifier: BSD-2-Clause
 *
 * Unlike the rest of vgprof, this file may be copied into any program.
 *
 * Redistribution and use in source and binary forms, with or without modification, are permitted
 * provided that the following conditions are met:
 *
 * 1. Redistributions of source code must retain the above copyright notice, this list of conditions
 *    and the following disclaimer.
 * 2. Redistributions in binary form must reproduce the above copyright notice, this list of
 *    conditions and the following disclaimer in the documentation and/or other materials provided
 *    with the distribution.
 *
 * THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS" AND ANY EXPRESS OR
 * IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE IMPLIED WARRANTIES OF MERCHANTABILITY AND
 * FITNESS FOR A PARTICULAR PURPOSE ARE DISCLAIMED. IN NO EVENT SHALL THE COPYRIGHT HOLDER OR
 * CONTRIBUTORS BE LIABLE FOR ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL
 * DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR SERVICES; LOSS OF USE,
 * DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER CAUSED AND ON ANY THEORY OF LIABILITY,
 * WHETHER IN CONTRACT, STRICT LIABILITY, OR TORT (INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY
 * WAY OUT OF THE USE OF THIS SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE. */
module vgprof;

/// Whether the program runs under vgprof.
bool vgprofIsRunning()()
{
    return ask(Request.isRunning) != 0;
}

/// Starts counting, in all threads.
void vgprofStart()()
{
    ask(Request.start);
}

/// Stops counting, in all threads.
void vgprofStop()()
{
    ask(Request.stop);
}

/// Forgets what has been counted. Live blocks stay live.
void vgprofZero()()
{
    ask(Request.zero);
}

/// Writes a profile that holds `label`, and zeroes.
void vgprofDump()(scope const(char)[] label = null)
{
    ask(Request.dump, address(label), label.length);
}

/// What runs until `vgprofRegionEnd` has a frame called `name` on its stack.
void vgprofRegionBegin()(scope const(char)[] name)
{
    ask(Request.regionBegin, address(name), name.length);
}

/// Ends the innermost region. It suits `scope (exit)`.
void vgprofRegionEnd()()
{
    ask(Request.regionEnd);
}

/// A pool has handed out `block`. `pool` is any pointer that tells it from other pools.
void vgprofPoolAlloc()(scope const void* pool, scope const void[] block,
        scope const(char)[] type = null) @trusted
{
    ask(Request.poolAlloc, cast(size_t) pool, cast(size_t) block.ptr, block.length, address(type),
            type.length);
}

/// It has taken back the block that begins there.
void vgprofPoolFree()(scope const void* pool, scope const void* block) @trusted
{
    ask(Request.poolFree, cast(size_t) pool, cast(size_t) block);
}

/// It has given a block a new place or size.
void vgprofPoolResize()(scope const void* pool, scope const void* oldBlock,
        scope const void[] block) @trusted
{
    ask(Request.poolResize, cast(size_t) pool, cast(size_t) oldBlock, cast(size_t) block.ptr,
            block.length);
}

/// It has taken back all its blocks.
void vgprofPoolFreeAll()(scope const void* pool) @trusted
{
    ask(Request.poolFreeAll, cast(size_t) pool);
}

private:

enum Request : size_t
{
    isRunning = 0x56500000,
    start,
    stop,
    zero,
    dump,
    regionBegin,
    regionEnd,
    poolAlloc = 0x56500100,
    poolFree,
    poolResize,
    poolFreeAll,
}

/// A slice need not end in a NUL, so its length is passed too. 0 there means "up to the NUL".
size_t address()(scope const(char)[] text) @trusted
{
    return text.length ? cast(size_t) text.ptr : 0;
}

size_t ask()(size_t request, size_t a = 0, size_t b = 0, size_t c = 0, size_t d = 0, size_t e = 0)
        @trusted nothrow @nogc
{
    size_t answer = 0;
    const size_t[6] words = [request, a, b, c, d, e];
    const pointer = words.ptr;
    version (X86_64)
    {
        version (DigitalMars)
            asm nothrow @nogc
            {
                mov RAX, pointer;
                xor EDX, EDX;
                db 0x48, 0xC1, 0xC7, 3, 0x48, 0xC1, 0xC7, 13;
                db 0x48, 0xC1, 0xC7, 61, 0x48, 0xC1, 0xC7, 51;
                db 0x48, 0x87, 0xDB;
                mov answer, RDX;
            }
        else
            mixin(`asm nothrow @nogc
            {
                ".byte 0x48, 0xC1, 0xC7, 3, 0x48, 0xC1, 0xC7, 13
                 .byte 0x48, 0xC1, 0xC7, 61, 0x48, 0xC1, 0xC7, 51
                 .byte 0x48, 0x87, 0xDB"
                    : "=d" (answer) : "a" (pointer), "d" (size_t(0)) : "cc", "memory";
            }`);
    }
    else version (AArch64)
    {
        version (DigitalMars)
        {
        }
        else
            mixin(`asm nothrow @nogc
            {
                "mov x3, xzr; mov x4, %1
                 ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61
                 orr x10, x10, x10; mov %0, x3"
                    : "=r" (answer) : "r" (pointer) : "x3", "x4", "cc", "memory";
            }`);
    }
    return answer;
}
