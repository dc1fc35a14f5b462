// Learns what headers declare by compiling them with the user's compiler, and reading the DWARF.
#pragma once

#include "model/model.h"

struct header_request {
    const string_list *headers; // each a file, a folder, or a name on the include path
    const string_list *include_dirs, *defines;
    enum language language; // unless it is C++, their suffixes and contents decide
    struct part *exports;   // may be NULL; learns which of its symbols the headers make public
};

// Fills and finishes the headers part. Version macros and `ignored_constants` (globs) are left out.
bool headers_read_public(const struct header_request *request, const string_list *ignored_constants,
                         struct part *part, struct architecture *architecture, struct error *error);

struct layout_request {
    string_list types;    // tags or typedefs to measure; globs
    string_list budgeted; // those of them that a pad must hold, and that may have outgrown it
    string_list macros;   // pad limits
};

// Fills and finishes the layouts part. Types and macros that the headers lack are left out.
bool headers_read_layouts(const struct header_request *request, const struct layout_request *wanted,
                          struct part *part, struct architecture *architecture,
                          struct error *error);
