// What the command line says about inputs.
#pragma once

#include "cli/options.h"
#include "input/input.h"

// An input with the headers, folders and switches of the command line.
struct input input_from_options(const struct options *options, const char *path);
