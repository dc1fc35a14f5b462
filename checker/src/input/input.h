// Turns what the user names into models, by running the stages that read.
#pragma once

#include "compare/compare.h"
#include "headers/headers.h"
#include "input/kind.h"

struct input {
    const char *path; // a library, static archive or baseline; NULL for headers alone
    string_list headers, layout_headers, include_dirs, defines, debug_dirs; // borrowed
    const struct public_patterns *patterns;                                 // may be NULL
    const struct layout_request *tracked;                                   // may be NULL
    const struct name_map *public_names; // public whatever the headers declare; may be NULL
    enum language language;              // of the headers; with LANGUAGE_C their suffixes decide
    bool symbols_only;
    unsigned jobs;
};

// Lost type information is no error here. Each model must be zeroed, and needs model_deinit on
// failure too.
bool input_load(const struct input *input, struct model *model, struct error *error);
// Loads two at the same time.
bool input_load_pair(const struct input inputs[2], struct model *models[2], struct error *error);

// For a model that will be recorded: fails if a public symbol has lost its type, unless the input
// asks for symbols only.
bool input_require_types(const struct input *input, const struct model *model, struct error *error);

// Reads from an ELF file, as the layouts part, the types that match `globs`, or all if there are
// none, with the structs that start with one. A baseline is loaded whole. Fails if there is no
// debug information.
bool input_load_layouts(const struct input *input, const string_list *globs, struct model *model,
                        struct error *error);
