// Finds where the subjects of findings are declared. Models hold no file names or lines.
#pragma once

#include "compare/findings.h"

// Sets the source file and line of each finding whose `source_name` the library's debug information
// declares. Paths are relative: to the current folder if the file is in it, and otherwise to the
// deepest folder that holds both the file and its build folder. What cannot be read is left out.
void locate_findings(const char *library, const string_list *debug_dirs,
                     struct comparison *comparison);
