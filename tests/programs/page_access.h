/* Faults that a program sets up for itself, on amd64. */
#ifndef PAGE_ACCESS_H
#define PAGE_ACCESS_H

#include <stdint.h>
#include <sys/syscall.h>

#include "probe.h"

enum { PAGE = 4096 };

/* Protects the page of `address`. Not through libc, whose address may be on that page. */
INLINED void set_access(const void *address, long access)
{
    long number = SYS_mprotect;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"((uintptr_t)address & -PAGE), "S"(PAGE), "d"(access)
                     : "rcx", "r11", "memory");
}

#endif
