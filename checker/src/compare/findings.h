// What a comparison found, as data.
#pragma once

#include "compare/rules.h"
#include "model/model.h"

// One root cause. Strings belong to the comparison's arena or to a model.
struct finding {
    enum rule_id rule;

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
    size_t affected;    // public symbols that reach it
    bool affected_is_lower_bound;

    // The name to look up in the new build's debug information, and what was found there.
    const char *source_name;
    const char *source_file;
    unsigned source_line;

    // Set by the policy.
    bool fails;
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
    size_t checked_by_type, checked_by_name; // public symbols
};

void comparison_deinit(struct comparison *comparison);

// Borrows the strings. The pointer holds until the next finding is added.
struct finding *finding_add(struct comparison *comparison, enum rule_id rule, const char *subject,
                            const char *old_value, const char *new_value);

// Worst first, then by rule and subject. Of equal findings, the one that affects most is kept.
void comparison_sort(struct comparison *comparison);

static inline enum verdict finding_verdict(const struct finding *finding)
{
    return rules[finding->rule].verdict;
}
