// C types as a graph with integer ids.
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
};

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
};

// A member, a parameter (type alone) or an enumerator (name and value). An incomplete tag that
// several units define differently lists those definitions as members (type alone).
struct member {
    const char *name; // NULL for an anonymous member
    union {
        uint64_t bit_offset;
        uint64_t value; // two's complement if `negative`
    };
    type_id type;
    uint32_t declared_alignment;
    uint32_t bit_size; // 0 unless it is a bit-field
    bool negative;
};

struct type {
    enum type_kind kind : 8;
    enum encoding encoding : 8; // of a base type
    unsigned flags : 16;
    type_id target; // what is pointed at, qualified, named, repeated or returned
    const char *name;
    uint64_t size;   // in bytes; part_finish derives it for typedefs, qualifiers and arrays
    uint64_t length; // of an array
    struct {
        struct member *items;
        uint32_t count;
    } members;
    uint32_t declared_alignment; // 0 unless the source asks for one
    uint32_t convention;         // a function's DW_CC_* code; 0 is the normal one
    uint32_t variant;            // tells apart types of one name: 0, 1, 2...
    uint64_t hash;               // of the content, so the same in any table; set by types_add

    // Derived by part_finish.
    uint32_t alignment;
    type_id resolved;          // without typedefs and qualifiers
    uint16_t total_qualifiers; // those met on the way to `resolved`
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
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline bool is_tagged(const struct type *type)
{
    return is_record(type) || type->kind == TYPE_ENUM;
}

static inline bool is_complete_record(const struct type *type)
{
    return is_record(type) && !(type->flags & FLAG_INCOMPLETE);
}

// The types that a type refers to, in order: the target, then each member's. Some are NO_TYPE.
static inline size_t edge_count(const struct type *type)
{
    return 1 + (size_t)type->members.count;
}

static inline type_id edge_at(const struct type *type, size_t edge)
{
    return edge ? type->members.items[edge - 1].type : type->target;
}

static inline uint64_t member_bits(const struct type_table *table, const struct member *member)
{
    return member->bit_size ? member->bit_size : 8 * type_at(table, member->type)->size;
}

// "struct", "union", "enum", "typedef" and so on.
const char *kind_keyword(enum type_kind kind);
