// Finds which of many globs match a text, without trying each one.
#pragma once

#include "util/map.h"
#include "util/text.h"

struct indexed_glob {
    const char *glob;
    uint64_t id;
    uint32_t next; // with the same key, from 1
};

// A zeroed index is empty. It borrows the globs.
struct glob_index {
    VEC(struct indexed_glob) globs;
    struct map first_by_key; // by group, and by the plain text that a glob starts or ends with
    VEC(uint64_t) anchors;   // where, and how long, those texts are
    struct map known_anchors;
};

typedef VEC(uint64_t) glob_ids;

void glob_index_deinit(struct glob_index *index);
void glob_index_add(struct glob_index *index, uint64_t group, const char *glob, uint64_t id);
// Appends the ids of the group's globs that match.
void glob_index_find(const struct glob_index *index, uint64_t group, const char *text,
                     glob_ids *ids);
