// Compares the type at one site, as far as the typedefs, tags and functions that it is made of.
#pragma once

#include "compare/differ.h"

// From harmless to worst.
enum change {
    CHANGE_NONE,
    CHANGE_SPELLING,
    CHANGE_SIGNEDNESS,
    CHANGE_BOOLEAN,
    CHANGE_POINTEE,
    CHANGE_ATOMICITY,
    CHANGE_REPRESENTATION,
};

enum usage {
    USE_BY_VALUE,  // so its members are public, whatever the headers hide
    USE_BY_NAME,   // a typedef's target or an exported object, which may be opaque
    USE_BIT_FIELD, // the width stands for the size
    USE_TRIAL,     // only asks; queues nothing
};

// Queues the pairs that it meets.
enum change match_types(struct differ *differ, struct site site, type_id older, type_id newer,
                        enum usage usage);

// Reports a change, if there is one, under `breaking_rule` or the milder rule that fits.
void report_change(struct differ *differ, struct site site, enum change change,
                   enum rule_id breaking_rule, type_id older, type_id newer);

void compare_typedefs(struct differ *differ, uint32_t number);
