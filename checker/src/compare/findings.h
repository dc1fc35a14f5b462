// What a comparison found, as data.
#pragma once

#include "compare/rules.h"
#include "model/model.h"

// What a finding is about: a whole, or one member, parameter or result of it.
struct subject {
    const char *owner;     // a symbol, constant or type ("struct s")
    const char *type_name; // the tag or typedef that the owner is, or NULL
    const char *member;
    size_t parameter; // from 1
    bool is_result;
};

// One root cause. Strings belong to the comparison's arena or to a model.
struct finding {
    enum rule_id rule;
    struct subject about; // of which the first of `subjects` is the spelling

    // A symbol, constant, type ("struct s") or member ("struct s.a"). There are several when one
    // cause changes several objects; `shared_type` is then their type.
    struct {
        const char **items;
        size_t count;
    } subjects;
    const char *shared_type;

    // Together they describe the whole change, so that a waiver for it fits no other. Never NULL;
    // ABSENT where there is no such thing.
    const char *old_value, *new_value;
    const char *unit; // such as "bytes", or NULL

    const char *detail; // a sentence on what follows from it here, or NULL
    const char *cause;  // such as "member padding, char[40] -> char[552]", or NULL
    const char *path;   // such as "f -> parameter 1 -> struct s", or NULL
    const char *origin; // the symbol that the path starts at, or NULL
    size_t affected;    // public symbols that reach it
    bool affected_is_lower_bound;
    struct {
        const char **items;
        size_t count;
    } reached_by; // their names, for a type or a lost library; fewer than `affected` past a limit

    // The name to look up in the new build's debug information, and what was found there.
    const char *source_name;
    const char *source_file;
    unsigned source_line;

    struct {
        const char **items;
        size_t count;
    } programs; // that it reaches, sorted; for `scan` and --used-by

    // Set by the policy.
    bool fails;
    const char *suggestion; // the config line that would settle it, and when it is right; or NULL
    const char *waiver_name, *waiver_reason; // NULL unless it is waived
};

#define ABSENT "none"

// A struct or union that differs, for byte maps. The tables belong to the models.
struct changed_record {
    const char *name;
    const struct type_table *old_table, *new_table;
    type_id old_type, new_type;
};

struct comparison {
    struct arena arena;
    VEC(struct finding) findings; // worst first, once sorted
    VEC(struct changed_record) changed_records;
    string_list unchecked; // what could not be checked, and what to do: exit status 2
    string_list limits;    // what was left out without harm to the verdict, such as absent parts
    size_t checked_by_type, checked_by_name, not_checked; // public symbols
    size_t typed_by_language[LANGUAGE_OTHER + 1]; // checked_by_type, by the old symbol's language
};

void comparison_deinit(struct comparison *comparison);

// Borrows the strings. The pointer holds until the next finding is added.
struct finding *finding_add(struct comparison *comparison, enum rule_id rule, const char *subject,
                            const char *old_value, const char *new_value);

struct finding *finding_add_about(struct comparison *comparison, enum rule_id rule,
                                  struct subject about, const char *old_value,
                                  const char *new_value);

void finding_add_subject(struct arena *arena, struct finding *finding, const char *subject);

// Waivers hold what these three give, so it must never change.
// "parameter 1", "result", a member's name, or NULL for the whole.
const char *spell_step(struct arena *arena, const struct subject *subject);
// "struct s.a" or "f parameter 1".
const char *spell_subject(struct arena *arena, const struct subject *subject);
// A list that is long is cut short, with a hash of the whole, so that a waiver still fits only it.
const char *summarise_list(struct arena *arena, const string_list *items);

// Worst first, then by rule and subject. Of equal findings, the one that affects most is kept.
void comparison_sort(struct comparison *comparison);

static inline enum verdict finding_verdict(const struct finding *finding)
{
    return rules[finding->rule].verdict;
}
