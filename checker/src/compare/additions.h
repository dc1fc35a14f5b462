// New members: whether they push others aside, or take a hole, a base's tail or the end.
#pragma once

#include "compare/record_diff.h"

void report_added(struct record_diff *diff);
// A POD is copied whole, padding and all.
void report_reclaimed_tail(struct record_diff *diff);
