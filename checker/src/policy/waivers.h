// Matches findings with the config's waivers, in time that is linear in both.
#pragma once

#include "policy/config.h"
#include "policy/result.h"

// Marks the findings whose every subject a current waiver covers, with the same rule and values.
void waivers_apply(struct config *config, struct comparison *comparison);

struct waiver_match {
    struct waiver *waiver;
    size_t subject; // which of its subjects matched
};

typedef VEC(struct waiver_match) waiver_matches;

// Replaces `matches` with the waivers for a subject, expired or not, in no order. With `change`,
// only those that have its rule and values.
void waivers_find(struct config *config, const struct finding *change, const char *subject,
                  waiver_matches *matches);
void waiver_use(const struct waiver_match *match);

// The first release asked for a waiver when the copy of an inline function or instance went. That
// is no finding any more, and this keeps such a waiver from going stale.
void waivers_use_for_copies(struct config *config, const struct model *older,
                            const struct model *newer);

// Gives a `near_miss` to each unused waiver whose subject has a finding that still needs a waiver.
void waivers_find_near_misses(struct config *config, const struct result *result);
// Adds a note on each waiver that still has one.
void waivers_note_near_misses(const struct config *config, struct section *section);

// Appends the section that waives this finding and no other, once its empty reason is filled in.
// It is printable ASCII, so it must not be escaped again for a terminal. It may be indented.
void waiver_template(const struct finding *finding, text_buffer *out);
// The same, with symbols left mangled.
void waiver_template_mangled(const struct finding *finding, text_buffer *out);

// A waiver holds to the end of its last day, in UTC.
bool waiver_expired(const struct waiver *waiver);
// Its subjects, separated by commas.
const char *waiver_subjects(struct arena *arena, const struct waiver *waiver);
