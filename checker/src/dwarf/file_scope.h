// Walks the file-scope entries of a unit, with those of the partial units that it imports.
#pragma once

#include "dwarf/die.h"

struct file_scope {
    struct die die;
    struct die_ref next;
    bool enters_namespaces;
    VEC(const struct unit *) pending;
    struct map imported;
};

void file_scope_init(struct file_scope *scope, const struct unit *unit, bool enters_namespaces,
                     struct fault *fault);
void file_scope_deinit(struct file_scope *scope);

// Leaves the next entry in `die`.
bool file_scope_next(struct file_scope *scope);
