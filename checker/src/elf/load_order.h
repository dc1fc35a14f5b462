// Finds the libraries that a program would load, without running it or the loader.
#pragma once

#include "elf/imports.h"

// The `given` libraries take the place of those of their name. Others are looked for beside them,
// and then where the loader looks. `image` must be zeroed, and needs image_deinit on failure too.
bool image_load(struct process_image *image, const char *program, const string_list *given,
                struct error *error);
void image_deinit(struct process_image *image);
