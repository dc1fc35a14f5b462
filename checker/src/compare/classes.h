// What a C++ class has beyond its layout: its ancestry, its vtable and its constants.
#pragma once

#include "compare/differ.h"

struct class_changes {
    bool bases_changed;        // and that is reported, so the layout need not be
    bool virtual_base_resized; // which explains a new size
};

struct class_changes compare_classes(struct differ *differ, uint32_t pair);

// Queues the library's own types that two standard or undefined classes reach. True if one has
// another size.
bool compare_arguments(struct differ *differ, uint32_t pair);
