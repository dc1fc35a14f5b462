// Every kind of finding. `explain`, the docs and SARIF all read this one table.
#pragma once

#include <stdbool.h>

enum verdict { VERDICT_COMPATIBLE, VERDICT_CAUTION, VERDICT_BREAK };

enum rule_id {
#define RULE(constant, ...) RULE_##constant,
#include "compare/rules.def"
#undef RULE
    RULE_COUNT
};

struct rule {
    const char *id;
    enum verdict verdict;
    const char *why, *example, *fix;
};

extern const struct rule rules[RULE_COUNT];

// Whether the rule is one of a list that ends with RULE_COUNT.
bool rule_is_among(enum rule_id rule, const enum rule_id *list);
bool rule_find(const char *id, enum rule_id *found);
// "compatible", "caution" or "break".
const char *verdict_name(enum verdict verdict);
