// The values of macros and of constant variables, or else their code.
#pragma once

#include "headers/expansions.h"
#include "headers/probe.h"
#include "model/constant_names.h"

struct candidate {
    const char *name;
    const struct name *macro;       // NULL for a variable
    size_t integer_item, data_item; // one more than an index in the probe, or 0
    const char *code;               // stands in for a value; NULL if nothing should
    bool is_alias;                  // it expands to one name
};

struct constant_search {
    struct header_source *source;
    struct probe *probe;
    const string_list *ignored; // globs; may be NULL
    struct constant_names names;
    VEC(struct candidate) candidates;
    struct map plain_macros; // those known to mention no version
    string_list versions;    // the library's own, as its string macros spell them
};

void constant_search_deinit(struct constant_search *search);

// Asks about all that is public. Versions, dates, build paths and what is ignored are left out.
bool ask_constants(struct constant_search *search, struct error *error);
// Does nothing unless it is a constant. `name` has the arguments of its class, if that is a
// template.
void ask_cxx_variable(struct constant_search *search, const struct entity *variable,
                      const char *name);
// Adds them to the part, with the macros and inline functions.
void take_constants(struct constant_search *search, struct part *part);

bool ask_macro_values(struct constant_search *search, const name_list *macros, struct error *error);
void take_integers(struct constant_search *search, struct part *part);
