#include "cli/gating.h"

static bool run(const struct options *options, enum status *status, struct error *error)
{
    return gating_command(options, false, status, error);
}

const struct command check_command = {
    .name = "check",
    .operands = "",
    .summary = "gate a project: pad budgets, promises, drift and waivers",
    .description =
        "Checks each target of the config (" DEFAULT_CONFIG ", unless -c names another). It fails\n"
        "if a struct outgrows its pad, a promised release would break, the public ABI or a\n"
        "tracked layout differs from its baseline, or a waiver is expired or stale.",
    .example = "abigate check --against origin/main --report markdown:abi.md",
    .options = TAKES_GATE_OPTIONS | TAKES(NO_DRIFT),
    .run = run,
};
