// Reads types from a file's debug information, wherever that is kept.
#pragma once

#include "elf/elf_file.h"

struct dwarf_request {
    const string_list *debug_dirs; // searched before /usr/lib/debug; may be NULL
    unsigned jobs;

    // Chooses the file-scope structs, unions, enums and typedefs that become the part's roots, or
    // is NULL for none. In C++ they may be in any scope, and `name` is qualified. It is NULL for
    // an enum without a tag. Called from several threads.
    bool (*wants)(const void *context, enum type_kind kind, const char *name);
    const void *context;
    bool wants_holders; // also each struct that starts with a wanted type, as a padded one does

    // For compiled C++ headers. If it is set, what the files that it accepts define is wanted too:
    // types at any depth as roots, and the values of namespaces' and classes' constants.
    bool (*owns_file)(const void *context, const char *path);

    // Enough for layouts, and faster: tags that are only pointed at stay incomplete.
    bool stop_at_pointers;
};

// Gives the part's symbols their types and coverage, and adds the wanted roots. The caller may
// then edit the part, and calls part_finish. Missing debug information is no error: it sets
// `lost_cause`. Corrupt debug information is one.
bool dwarf_read(const struct elf_file *file, const struct dwarf_request *request, struct part *part,
                struct error *error);
