// Matches findings with the config's waivers.
#pragma once

#include "policy/config.h"

// Marks the findings whose every subject a current waiver covers, with the same rule and values.
void waivers_apply(struct config *config, struct comparison *comparison);

// Appends the section that waives this finding and no other, once its empty reason is filled in.
// It is printable ASCII, so it must not be escaped again for a terminal. It may be indented.
void waiver_template(const struct finding *finding, text_buffer *out);

// Whether the waiver is for this change, expired or not.
bool waiver_covers(const struct waiver *waiver, const struct finding *finding, const char *subject);
// A waiver holds to the end of its last day, in UTC.
bool waiver_expired(const struct waiver *waiver);
// Its subjects, separated by commas.
const char *waiver_subjects(struct arena *arena, const struct waiver *waiver);
