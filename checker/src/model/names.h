// Qualified names. This is the one place that takes a name apart.
#pragma once

#include "model/types.h"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_FORTRAN, LANGUAGE_OTHER };

// A type with a longer name is refused, and a symbol with one stays mangled.
enum { NAME_LENGTH_LIMIT = 65536 };

// All point into the text that was split.
struct qualified_name {
    enum type_kind kind; // from a leading "struct ", "class ", "union " or "enum "; or TYPE_NONE
    const char *name;    // after that: "ns::Box<int>::get(int) const"
    const char *last;    // after the scopes: "get(int) const"
    size_t stem_length;  // of `last` without template arguments, ABI tags and parameters: "get"
};

struct qualified_name name_split(const char *text);

// Its `name` alone.
const char *without_keyword(const char *text);

// "ns::Box<int>" for "ns::Box<int>::get()", and "" for a name without scopes.
const char *name_scope(struct arena *arena, const char *text);

// Appends the names of the classes among its template arguments, at any depth.
void list_argument_names(struct arena *arena, const char *text, string_list *names);

// One spelling for what gcc, clang and the demangler each write in their own way, such as
// "Box<long unsigned int, char const*, 4ul>".
const char *canonical_name(struct arena *arena, const char *text);

// Whether it is in `std`, or in a namespace that only a standard library may use.
bool is_standard_name(const char *name);

// The language whose mangling the symbol has; LANGUAGE_C if it has none.
enum language symbol_language(const char *symbol);
// The source name of a C++ or gfortran module symbol, or NULL. A version after "@" is left out.
const char *demangle(struct arena *arena, const char *symbol);
// "ns::Box<int>::get" for a C++ symbol, or a mangled type's name in full; or NULL.
const char *demangle_without_parameters(struct arena *arena, const char *symbol);
// As demangle, or else the symbol itself.
const char *source_name_of(struct arena *arena, const char *symbol);

// "ns::Box<int>::get" for "ns::Box<int>::get<long>(int) const".
const char *without_parameters(struct arena *arena, const char *name);
// By its mangled name, its source name, or that without parameters.
bool symbol_matches(const string_list *globs, const char *symbol);
