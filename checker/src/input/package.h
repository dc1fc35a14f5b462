// Unpacks packages and static archives, which are not trusted. Nothing in them is run.
#pragma once

#include "util/error.h"
#include "util/text.h"

enum { PACKAGE_LIMIT_GIB = 8, PACKAGE_LIMIT_ENTRIES = 200000 };

// Unpacks them over each other, as installing would. Returns the folder, which stays until the
// program ends, or NULL.
const char *unpack_packages(const string_list *packages, const char *label, struct error *error);
// Appends the paths of the archive's objects, in order. There is at least one.
bool unpack_objects(const char *archive, struct arena *arena, string_list *objects,
                    struct error *error);

// Whether libarchive finds an entry in it. True too if libarchive is missing, which unpacking says.
bool holds_an_archive(const char *path);
