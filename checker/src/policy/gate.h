// Checks every target against its pad budgets, its own baseline and the promises.
#pragma once

#include "policy/config.h"
#include "policy/result.h"

struct gate_request {
    bool accepting; // drift is about to be recorded, so only breaks fail
    const char *measured, *baselines, *layouts; // override the config; may be NULL
    const string_list *only, *promises;         // globs; empty for all
    bool no_drift, no_promises, symbols_only;
    const char *against;     // a git ref, or NULL
    const char *config_text; // of a config to write along with the baselines, or NULL

    // These belong to other stages. `model` is zeroed.
    bool (*measure)(const void *context, const struct target_config *target, struct model *model,
                    struct error *error);
    // Adds to `model` the symbols of `older` that have moved to a library that it needs. `target`
    // is NULL for a dump, of which only the symbols' flags change.
    bool (*follow_moved)(const void *context, const struct target_config *target,
                         const struct model *older, struct model *model, struct error *error);
    void (*render_layouts)(const char *target, const struct model *model,
                           const struct pad_usage *pads, size_t pad_count, text_buffer *out);
    const void *context;
};

// Fills the result, which borrows from both configs. `base_config` is zeroed, and is filled under
// --against. When accepting, it writes the baselines if everything passes.
//
// An input that cannot be read leaves its target unchecked while the others go on. This then fails
// with the first such error, although the result has sections.
bool gate_run(struct config *config, struct config *base_config, const struct gate_request *request,
              struct result *result, struct error *error);
