// Types as a graph with integer ids.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/error.h"
#include "util/map.h"
#include "util/text.h"

typedef uint32_t type_id;
typedef VEC(type_id) type_list;

// Every table starts with these two.
enum { NO_TYPE = 0, VOID_TYPE = 1 };

enum type_kind {
    TYPE_NONE,
    TYPE_VOID,
    TYPE_BASE,
    TYPE_POINTER,
    TYPE_QUALIFIED,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_TYPEDEF,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_ENUM,
    TYPE_MEMBER_POINTER,
};

enum { TYPE_KIND_COUNT = TYPE_MEMBER_POINTER + 1 };

struct kind_traits {
    const char *keyword;
    bool is_tag;       // can be declared without being defined, and so be part of a cycle
    bool is_record;    // lays its members out
    bool is_alias;     // another name for its target
    bool holds_target; // by value
    bool has_target;
    uint8_t name_space; // types share a name only within one, as in C
};

extern const struct kind_traits kind_traits[TYPE_KIND_COUNT];

enum { FORTRAN_RANK_LIMIT = 15 };

enum encoding {
    ENCODING_NONE,
    ENCODING_SIGNED,
    ENCODING_UNSIGNED,
    ENCODING_BOOLEAN,
    ENCODING_FLOAT,
    ENCODING_COMPLEX,
    ENCODING_DECIMAL,
    ENCODING_OTHER, // a type that C does not have; known by name and size alone
};

enum type_flag {
    FLAG_CONST = 1 << 0,
    FLAG_VOLATILE = 1 << 1,
    FLAG_ATOMIC = 1 << 2,
    FLAG_VECTOR = 1 << 3,     // an array that is a SIMD vector
    FLAG_UNBOUNDED = 1 << 4,  // an array without a length
    FLAG_VARIADIC = 1 << 5,   // a function that ends in ...
    FLAG_INCOMPLETE = 1 << 6, // a tag that is only declared
    FLAG_ANONYMOUS = 1 << 7,  // has no tag; part_finish names it after its owner, as "owner.member"
    FLAG_EXACT_ALIGNMENT = 1 << 8, // declared_alignment is the compiler's own _Alignof

    // Pointers.
    FLAG_REFERENCE = 1 << 9,
    FLAG_RVALUE = 1 << 10,
    // Functions.
    FLAG_METHOD = 1 << 11, // its first parameter is `this`
    // Arrays.
    FLAG_DESCRIPTOR = 1 << 12, // Fortran's; `length` is the rank, or unbounded for any rank
    FLAG_ALLOCATABLE = 1 << 23,
    FLAG_ARRAY_POINTER = 1 << 24,

    // Where a struct or union is defined.
    FLAG_SYSTEM = 1 << 13,    // in a system header
    FLAG_STANDARD = 1 << 14,  // and a C++ library's class there; part_finish drops its members
    FLAG_IN_SOURCE = 1 << 15, // a C++ class in a source file, which no program has seen

    // Records with an unnamed bit-field, in the first or second eight bytes, that changes how they
    // are passed.
    FLAG_UNNAMED_BITS_LOW = 1 << 29,
    FLAG_UNNAMED_BITS_HIGH = 1 << 30,

    // C++ classes.
    FLAG_CLASS = 1 << 16,        // says `class`, which only matters to its spelling
    FLAG_BY_REFERENCE = 1 << 17, // passed as the address of a copy; members pass this on
    FLAG_REUSES_TAIL = 1 << 18,  // not a POD, so derived classes use its tail padding; likewise
    FLAG_SEALED = 1 << 19,       // has only private constructors, or a private destructor
    FLAG_FINAL = 1 << 25,        // only headers say
    FLAG_ABSTRACT = 1 << 20,     // known to be; gcc does not say
    FLAG_DYNAMIC = 1 << 21,      // has a vtable; derived by part_finish
    FLAG_PARTLY_KNOWN = 1 << 22, // holds a class that is only declared; likewise
};

enum role {
    // In `members`.
    ROLE_FIELD,      // name (NULL if anonymous), type and place
    ROLE_BASE,       // type and place
    ROLE_VPTR,       // type and place
    ROLE_PARAMETER,  // type
    ROLE_ENUMERATOR, // name and value
    ROLE_CANDIDATE,  // type: one of several definitions that an incomplete tag may mean
    ROLE_OWNER,      // type: the class of a pointer to a member
    ROLE_DIMENSION,  // value, or `negative` for no bound; only while an array is being read
    ROLE_REFERENCE,  // type: a parameter that is passed by address; only while it is being read

    // Among the features of a class, which take no fixed place in it.
    ROLE_VIRTUAL_BASE, // type
    ROLE_VIRTUAL,      // signature as the name, type, and slot as the value unless `negative`
    ROLE_CONSTANT,     // name and value
    ROLE_ARGUMENT, // type: one of the library's, which a standard class or an undefined instance
                   // reaches; or an enum that is an argument of any other instance
};

