// The include folders that a release's own .pc files ask for, such as include/libxml2.
#pragma once

#include "util/text.h"

// Appends the -I folders of Cflags that exist under `root`. The file may name them as they were
// when it was built, under any prefix.
void read_pkg_config_folders(const char *path, const char *root, struct arena *arena,
                             string_list *folders);
