// Finds code as the header has it. After preprocessing, it would change with the line that an
// assert() is on, with the compiler's own macros, and with every constant that it mentions.
#pragma once

#include "headers/source.h"

struct written_text {
    struct header_source *source;
    token_list *files; // by number, each read on first use; a directive is one "#"
};

void written_deinit(struct written_text *written);

// Appends the tokens of the block that opens at `brace`, without directives and the branches that
// they skip. A block that a macro made is taken as it was expanded.
void written_block(struct written_text *written, size_t brace, token_list *block);
