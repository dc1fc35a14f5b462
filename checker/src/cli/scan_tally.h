// Gathers what many programs have in common, so that each cause is reported once.
#pragma once

#include "policy/result.h"

typedef VEC(uint32_t) number_list;

// A text that holds for some programs.
struct shared_note {
    const char *text;
    number_list programs;
};

struct shared_notes {
    struct name_map numbers;
    VEC(struct shared_note) list;
};

struct cause {
    struct finding finding;
    number_list programs;
    struct name_map libraries; // through which it reaches them
};

// Follows setting `result`. All other members start as zero.
struct tally {
    struct result *result;
    struct name_map cause_numbers;
    VEC(struct cause) causes;
    struct shared_notes unchecked, limits;
    string_list particulars; // why the current program is unchecked
    struct comparison counts;
};

// The same for findings that are one cause.
const char *cause_key(struct arena *arena, const struct finding *finding);

void tally_deinit(struct tally *tally);

// The next calls are about this program. The path must belong to the result.
void tally_begin(struct tally *tally, const char *path);
// `kind` is what it shares with others; `text` says more, or is NULL. Both are copied.
void tally_unchecked(struct tally *tally, const char *kind, const char *text);
// Says why a file that is neither dynamic nor static could not be checked.
void tally_unreadable(struct tally *tally, bool is_damaged, const char *problem);
// A finding's strings must outlive the result, but for its subjects, values, detail and path.
void tally_comparison(struct tally *tally, struct comparison *comparison);

// Moves the causes into the comparison, the most widespread of the worst first.
void tally_report_causes(struct tally *tally, struct comparison *comparison);
// Follows the policy's verdict on the findings that have `programs`. Gives each program its
// findings and status, and adds the notes on the programs that do not fail to `comparison`.
void tally_finish(struct tally *tally, struct comparison *comparison);
