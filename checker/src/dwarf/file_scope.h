// Walks the file-scope entries of a unit, with those of the partial units that it imports.
#pragma once

#include "dwarf/die.h"

struct file_scope {
    struct die die;
    struct die_ref next;
    bool enters_namespaces;
    uint64_t unwanted_tags; // 1 << DW_TAG_*, for entries that may be left out
    uint64_t attributes;    // that any entry so far has, left out or not
    VEC(const struct unit *) pending;
    struct map imported;
};

void file_scope_init(struct file_scope *scope, const struct unit *unit, bool enters_namespaces,
                     struct fault *fault);
void file_scope_deinit(struct file_scope *scope);

// Leaves the next entry in `die`.
bool file_scope_next(struct file_scope *scope);
