// For faults that depend on what the heap held before. While soil_new_memory is set, this thread's
// new blocks are full of set bits. The C library's M_PERTURB spares those from the thread's cache.
#pragma once

#include <malloc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local bool soil_new_memory;

void *malloc(size_t size)
{
    void *block = memalign(_Alignof(max_align_t), size);
    return block && soil_new_memory ? memset(block, 0xff, size) : block;
}
