// Decides which of the files that the compiler reads are the library's own.
#pragma once

#include "headers/compiler.h"

struct ownership {
    struct arena arena;
    string_list system_folders; // resolved, as all paths here
    struct name_map named;      // the headers that the user names
};

struct header_file {
    const char *path;           // NULL for what is not a file, such as the command line
    const char *system_folder;  // the innermost that holds it, or NULL
    const char *installed_name; // its path within that folder
    bool is_public;
};

// The compiler's last run must have had -v, which lists the folders that it searches.
void ownership_init(struct ownership *ownership, const struct compiler *compiler);
void ownership_deinit(struct ownership *ownership);

// Whether the C library or Linux has a header or folder of that name, such as "time.h".
bool has_platform_name(struct arena *arena, const char *name);

// Fails if the compiler took an installed copy of one of the library's headers for the real one.
bool ownership_judge(struct ownership *ownership, const char *path, bool flagged_as_system,
                     const struct header_file *includer, struct header_file *file,
                     struct error *error);