struct member {
    const char *name;
    union {
        uint64_t bit_offset;
        uint64_t value; // two's complement if `negative`
    };
    type_id type;
    uint32_t declared_alignment;
    union {
        uint32_t bit_size;   // 0 unless it is a bit-field
        int32_t index_shift; // of a dimension
    };
    bool negative;
    bool is_private; // a base that is not public
    enum role role : 8;
};

struct member_range {
    struct member *items;
    uint32_t count;
};

struct type {
    enum type_kind kind : 8;
    enum encoding encoding : 8; // of a base type
    uint16_t total_qualifiers;  // those met on the way to `resolved`; derived by part_finish
    uint32_t flags;
    type_id target; // what is pointed at, qualified, named, repeated or returned
    const char *name;
    uint64_t size;   // in bytes; part_finish derives it for typedefs, qualifiers and arrays
    uint64_t length; // of an array
    struct member_range members;
    uint32_t feature_count;      // they follow the members
    uint32_t declared_alignment; // 0 unless the source asks for one
    uint32_t convention;         // a function's DW_CC_* code; 0 is the normal one
    int32_t index_shift;         // of a Fortran array: its lower bound less 1
    uint32_t variant;            // tells apart types of one name: 0, 1, 2...
    uint64_t hash;               // of the content, so the same in any table; set by types_add

    // Derived by part_finish.
    uint32_t alignment;
    uint64_t data_size;  // of a record as a base: no virtual bases, nor tail padding that is reused
    uint32_t slot_count; // in its vtable, as far as its bases are known
    type_id resolved;    // without typedefs and qualifiers
};

struct type_table {
    VEC(struct type) types;
    struct arena arena;
    struct name_map strings;
    struct map by_hash;
    bool borrows_names; // the names outlive the table, so it need not copy them
};

void types_init(struct type_table *table);
void types_deinit(struct type_table *table);

// The table's one copy of a string. NULL stays NULL.
const char *types_intern(struct type_table *table, const char *text);

// Copies the type in, unless an equal one is there. Qualifiers merge, and sink below arrays.
type_id types_add(struct type_table *table, const struct type *type);

// For types that can be part of a cycle: take an id first, and give it its content later.
type_id types_reserve(struct type_table *table);
void types_define(struct type_table *table, type_id id, const struct type *type);

// The pointer holds until the next type is added.
static inline const struct type *type_at(const struct type_table *table, type_id id)
{
    return &table->types.items[id];
}

static inline const struct type *type_resolved(const struct type_table *table, type_id id)
{
    return type_at(table, type_at(table, id)->resolved);
}

static inline bool is_record(const struct type *type)
{
    return kind_traits[type->kind].is_record;
}

static inline bool is_tagged(const struct type *type)
{
    return kind_traits[type->kind].is_tag;
}

static inline bool is_alias(const struct type *type)
{
    return kind_traits[type->kind].is_alias;
}

static inline bool is_plain_array(const struct type *type)
{
    return type->kind == TYPE_ARRAY && !(type->flags & (FLAG_VECTOR | FLAG_DESCRIPTOR));
}

static inline bool has_own_name(const struct type *type)
{
    return type->name && !(type->flags & FLAG_ANONYMOUS);
}

static inline struct member_range features_of(const struct type *type)
{
    return (struct member_range){type->feature_count ? type->members.items + type->members.count
                                                     : NULL,
                                 type->feature_count};
}

static inline struct member_range members_and_features(const struct type *type)
{
    return (struct member_range){type->members.items, type->members.count + type->feature_count};
}

static inline bool is_complete_record(const struct type *type)
{
    return is_record(type) && !(type->flags & FLAG_INCOMPLETE);
}

// The types that a type refers to, in order: the target, each member's, each feature's. Some
// are NO_TYPE.
static inline size_t edge_count(const struct type *type)
{
    return 1 + (size_t)type->members.count + type->feature_count;
}

static inline type_id edge_at(const struct type *type, size_t edge)
{
    return edge ? type->members.items[edge - 1].type : type->target;
}

static inline uint64_t member_bits(const struct type_table *table, const struct member *member)
{
    if (member->role == ROLE_BASE)
        return 8 * type_resolved(table, member->type)->data_size;
    return member->bit_size ? member->bit_size : 8 * type_at(table, member->type)->size;
}

// "struct", "union", "enum", "typedef" and so on.
static inline const char *kind_keyword(enum type_kind kind)
{
    return kind_traits[kind].keyword;
}

// These three need no part_finish.
type_id without_aliases(const struct type_table *table, type_id id);
// Without array bounds too.
type_id element_of(const struct type_table *table, type_id id);
// Without pointers too.
type_id innermost_type(const struct type_table *table, type_id id);
