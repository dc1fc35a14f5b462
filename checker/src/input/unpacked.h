// A temporary folder that untrusted files are put in. Nothing in it leads out of it.
#pragma once

#include "util/error.h"
#include "util/map.h"
#include "util/text.h"

struct unpacked_entry {
    const char *package;
    const char *link_target; // NULL for a file
    uint32_t checksum;
};

struct unpacked {
    struct arena arena;
    const char *root;        // stays until the program ends
    const char *package;     // that entries now come from
    struct name_map by_path; // 1 + an index in `entries`
    VEC(struct unpacked_entry) entries;
};

// `unpacked` must be zeroed, and needs unpacked_deinit on failure too. Messages will show the root
// as `label`.
bool unpacked_init(struct unpacked *unpacked, const char *label, struct error *error);
void unpacked_deinit(struct unpacked *unpacked);

// Where an entry of that name belongs, with its folders made. NULL if the name leads outside,
// or is too deep.
const char *unpacked_place(struct unpacked *unpacked, const char *name, struct error *error);
// Fails if another package put a different library or header there.
bool unpacked_record(struct unpacked *unpacked, const char *path, const char *link_target,
                     uint32_t checksum, struct error *error);
// Links are made last, so that nothing is written through one.
bool unpacked_make_links(struct unpacked *unpacked, struct error *error);

// The text with each path in such a folder as the user knows it: x.deb:usr/lib/libx.so.1. NULL
// stays NULL.
const char *unpacked_label(struct arena *arena, const char *text);
