// Structs and unions. A shift or a new size that follows from a reported break is not reported
// again.
#pragma once

#include "compare/differ.h"

void compare_records(struct differ *differ, uint32_t number);
