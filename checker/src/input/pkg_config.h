// The flags that a release's own .pc files give the compiler, such as -I include/libxml2.
#pragma once

#include "util/text.h"

// Appends the -D macros of Cflags, and its -I folders that exist under `root`. The file may name
// those as they were when it was built, under any prefix.
void read_pkg_config_flags(const char *path, const char *root, struct arena *arena,
                           string_list *folders, string_list *defines);
