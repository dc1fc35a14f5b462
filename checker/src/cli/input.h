// What the command line says about inputs.
#pragma once

#include "cli/options.h"
#include "input/release_input.h"

// An input with the headers, folders and switches of the command line.
struct input input_from_options(const struct options *options, const char *path);

// Replaces each --debug-dir that is a package with the folder that it is unpacked in.
bool unpack_debug_packages(struct options *options, struct error *error);

// If the input names packages, makes it name one library in them: the only one, the one that --only
// picks, or the successor of `soname`, which may be NULL. It then borrows from `packages`, which
// must be zeroed, and needs release_input_deinit on failure too.
bool input_choose_library(struct input *input, const struct options *options, const char *soname,
                          struct release_input *packages, struct error *error);
