// The names and origins of a converter's types, and which definition each tag stands for.
#pragma once

#include "dwarf/converter.h"

const char *name_of(struct converter *converter, const struct die *die);
void queue_if_held_by_value(struct converter *converter, type_id id);
type_id convert_tag(struct converter *converter, const struct die *die, const char *name);
// A layout is shown whole, whoever defines it.
uint32_t origin_flags(struct converter *converter, const struct die *die, const char *name);
// Enumerators get their scopes, and virtual methods their signatures.
void name_members(struct converter *converter, const struct die *die, const char *name,
                  size_t first);
