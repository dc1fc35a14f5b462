// Allocation. Running out of memory ends the program with status 2, so no caller handles it.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define CLEANUP(function) __attribute__((cleanup(function)))
#define AUTO_FREE CLEANUP(free_pointee)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// For the start of a run, which is short: memory that is freed is kept for reuse.
void keep_freed_memory(void);

// Zeroed, and never NULL.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void free_pointee(void *pointer_to_block);

// Many allocations that are freed together. A zeroed arena is ready for use.
struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
};

void arena_deinit(struct arena *arena);
void *arena_allocate(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
char *arena_substring(struct arena *arena, const char *text, size_t length);
// NULL stays NULL.
char *arena_string(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments);
