// The lengths that C headers give to array parameters, as in `void digest(char out[32])`. Debug
// information has only a pointer there.
#pragma once

#include "headers/probe.h"

void ask_bounds(struct probe *probe, const struct header_source *source);
// Adds a CONSTANT_BOUND for each.
void take_bounds(const struct probe *probe, struct part *part);
