#include "cli/gating.h"

static bool run(const struct options *options, enum status *status, struct error *error)
{
    return gating_command(options, true, status, error);
}

const struct command accept_command = {
    .name = "accept",
    .operands = "",
    .summary = "record an intended change in the baselines",
    .description =
        "Replaces the baselines and layout files with what it measures, and leaves alone the\n"
        "parts that it does not measure. If a break has no waiver, or anything cannot be\n"
        "checked, it writes nothing.",
    .example = "abigate accept && git add " DEFAULT_BASELINES,
    .options = TAKES_GATE_OPTIONS,
    .run = run,
};
