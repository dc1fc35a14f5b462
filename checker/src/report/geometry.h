// Where a struct's or union's bytes go: members, holes, and the room that a pad leaves.
#pragma once

#include "model/model.h"

enum { CACHE_LINE_BYTES = 64 };

enum row_kind { ROW_MEMBER, ROW_HOLE, ROW_TAIL_PADDING };

struct row {
    enum row_kind kind;
    unsigned depth; // 0 for the record's own members
    bool opened;    // its members follow it
    const struct member *member;
    const char *path;          // as offsetof takes it; NULL for a gap or an anonymous member
    const char *virtual_bases; // of a tail that holds them, at places that DWARF does not give
    uint64_t bit_offset, bits; // from the start of the outermost record
};

struct geometry {
    struct arena arena;
    const struct type_table *table;
    const struct type *type;
    VEC(struct row) rows;
    bool cut_short; // nested members were left out, past a limit

    // Among the record's own members.
    size_t holes;
    uint64_t hole_bits, tail_bits;
};

enum opening { OPEN_NOTHING, OPEN_ANONYMOUS, OPEN_EVERYTHING };

void geometry_init(struct geometry *geometry, const struct type_table *table, type_id record,
                   enum opening opening);
void geometry_deinit(struct geometry *geometry);

// "struct s", or the typedef or owner of a record without a tag.
const char *record_title(struct arena *arena, const struct type *record);
// "unsigned int flag : 3", under the name `name`.
const char *spell_member(struct arena *arena, const struct type_table *table,
                         const struct member *member, const char *name);
// "16", or "16:3" for the fourth bit of byte 16.
const char *spell_offset(struct arena *arena, const struct row *row);
// "8", or "3 bits".
const char *spell_size(struct arena *arena, const struct row *row);

// A record with a fixed number of bytes to grow into.
struct padding {
    type_id content; // the record whose members use the bytes
    type_id wrapper; // the record that holds it and its spare bytes, or NO_TYPE
    uint64_t used, limit;
};

// Finds, for the padded records of a table and for those that they wrap, the tightest pad.
struct pad_index {
    VEC(struct padding) paddings;
    struct map by_record;
};

void pad_index_init(struct pad_index *index, const struct type_table *table);
void pad_index_deinit(struct pad_index *index);
const struct padding *pad_index_find(const struct pad_index *index, type_id record);

// Whether it is a last member such as `char padding[160]`.
bool is_spare_array(const struct type_table *table, const struct type *record,
                    const struct member *member);

typedef VEC(const struct member *) member_list;

// The size of the struct with its members in `order`. Leaves `order` empty unless that is smaller.
uint64_t suggest_order(const struct type_table *table, const struct type *record,
                       member_list *order);
