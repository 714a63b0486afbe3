/* Requests from a C or C++ program to vgprof. They need no library, and outside vgprof they do
 * nothing. Define NVALGRIND to compile them out.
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
#ifndef VGPROF_H
#define VGPROF_H

/* Programs are built with these numbers, so they never change. */
enum VgprofRequest {
    VGPROF_REQUEST_IS_RUNNING = 0x56500000,
    VGPROF_REQUEST_START = 0x56500001,
    VGPROF_REQUEST_STOP = 0x56500002,
    VGPROF_REQUEST_ZERO = 0x56500003,
    VGPROF_REQUEST_DUMP = 0x56500004,
    VGPROF_REQUEST_REGION_BEGIN = 0x56500005,
    VGPROF_REQUEST_REGION_END = 0x56500006,
    VGPROF_REQUEST_POOL_ALLOC = 0x56500100,
    VGPROF_REQUEST_POOL_FREE = 0x56500101,
    VGPROF_REQUEST_POOL_RESIZE = 0x56500102,
    VGPROF_REQUEST_POOL_FREE_ALL = 0x56500103
};

/* 1 under vgprof, else 0. */
#define VGPROF_IS_RUNNING() ((int)VGPROF_ASK(VGPROF_REQUEST_IS_RUNNING, 0, 0, 0, 0, 0))

/* Start and stop counting, in all threads. To begin stopped, run with --instr-atstart=no. */
#define VGPROF_START() VGPROF_TELL(VGPROF_REQUEST_START, 0, 0, 0, 0, 0)
#define VGPROF_STOP() VGPROF_TELL(VGPROF_REQUEST_STOP, 0, 0, 0, 0, 0)

/* Forgets what has been counted. Live blocks stay live. */
#define VGPROF_ZERO() VGPROF_TELL(VGPROF_REQUEST_ZERO, 0, 0, 0, 0, 0)

/* Writes a profile, and zeroes. `label` is a string to store in it, or NULL. */
#define VGPROF_DUMP(label) VGPROF_TELL(VGPROF_REQUEST_DUMP, label, 0, 0, 0, 0)

/* What runs between these two has a frame called `name` on its stack, as have the threads and
 * processes that it starts. The string is copied. Regions nest. */
#define VGPROF_REGION_BEGIN(name) VGPROF_TELL(VGPROF_REQUEST_REGION_BEGIN, name, 0, 0, 0, 0)
#define VGPROF_REGION_END() VGPROF_TELL(VGPROF_REQUEST_REGION_END, 0, 0, 0, 0, 0)

/* A pool or arena has handed out a block. `pool` is any pointer that tells it from other pools, and
 * `type` the name of the block's type, or NULL. The string is copied. If the block lies inside
 * another, such as one from malloc, its bytes are taken off that one's. */
#define VGPROF_POOL_ALLOC(pool, block, size, type)                                                 \
    VGPROF_TELL(VGPROF_REQUEST_POOL_ALLOC, pool, block, size, type, 0)

/* It has taken one back, or given one a new place or size, or taken all back. */
#define VGPROF_POOL_FREE(pool, block) VGPROF_TELL(VGPROF_REQUEST_POOL_FREE, pool, block, 0, 0, 0)
#define VGPROF_POOL_RESIZE(pool, old_block, block, size)                                           \
    VGPROF_TELL(VGPROF_REQUEST_POOL_RESIZE, pool, old_block, block, size, 0)
#define VGPROF_POOL_FREE_ALL(pool) VGPROF_TELL(VGPROF_REQUEST_POOL_FREE_ALL, pool, 0, 0, 0, 0)

/* ---- How a request is made ---- */

#define VGPROF_TELL(request, a, b, c, d, e) ((void)VGPROF_ASK(request, a, b, c, d, e))

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__) && defined(__GNUC__) &&     \
    !defined(NVALGRIND)

/* Valgrind takes five instructions that change no register for a request. */
#ifdef __x86_64__
#define VGPROF_SEND(words, answer)                                                                 \
    __asm__ __volatile__(".byte 0x48, 0xC1, 0xC7, 3, 0x48, 0xC1, 0xC7, 13\n\t"                     \
                         ".byte 0x48, 0xC1, 0xC7, 61, 0x48, 0xC1, 0xC7, 51\n\t"                    \
                         ".byte 0x48, 0x87, 0xDB"                                                  \
                         : "+d"(answer)                                                            \
                         : "a"(words)                                                              \
                         : "cc", "memory")
#else
#define VGPROF_SEND(words, answer)                                                                 \
    __asm__ __volatile__("mov x3, %0; mov x4, %1\n\t"                                              \
                         "ror x12, x12, #3; ror x12, x12, #13\n\t"                                 \
                         "ror x12, x12, #51; ror x12, x12, #61\n\t"                                \
                         "orr x10, x10, x10; mov %0, x3"                                           \
                         : "+r"(answer)                                                            \
                         : "r"(words)                                                              \
                         : "x3", "x4", "cc", "memory")
#endif

#define VGPROF_ASK(request, a, b, c, d, e)                                                         \
    __extension__({                                                                                \
        unsigned long vgprof_words_[6];                                                            \
        unsigned long vgprof_answer_ = 0;                                                          \
        vgprof_words_[0] = (request);                                                              \
        vgprof_words_[1] = (unsigned long)(a);                                                     \
        vgprof_words_[2] = (unsigned long)(b);                                                     \
        vgprof_words_[3] = (unsigned long)(c);                                                     \
        vgprof_words_[4] = (unsigned long)(d);                                                     \
        vgprof_words_[5] = (unsigned long)(e);                                                     \
        VGPROF_SEND(vgprof_words_, vgprof_answer_);                                                \
        vgprof_answer_;                                                                            \
    })
#define VGPROF_INLINE __attribute__((__always_inline__))

#else

#define VGPROF_ASK(request, a, b, c, d, e)                                                         \
    ((void)(a), (void)(b), (void)(c), (void)(d), (void)(e), 0UL)
#define VGPROF_INLINE

#endif

#ifdef __cplusplus
/* A region that lasts as long as the object: `VgprofRegion region("parse");` */
class VgprofRegion
{
  public:
    VGPROF_INLINE explicit VgprofRegion(const char *name)
    {
        VGPROF_REGION_BEGIN(name);
    }

    VGPROF_INLINE ~VgprofRegion()
    {
        VGPROF_REGION_END();
    }

  private:
    VgprofRegion(const VgprofRegion &);
    VgprofRegion &operator=(const VgprofRegion &);
};
#endif

#endif
