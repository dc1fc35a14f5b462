// The scopes of C++ headers, and the names in them, told by brackets and keywords alone. It knows
// no types, so an entity is a guess until the compiler accepts a question about it.
#pragma once

#include "headers/tokens.h"

enum entity_kind {
    ENTITY_NAMESPACE,
    ENTITY_CLASS,
    ENTITY_TYPE,       // an enum with a name, or an alias from `using`
    ENTITY_ENUMERATOR, // the first of an enum without a name
    ENTITY_FUNCTION,
    ENTITY_VARIABLE,
    ENTITY_EXTERN_CLASS,    // `extern template class Box<int>;`
    ENTITY_EXTERN_FUNCTION, // `extern template int twice<int>(int);`
};

struct entity {
    enum entity_kind kind;
    const char *name;  // qualified, without template arguments
    const char *space; // the innermost namespace; "" for the global one
    struct name *word; // the name's last; NULL for an operator

    // Indexes of tokens.
    size_t start;             // after any `template <...>`
    size_t name_at;           // the name, with its scopes
    size_t parameters;        // a function's opening bracket
    size_t body;              // the opening brace of a class, enum or function, or 0
    struct token_range value; // a variable's initialiser

    bool in_template; // it is one, or specialises one, or is inside one
    bool is_member;   // declared in a class, or with its scope
    bool in_class_body;
    bool is_defined; // by a body, or as default, deleted or pure
    bool is_private, is_virtual, is_const, is_inline, is_extern;
    bool is_local; // static, inline, thread-local or a friend: its address names no export
};

struct outline {
    struct arena arena;
    VEC(struct entity) entities; // those of the public files
};

// Also gives the functions and extern variables of namespaces their meaning.
void outline_read(struct outline *outline, const token_list *tokens);
void outline_deinit(struct outline *outline);

// Whether `class`, `struct` or `union` is at `key` and a definition follows. Returns the index of
// its brace, or 0. `name` gets that of the last word of its name, or 0.
size_t find_class_body(const token_list *tokens, size_t key, size_t *name);
