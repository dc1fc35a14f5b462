// Turns entries into shallow types: ones that refer to a struct, union or enum by its tag alone.
// Those have no cycles, so a hash finds the copy that an earlier unit already gave us.
#pragma once

#include "dwarf/converter.h"

void converter_init(struct converter *converter, const struct dwarf_request *request);
void converter_deinit(struct converter *converter);

// A unit is begun, which takes in its file-scope types; then come its symbols; then it is finished.
void converter_begin(struct converter *converter, const struct unit *unit, struct scope *scope);
// C++ has one definition of each name, so its units are read as one, and only as far as they are
// reached. So are Fortran's. It may be called again, after converter_finish, for the other
// language.
void converter_begin_language(struct converter *converter, enum language language,
                              struct scope_index *index);
// Adds the type to the roots if the request wants it.
void converter_take_in(struct converter *converter, const struct die *die, struct scope *scope);
// A function or common block itself, a variable's type, or a class.
type_id convert_symbol(struct converter *converter, struct die_ref entry);
bool converter_finish(struct converter *converter, struct scope *scope, struct error *error);
