// What the parts of the gate share during one run.
#pragma once

#include "policy/files.h"
#include "policy/gate.h"

struct target {
    const char *name;
    const struct target_config *config;    // NULL for a dump in the measured folder
    const struct model *model;             // NULL if it could not be measured
    const struct model *baseline;          // NULL if there is none
    const char *layout_path, *layout_text; // NULL if it has no layout file
};

// A config and its baselines, on disk or in a commit.
struct snapshot {
    const struct commit *commit; // NULL for the disk
    const struct config *config;
    const char *folder;
    string_list names; // sorted
};

struct loaded_file {
    char *text;    // NULL if the same text was loaded before
    uint64_t hash; // of the text
    const struct model *model;
};

struct gate {
    struct config *config;
    const struct gate_request *request;
    struct result *result;
    struct arena *arena; // the result's

    struct snapshot own, base;  // `base.commit` is NULL without --against
    VEC(struct target) targets; // those that this run checks
    string_list known_targets;  // those too that --only leaves out, or that have just a baseline

    struct name_map file_numbers; // by label, from 1
    VEC(struct loaded_file) files;
    bool input_failed;
    struct error first_error;
};

void gate_deinit(struct gate *gate);

bool list_has(const string_list *list, const char *text);
bool is_promised_baseline(const struct config *config, const char *name);
bool gate_wants_promise(const struct gate *gate, const struct promise *promise);
// Whether the run is about other baselines or comparisons than the config was written for.
bool gate_is_foreign(const struct gate *gate);

struct section *gate_add_section(struct gate *gate, enum section_kind kind, const char *target);
void gate_unchecked(struct gate *gate, const char *target, const char *format, ...) PRINTF_LIKE(3);
void gate_input_failed(struct gate *gate, struct section *section, const struct error *error);

struct compare_options gate_options(const struct gate *gate, const struct config *config,
                                    const struct target *target, const struct section *section);
// Compares for the section's purpose, with the patterns of `config`.
void gate_compare(const struct gate *gate, const struct config *config, const struct target *target,
                  const struct model *older, struct section *section);
// Applies the waivers, and fails the breaks that remain.
void gate_judge(struct gate *gate, struct section *section);
