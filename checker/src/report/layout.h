// Struct layouts, as people and programs read them.
#pragma once

#include "report/escape.h"
#include "report/geometry.h"

// The committed layouts/NAME.txt. It depends on the layouts part and the pads alone.
void render_layout_file(const char *target, const struct model *model, const struct pad_usage *pads,
                        size_t pad_count, text_buffer *out);

struct shown_record {
    const char *name; // the tag or typedef that it was asked for by
    const struct type_table *table;
    type_id id;
    struct padding padding;         // its limit is 0 if the record has no pad
    size_t definition, definitions; // which of how many with this name, from 1
};

typedef VEC(struct shown_record) record_list;

// Either side may be absent, with NO_TYPE as its id.
struct record_pair {
    struct shown_record older, newer;
};

typedef VEC(struct record_pair) pair_list;

struct layout_style {
    struct report_style text;
    bool expand, json;
};

void render_layouts(const record_list *records, const struct layout_style *style, text_buffer *out);
// One line a record, the largest first.
void render_sizes(const record_list *records, const struct layout_style *style, text_buffer *out);

struct layout_comparison {
    const char *old_name, *new_name;
    pair_list pairs;
    bool by_request; // the user named the types, so those that are the same are listed too
};

void render_layout_diff(const struct layout_comparison *comparison,
                        const struct layout_style *style, text_buffer *out);

// For the renderers above. append_json_types frees the array.
void append_json_types(text_buffer *out, json_t *types);
json_t *record_to_json(const struct shown_record *record, enum opening opening);
