// What the debug information of C++ headers lacks: functions, variables, and traits of classes.
#pragma once

#include "headers/probe.h"

void ask_cxx_declarations(struct probe *probe, const struct header_source *source);
// Has the compiler complete the class, and say what debug information does not.
void ask_class(struct probe *probe, const char *keyword, const char *name);
void take_cxx_declarations(struct probe *probe, struct part *part);
