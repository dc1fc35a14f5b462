// An ABI, as read from a library, its headers or a baseline. Immutable once its parts are finished.
#pragma once

#include "model/constant.h"
#include "model/names.h"

struct architecture {
    uint16_t machine; // EM_*
    uint8_t bits;     // 32 or 64
    bool big_endian;
    uint32_t abi_flags; // the bits of e_flags that choose a calling convention
};

enum symbol_kind { SYMBOL_FUNCTION, SYMBOL_IFUNC, SYMBOL_OBJECT, SYMBOL_TLS, SYMBOL_LABEL };

enum coverage {
    COVERAGE_LOST,      // it should have a type and has none, so it cannot be checked
    COVERAGE_NAME_ONLY, // there is nothing more to know, as of assembly
    COVERAGE_TYPED,
};

struct symbol {
    const char *name;
    const char *version;  // NULL if it has none
    bool old_version;     // name@version, which new programs cannot link to, not name@@version
    bool weak, protected; // binding and visibility
    bool read_only;       // an exported object that cannot be written to
    bool forced_public;   // public by the config, although no header declares it
    bool is_copy;         // of C++ that programs have too: an inline function, or an instance
    bool is_explicit;     // a copy that looks explicitly instantiated, so programs may lack theirs
    bool is_internal;     // C++ of a system header, or of a class that no header defines
    bool never_returns;   // a function that is declared so
    bool relocated;  // the library's own dynamic relocations name it; only while it is being read
    bool self_bound; // a writable object that the library reaches without the loader
    const char *storage;    // names a writable object that has several names; otherwise NULL
    const char *provider;   // the needed library that defines it, if this one does not
    enum language language; // of the unit that gave it its type
    enum symbol_kind kind;
    enum coverage coverage;
    type_id type;
    uint64_t size;               // of an exported object
    uint32_t declared_alignment; // of an exported object; 0 unless it asks for more than its type
    uint64_t address;            // only while a library is being read
};

// What the debug information cannot express. Unknown against known is no finding.
enum unknown {
    UNKNOWN_ATOMIC = 1 << 0,
    UNKNOWN_ALIGNMENT = 1 << 1,
    UNKNOWN_CONVENTION = 1 << 2,
    UNKNOWN_ABSTRACT = 1 << 3, // which C++ classes are
};

// What a producer looked at that the first release did not, so that "absent" can be told from "not
// looked at". What only one side measured is no finding.
enum capability {
    MEASURED_CXX = 1 << 0,     // C++ by type
    MEASURED_FORTRAN = 1 << 1, // Fortran by type
    MEASURED_MACROS = 1 << 2,  // constants that are no 64-bit integers, macros and inline functions
    MEASURED_BINDING = 1 << 3, // aliases among objects, and which the library binds to itself
    MEASURED_PASSING = 1 << 4, // what flags, attributes and unnamed bit-fields do to arguments
};

// Each part has its own types, so it can be measured, compared and accepted without the others.
//
//             symbols                 roots                        constants
//   headers   what they declare       the types that they declare  integer macros
//   layouts   -                       the tracked types            the pad macros
//   exports   the dynamic symbols     -                            -
struct part {
    bool present;
    bool is_format_1;           // read from a baseline that cannot say which types are a system's
    unsigned unknown, measured; // enum unknown, enum capability
    struct type_table table;
    VEC(struct symbol) symbols;     // by name, then version
    struct name_map symbol_numbers; // one more than a name's first index in `symbols`
    VEC(struct constant) constants; // by name
    type_list roots;                // in the order of `named`
    type_list named; // the reachable typedefs, tags and base types, by name, kind and variant

    // Exports only.
    const char *soname;
    string_list versions;      // sorted
    const char *first_version; // the one that references without a version prefer
    string_list hidden_state;  // sorted: the variables of templates that it keeps to itself
    const char *lost_cause;    // why symbols have COVERAGE_LOST, and what to do about it
    bool units_missing;        // so a type may be lost even where no symbol's is
};

enum part_kind { PART_HEADERS, PART_LAYOUTS, PART_EXPORTS, PART_COUNT };

struct model {
    struct architecture architecture;
    union {
        struct {
            struct part headers, layouts, exports;
        };
        struct part parts[PART_COUNT];
    };
};

// A zeroed model has no parts.
void model_deinit(struct model *model);

// Makes the part present and empty. Its strings belong in its table: see types_intern.
void part_init(struct part *part);
void part_deinit(struct part *part);

// Sorts, names anonymous types, numbers variants, and derives sizes and alignments. The result
// does not depend on type ids. Fails on a type that contains itself, or on input past a limit.
bool part_finish(struct part *part, const struct architecture *architecture, struct error *error);

// "headers", "layouts" or "exports".
const char *part_name(enum part_kind kind);
const char *symbol_kind_name(enum symbol_kind kind);

// The first symbol of that name; its other versions follow it. NULL if there is none.
const struct symbol *part_find_symbol(const struct part *part, const char *name);
const struct constant *part_find_constant(const struct part *part, const char *name);

struct type_range {
    const type_id *items;
    size_t count;
};

// The entries of `named` with that name, of any kind.
struct type_range part_find_types(const struct part *part, const char *name);

// The part's type of the same name and kind, a complete one if there is one. NO_TYPE if none.
type_id find_namesake(const struct part *part, const struct type *type);

// Appends each distinct complete struct or union that has the name as its tag or typedef. The
// name may start with a keyword such as "struct".
void part_find_records(const struct part *part, const char *name, type_list *records);

// Without headers every export is public, unless it is internal.
bool symbol_is_public(const struct model *model, const struct symbol *symbol);

static inline bool is_data(const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_OBJECT || symbol->kind == SYMBOL_TLS;
}

bool same_architecture(const struct architecture *a, const struct architecture *b);
// Such as "x86-64 64-bit little-endian".
const char *architecture_name(struct arena *arena, const struct architecture *architecture);
bool architecture_parse(const char *name, struct architecture *architecture);
