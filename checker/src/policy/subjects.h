// The spellings of a finding's subject: mangled, as reports print it, and as people type it.
#pragma once

#include "util/text.h"

// The text with each C++ or Fortran symbol in it demangled. The same pointer if it has none.
const char *readable_name(struct arena *arena, const char *text);

// One spelling of a C++ name, or of a glob for one, however it is spaced and wherever its consts
// are.
const char *normal_subject(struct arena *arena, const char *text);

// Appends the distinct texts that a glob, or its normal_subject, may match to mean the subject.
void subject_spellings(struct arena *arena, const char *subject, string_list *spellings);
