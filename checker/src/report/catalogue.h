// Finds the records of a model that the `layout` command shows, with their pads.
#pragma once

#include "policy/config.h"
#include "report/layout.h"

struct catalogue {
    struct model model;
    const struct config *config; // may be NULL
    struct pad_index pads[PART_COUNT];
    struct name_map names; // of every record, tags and typedefs; 1 for those that `all` lists
};

// Call it once the model is loaded. A zeroed catalogue can be given to catalogue_deinit too.
void catalogue_index(struct catalogue *catalogue);
void catalogue_deinit(struct catalogue *catalogue);

// Appends each distinct definition, from the first of layouts, exports and headers that has one.
void catalogue_find(const struct catalogue *catalogue, const char *name, record_list *records);

// Appends the name of each record once, or with `glob` those that match it.
void catalogue_list(const struct catalogue *catalogue, const char *glob, string_list *names);

// Why there is no such record, with the nearest names. Always false.
bool catalogue_explain_absence(const struct catalogue *catalogues, size_t count, const char *name,
                               struct error *error);

// Pairs the definitions of one name: those with the same members first.
void pair_definitions(const record_list *older, const record_list *newer, pair_list *pairs);
