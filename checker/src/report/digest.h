// A result as people read it: each finding and note once, with the targets that have it, and like
// findings in families. The text, Markdown and HTML reports are three views of it.
#pragma once

#include "policy/result.h"

// In the order of the report.
enum rank { RANK_FAILS, RANK_BREAK, RANK_CAUTION, RANK_WAIVED, RANK_COMPATIBLE };

struct entry {
    const struct finding *finding;
    const struct section *section; // the first that has it
    enum rank rank;
    const char *where; // such as "all 12 targets, against stock-4.1.4"; NULL with one section
    bool waivable;     // it fails where a waiver, not `accept`, is the way out
    size_t order;
};

// One entry, or a family of them that differ in little but their subjects.
struct group {
    const struct entry *items;
    size_t count;
};

struct note {
    const char *text;
    const char *where;   // NULL if it holds for the whole result
    bool is_of_promises; // and of no other section
};

typedef VEC(struct note) note_list;

struct digest {
    struct arena arena;
    const struct result *result;
    bool verbose; // notes name all of their targets
    enum status status;
    const char *verdict;  // "PASS", "FAIL" and so on
    const char *summary;  // "2 breaks, 1 caution"
    const char *scope;    // "old.so -> new.so" or "12 targets"; may be NULL
    const char *coverage; // a sentence on how many public symbols were checked, and how
    size_t checked_by_type, checked_by_name, not_checked;
    size_t typed_by_language[LANGUAGE_OTHER + 1];

    VEC(struct entry) entries; // worst first
    VEC(struct group) groups;
    note_list unchecked, limits, notes, advice;
    struct name_map targets;

    // The pads as a matrix: see digest_pad.
    struct name_map pad_targets, pad_names;
    struct map pad_cells;
};

void digest_init(struct digest *digest, const struct result *result, bool verbose);
void digest_deinit(struct digest *digest);

// For digest_init: fills the verdict, summary, scope and coverage.
void digest_sum_up(struct digest *digest);
// "12 targets", or "12 libraries".
const char *count_targets(struct digest *digest, size_t count);

// NULL if the target has no such pad.
const struct pad_usage *digest_pad(const struct digest *digest, size_t target, size_t pad);

static inline int64_t pad_headroom(const struct pad_usage *pad)
{
    return (int64_t)(pad->limit - pad->used);
}

// Less than a tenth of it is left.
static inline bool pad_is_tight(const struct pad_usage *pad)
{
    return pad_headroom(pad) < (int64_t)(pad->limit / 10);
}

struct fact {
    const char *label, *text;
};

// A group in words.
struct account {
    const char *label, *rule, *title;
    const char *sentence; // the change, and what follows from it
    struct {
        struct fact items[12];
        size_t count;
    } facts;
};

struct account describe_group(struct arena *arena, const struct group *group);
// Whether all of its findings have the same old and new values.
bool group_has_one_change(const struct group *group);
// Appends the group's subjects, demangled.
void group_subjects(struct arena *arena, const struct group *group, string_list *names);
// The lines of config that waive the group, or NULL if a waiver is not the way out.
const char *group_waiver(struct arena *arena, const struct group *group);
// One finding in lines of plain text, without its title. They are printable.
const char *finding_paragraph(struct arena *arena, const struct section *section,
                              const struct finding *finding);
