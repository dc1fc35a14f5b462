// Hands each queued pair to the comparison for its kind.
#pragma once

#include "compare/differ.h"

void compare_queued_pairs(struct differ *differ);
