// Reads what a file needs from the dynamic loader, and what it offers.
#pragma once

#include "model/linkage.h"

// Leaves `linkage` empty on failure. Objects, static programs and separate debug files are no
// error: they are not `is_dynamic`.
bool linkage_read(const char *path, struct linkage *linkage, struct error *error);

// Marks the objects that the library surely reaches without the loader. That reads all its code.
void linkage_read_binding(struct linkage *linkage);
