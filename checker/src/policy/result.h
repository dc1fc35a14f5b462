// The outcome of one command: all that a report shows.
#pragma once

#include "compare/findings.h"

enum section_kind {
    SECTION_DIFF,    // two inputs, or two libraries of two folders
    SECTION_PROGRAM, // a program against libraries
    SECTION_PADS,    // a target against its budgets
    SECTION_DRIFT,   // a target against its own baseline
    SECTION_PROMISE, // a target against a release that it must stay compatible with
    SECTION_WAIVERS, // expired and stale waivers
    SECTION_CONFIG,  // entries that match nothing, or that a branch removes
};

// What the soname did about a library's breaks.
enum soname_bump { BUMP_NOT_AT_ISSUE, BUMP_MISSING, BUMP_CORRECT, BUMP_NEEDLESS };

struct section {
    enum section_kind kind;
    const char *target;              // the target's name or library's soname, or NULL
    const char *old_name, *new_name; // the two sides as the user knows them, or NULL
    const char *new_library;         // an ELF file in which to look up source lines, or NULL
    const char *advice;              // the next step, or the soname that is called for, or NULL
    const struct model *old_model, *new_model; // that were compared, or NULL
    enum soname_bump bump;
    string_list notes; // on entries of the config that had no effect
    struct comparison comparison;
};

struct pad_usage {
    const char *target, *pad;
    const char *type_name;
    uint64_t used, limit; // bytes
    const struct type_table *table;
    type_id type;
};

struct added_waiver {
    const char *name, *rule, *subject, *reason;
};

// A file that `scan` or --used-by looked at. Its lists belong to the result's arena.
struct scanned_program {
    const char *path;
    enum status status;
    struct {
        const struct finding **items;
        size_t count;
    } findings;
    struct {
        const char **items;
        size_t count;
    } unchecked;
};

struct result {
    struct arena arena;
    const char *command;             // "diff", "check", "accept" or "app"
    const char *old_name, *new_name; // the two releases of a diff of folders or packages, or NULL
    VEC(struct section *) sections;
    VEC(struct pad_usage) pads;
    VEC(struct added_waiver) added_waivers; // by the branch, under --against
    string_list written;                    // the files that `accept` or `init` changed
    VEC(struct model *) models;             // that sections and pads point into
    VEC(struct scanned_program) programs;
    bool lists_programs;
};

// A zeroed result is empty.
void result_deinit(struct result *result);
// Both are zeroed, belong to the result, and never move.
struct section *result_add_section(struct result *result, enum section_kind kind);
struct model *result_add_model(struct result *result);

// Marks as failing the findings that are not waived and are at least as bad as `threshold`.
void fail_findings(struct comparison *comparison, enum verdict threshold);

// Whether no old program meets the finding, since the library has a new soname.
bool bump_covers(const struct section *section, const struct finding *finding);

// Whether a waiver would help a finding. Drift that is no break needs `accept` instead, and a
// waived break goes on failing as drift until it is accepted.
bool finding_needs_waiver(const struct section *section, const struct finding *finding);

// A failing finding outranks what could not be checked.
enum status section_status(const struct section *section);
enum status result_status(const struct result *result);
