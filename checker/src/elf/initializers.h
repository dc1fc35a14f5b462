// What the variables of a relocatable object start out as.
#pragma once

#include <stdint.h>

#include "util/error.h"
#include "util/text.h"

struct byte_range {
    const unsigned char *items;
    size_t count;
};

struct initializer {
    const char *name;
    struct byte_range bytes;
    size_t address_count; // how many addresses the linker fills in

    // Where the first of them points.
    const char *symbol; // NULL unless it is global
    int64_t offset;
    struct byte_range pointee; // up to the end of its section; empty if it is in another file
};

typedef VEC(struct initializer) initializer_list;

// Appends the variables whose names have the prefix, but not those in .bss, which code may fill.
// All that they point at is in the arena.
bool elf_read_initializers(const char *path, const char *prefix, struct arena *arena,
                           initializer_list *found, struct error *error);

// Of at most 8 bytes.
uint64_t integer_in(const unsigned char *bytes, size_t size, bool big_endian);
