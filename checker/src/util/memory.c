#include "util/memory.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/error.h"

enum { ARENA_BLOCK_SIZE = 64 * 1024, ARENA_ALIGNMENT = 8, LARGE_BLOCK_SIZE = 4 << 20 };

struct arena_block {
    struct arena_block *previous;
    alignas(ARENA_ALIGNMENT) char bytes[];
};

static _Noreturn void out_of_memory(void)
{
    fputs("abigate: out of memory\n", stderr);
    _Exit(STATUS_UNCHECKED);
}

// A large table is read at random, so with small pages nearly every lookup would miss the TLB.
static void *checked(void *block, size_t size)
{
    if (!block)
        out_of_memory();
    if (size >= LARGE_BLOCK_SIZE) {
        size_t offset = (size_t)block % (size_t)getpagesize();
        madvise((char *)block - offset, offset + size, MADV_HUGEPAGE);
    }
    return block;
}

// Each page that goes back to the kernel costs another fault when the next table needs it.
void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_SIZE);
    mallopt(M_TOP_PAD, LARGE_BLOCK_SIZE);
    mallopt(M_TRIM_THRESHOLD, 8 * LARGE_BLOCK_SIZE);
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size), count * size);
}

void *reallocate(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size), count * size);
}

void free_pointee(void *pointer_to_block)
{
    free(*(void **)pointer_to_block);
}

void arena_deinit(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *previous = arena->blocks->previous;
        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (struct arena){0};
}

static char *add_block(struct arena *arena, size_t size)
{
    struct arena_block *block = allocate(1, sizeof *block + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > (size_t)-1 / 2)
        out_of_memory();
    total = (total + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (total > ARENA_BLOCK_SIZE / 4)
        return add_block(arena, total);
    if (total > arena->left || !arena->next) {
        arena->next = add_block(arena, ARENA_BLOCK_SIZE);
        arena->left = ARENA_BLOCK_SIZE;
    }
    void *start = arena->next;
    arena->next += total;
    arena->left -= total;
    return start;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    return count ? memcpy(arena_allocate(arena, count, size), items, count * size) : NULL;
}

char *arena_substring(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}

char *arena_string(struct arena *arena, const char *text)
{
    return text ? arena_substring(arena, text, strlen(text)) : NULL;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    AUTO_FREE char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        out_of_memory();
    return arena_substring(arena, text, (size_t)length);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
