// The symbols that a C++ compiler makes for itself (Itanium C++ ABI, section 5.1.4).
#pragma once

#include "model/names.h"

enum mangled_kind {
    MANGLED_ORDINARY, // also what is not mangled at all
    MANGLED_VTABLE,   // or a table of them for constructors
    MANGLED_TYPEINFO, // or the name in one
    MANGLED_THUNK,    // or another second entry to a function
    MANGLED_HELPER,   // a guard, a temporary, a thread-local's wrapper, or what is local to a
                      // function
};

enum mangled_kind mangled_kind_of(const char *symbol);

static inline bool is_class_data(const char *symbol)
{
    return mangled_kind_of(symbol) == MANGLED_VTABLE || mangled_kind_of(symbol) == MANGLED_TYPEINFO;
}

// Or anything else that a function declares.
static inline bool is_function_static(const char *symbol)
{
    return starts_with(symbol, "_ZZ");
}

// The symbol of the function that a thunk leads to.
const char *thunk_target(struct arena *arena, const char *symbol);

// The canonical name of the type that class data is for, or of the class or namespace that
// another symbol is in. Never NULL.
const char *symbol_owner(struct arena *arena, const char *symbol);

bool is_constructor_or_destructor(const char *symbol);
// The variant that builds a whole object, and not the base of another.
bool is_complete_constructor(const char *symbol);
// A class's own operator new or delete, but not a placement form, which must be asked for.
bool is_class_allocator(const char *symbol);
