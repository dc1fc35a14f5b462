// Loads a library when it is first needed. Linking to libarchive and libdebuginfod would load
// dozens more at every start, which takes longer than many a comparison.
#pragma once

#include "util/error.h"

// Given a list macro, these declare a struct's function pointers, and describe them for loading.
#define LAZY_POINTER(name) __typeof__(name) *(name);
#define LAZY_NAME(name) #name,

// Fills `pointers`, a struct made with LAZY_POINTER, by `names`, which ends in NULL. Any thread may
// call it, and again.
bool load_library(const char *soname, const char *const *names, void *pointers,
                  struct error *error);
