#include "failing_malloc.h"

#include <stddef.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *block, size_t size) __asm__("__libc_realloc");

static _Thread_local int countdown;
static _Thread_local bool failed;

void fail_allocation(int number)
{
    countdown = number;
    failed = false;
}

bool allocation_failed(void)
{
    countdown = 0;
    return failed;
}

static bool fails_now(void)
{
    if (countdown == 0 || --countdown > 0)
        return false;
    failed = true;
    return true;
}

// In a debug build of Open MPI, OBJ_NEW crashes if malloc fails.
#ifndef SPARE_MALLOC
void *malloc(size_t size)
{
    return fails_now() ? NULL : libc_malloc(size);
}
#endif

void *calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return fails_now() ? NULL : libc_realloc(block, size);
}
