// Wires the gate to the stages that measure and report, for `check`, `accept` and `init`.
#pragma once

#include "cli/output.h"
#include "policy/gate.h"

#define TAKES_GATE_OPTIONS                                                                         \
    (TAKES(CONFIG) | TAKES(MEASURED) | TAKES(BASELINES) | TAKES(LAYOUTS) | TAKES(ONLY) |           \
     TAKES(PROMISE) | TAKES(NO_PROMISES) | TAKES(AGAINST) | TAKES(SYMBOLS_ONLY) | TAKES(JOBS) |    \
     TAKES_REPORTS)

// -c, or else the default.
const char *gating_config_path(const struct options *options);

// The configs must outlive the result. It starts zeroed.
struct gating {
    struct config config, base_config;
    struct result result;
    const char *config_text; // for `init`: the config, which is written along with the baselines
};

void gating_deinit(struct gating *gating);
// As gate_run, with the config already read.
bool gating_run(struct gating *gating, const struct options *options, bool accepting,
                struct error *error);

// The whole of `check` or `accept`.
bool gating_command(const struct options *options, bool accepting, enum status *status,
                    struct error *error);
