// Which of the libraries that the user gave stands for a needed name.
#pragma once

#include "elf/load_order.h"

// Fills in the dependency from what the loader's own search `found`, or from a given library.
void choose_library(struct loader *loader, const struct process_image *image,
                    struct search_result found, struct dependency *dependency);
