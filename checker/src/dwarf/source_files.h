// The files that entries are declared in, from the headers of the line tables.
#pragma once

#include "dwarf/die.h"

enum origin { ORIGIN_UNKNOWN, ORIGIN_SOURCE, ORIGIN_HEADER, ORIGIN_SYSTEM };

struct source_file {
    const char *folder, *name; // as the table has them
    const char *path;          // NULL until it is asked for
    enum origin origin;
    bool is_owned;
};

struct file_range {
    size_t first, count;
};

// Zeroed is empty. One thread uses it.
struct source_files {
    // If set, it accepts the library's own headers, wherever they are installed.
    bool (*owns_file)(const void *context, const char *path);
    const void *context;

    struct arena arena;
    struct map table_numbers; // by address
    struct map known_numbers; // by folders and name: 1 + an index in `known`
    VEC(struct file_range) tables;
    VEC(struct source_file) files, known;
};

void source_files_deinit(struct source_files *files);
// Frees their room for the next unit's. One that is needed again is read again.
void source_files_forget_tables(struct source_files *files);

// Follows origins and specifications. A table that cannot be read gives ORIGIN_UNKNOWN.
struct source_file declaring_file_of(struct source_files *files, const struct die *die);

// What a compiler takes a file of that name for. A header or assembly is LANGUAGE_OTHER.
enum language source_language(const char *name);
