#include <stdio.h>

#include "cli/output.h"
#include "policy/abignore.h"

static bool run(const struct options *options, enum status *status, struct error *error)
{
    *status = STATUS_PASS;
    struct imported imported = {0};
    bool written = output_validate(options, error) &&
                   abignore_import(options->operands.items[0], &imported, error) &&
                   output_text(options, &imported.config, error);
    free(imported.config.items);
    if (written && imported.left_out)
        fprintf(
            stderr,
            "abigate: %zu of %zu suppressions could not be carried over; comments in the output "
            "say why\n",
            imported.left_out, imported.left_out + imported.carried);
    return written;
}

const struct command import_command = {
    .name = "import",
    .operands = "ABIGNORE",
    .summary = "turn a libabigail suppression file into lines for the config",
    .description =
        "Prints a [public] section that excuses what the suppression file does. Each suppression\n"
        "that cannot be carried over is kept as a comment, with the reason.",
    .example = "abigate import libx.abignore >>abigate.ini",
    .options = TAKES(OUTPUT),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
