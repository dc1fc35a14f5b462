// Of the changes between two libraries, those that a program can feel.
#pragma once

#include "compare/program.h"

// An old export that a program, or one of its other libraries, was linked to.
struct symbol_use {
    const struct symbol *symbol;
    bool copied;
};

typedef VEC(struct symbol_use) use_list;

// What has changed behind the symbols that programs have asked about so far.
struct change_set {
    const struct model *older, *newer;
    struct compare_options options;
    bool is_shared; // by many programs, so each symbol's changes are kept apart

    uint32_t *outcomes; // by place among the old exports: 1 + an index in `comparisons`, or 0
    VEC(struct comparison *) comparisons; // the first is for the symbols without a change
    struct comparison whole, values;      // of all the symbols if it is shared, and of the headers
};

// Follows setting the first four members. The models must outlive the set.
void change_set_init(struct change_set *set);
void change_set_deinit(struct change_set *set);

// The old export that the import was linked to, or NULL.
const struct symbol *find_linked_symbol(const struct part *older,
                                        const struct dynamic_symbol *import);

// Adds the changes to those symbols and to their types, and the constants and enumerators that
// changed in the headers, whose values any program may hold. Follows check_loading, and leaves to
// it what it has judged. The set must outlive the comparison.
void add_felt_changes(struct change_set *set, const use_list *uses, struct comparison *comparison);

// False if a change to an exported object leaves a program alone that uses it in this way.
bool feels_change(const struct model *older, const struct model *newer,
                  const struct finding *finding, const char *name, bool copied);
