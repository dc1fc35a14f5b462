// The files under a folder.
#pragma once

#include "util/error.h"
#include "util/text.h"

// Appends the regular files at any depth, each once however many links lead to it.
bool list_files(const char *folder, struct arena *arena, string_list *files, struct error *error);
