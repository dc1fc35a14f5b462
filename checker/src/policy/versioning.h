// The soname and libtool version-info that a library's changes call for.
#pragma once

#include "policy/result.h"

// `old_file` is the old library's file name, such as libx.so.1.2.3, which holds its version-info;
// or NULL. Gives NULL if the soname has no number, or if too little was checked to tell.
const char *versioning_advice(struct arena *arena, const char *old_file, const char *old_soname,
                              const char *new_soname, const struct comparison *comparison);

// Sets the section's `bump`. If `excuses` and the bump is correct, what the new soname makes
// harmless stops failing.
void judge_soname(struct section *section, bool excuses);
