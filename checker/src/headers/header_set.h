// The headers that a request names, and the order and language in which they compile.
#pragma once

#include "headers/headers.h"

enum { HEADER_SIZE_LIMIT = 256 << 20 };

enum header_state { HEADER_WAITING, HEADER_INCLUDED, HEADER_LEFT_OUT };

struct header {
    const char *path;
    enum header_state state;

    // Of one that was found in a folder.
    const char *name; // within that folder; NULL if the user named it
    const char *resolved;
    VEC(size_t) includes; // the other headers that its #include lines may mean
    size_t failed_at;     // one more than its place in the order when it last failed
    bool reached;         // by the last preprocessing
};

struct header_set {
    struct arena arena;
    const struct header_request *request;
    VEC(struct header) headers;
    VEC(size_t) included;     // what the compiler is given, in order
    string_list include_dirs; // for the folders' sake
    bool is_cxx;
    bool needs_basics; // a header expects size_t, uint32_t or FILE to be declared before it
};

// `set` needs header_set_deinit on failure too.
bool header_set_init(struct header_set *set, const struct header_request *request,
                     struct error *error);
void header_set_deinit(struct header_set *set);

// Takes the files that the preprocessor read, and includes a folder's headers that are not among
// them. False if there are none.
bool header_set_include_rest(struct header_set *set, const struct name_map *reached);

// Takes a compiler's errors, and moves or leaves out the folder's header that they are about.
// False if that cannot help.
bool header_set_rearrange(struct header_set *set, const char *messages);
