#include "compare/rules.h"

#include <string.h>

const struct rule rules[RULE_COUNT] = {
#define RULE(constant, id, verdict, why, example, fix) {id, VERDICT_##verdict, why, example, fix},
#include "compare/rules.def"
#undef RULE
};

bool rule_is_among(enum rule_id rule, const enum rule_id *list)
{
    while (*list != RULE_COUNT && *list != rule)
        list++;
    return *list == rule;
}

bool rule_find(const char *id, enum rule_id *found)
{
    for (*found = 0; *found < RULE_COUNT; ++*found)
        if (strcmp(rules[*found].id, id) == 0)
            return true;
    return false;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"compatible", "caution", "break"};
    return names[verdict];
}
