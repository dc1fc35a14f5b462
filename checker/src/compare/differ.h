// Walks the types of two parts in step.
//
// An old type and the new one in its place form a pair. Each pair is compared once, from a queue,
// so a cycle or a long chain costs no stack, and a change is reported where it was made.
#pragma once

#include "compare/findings.h"
#include "compare/patterns.h"

// Pairs are numbered from 1.
struct pair {
    type_id old_type, new_type;
    const char *subject;     // such as "struct s", or a symbol's name
    const char *source_name; // of the nearest thing that has one
    const char *step;        // how the parent leads here, such as "parameter 1"
    uint32_t parent, root, depth;
    uint32_t first_referrer;
    bool is_start; // a symbol or declared type, which its adder compares
    bool is_symbol;
    bool under_declaration; // reached from something that the headers declare
    bool passed_by_value;
    bool leaves_fortran; // a symbol that was written in it, and now is not
};

struct referrer {
    uint32_t pair, next;
};

struct placed_finding {
    size_t finding;
    uint32_t pair;
};

// Every enumerator and constant of one side, since a name can move between them.
struct value_index {
    bool built;
    struct name_map by_name; // 1 + an index into `values`
    VEC(struct constant) values;
};

struct side {
    const struct part *part;
    const struct type_table *table;
    const struct part *headers, *exports; // NULL if there are none
    struct value_index values;
};

struct differ {
    struct side older, newer;
    const struct architecture *architecture;
    const struct public_patterns *patterns;
    struct comparison *out;
    struct arena *arena;
    bool stop_at_pointers;
    struct name_map
        *resized_types; // whose new size an object's finding already reports; may be NULL

    VEC(struct pair) pairs;
    size_t compared_count;
    struct map pair_by_types;
    VEC(struct referrer) referrers;
    VEC(struct placed_finding) placed;
    struct map passing_compared;   // see compare_passing
    struct map held_by_value;      // the old types that cannot grow unseen; built on first use
    struct map only_holders;       // by old type: the one type that refers to it; likewise
    struct name_map class_facts;   // of the old side; likewise
    string_list undefined_classes; // that both sides only declare
    bool *old_is_paired, *new_is_paired; // by id
};

void differ_init(struct differ *differ, const struct part *older, const struct part *newer,
                 const struct public_patterns *patterns, struct comparison *out);
void differ_use_models(struct differ *differ, const struct model *older, const struct model *newer,
                       struct name_map *resized_types);
// Once no pair is queued, gives the findings their paths and counts.
void differ_finish(struct differ *differ);

// Where a type is used: in a pair, and there as a member, a parameter or the whole.
struct site {
    uint32_t pair;
    const char *member;
    size_t parameter; // from 1
    bool is_result;
};

// Format 1 has C++ only as far as it looks like C.
static inline bool lacks_cxx(const struct differ *differ)
{
    return differ->newer.part->measured & ~differ->older.part->measured & MEASURED_CXX;
}

static inline struct pair *pair_at(const struct differ *differ, uint32_t number)
{
    return &differ->pairs.items[number - 1];
}

// Whether the old tag still names a type, so that another in its place is no new name for it.
bool tag_survives(const struct differ *differ, const struct type *older);

uint32_t add_start(struct differ *differ, const char *subject, const char *source_name,
                   bool is_symbol);

// Queues the pair unless it is known. With `shared` false it is never known, as for a function
// type that is spelled out where it is used.
uint32_t add_pair(struct differ *differ, struct site site, type_id older, type_id newer,
                  bool shared);

const char *site_subject(struct differ *differ, struct site site);
struct finding *report_at(struct differ *differ, struct site site, enum rule_id rule,
                          const char *old_value, const char *new_value);
// For what has a name of its own within the pair, as a method or a constant has.
struct finding *report_named(struct differ *differ, uint32_t pair, enum rule_id rule,
                             const char *name, const char *old_value, const char *new_value);
