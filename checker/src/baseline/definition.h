// Reads a type's definition: its own line, and those of its members under it.
#pragma once

#include "baseline/line.h"

// The type whose members are being read. Zeroed is none.
struct open_definition {
    type_id id;
    struct type type;
    VEC(struct member) members;
};

// Follows the line's keyword.
void parse_definition(struct line *line, enum type_kind kind, struct open_definition *open,
                      type_list *roots);
// False, with nothing taken, if the line is no member's.
bool parse_within_definition(struct line *line, struct open_definition *open);
void close_definition(struct line *line, struct open_definition *open);

bool take_alignment(struct line *line, const char *key, uint32_t *alignment);
