#include "baseline/baseline.h"
#include "cli/input.h"
#include "cli/output.h"
#include "input/moved.h"
#include "policy/config.h"

static bool run_dump(const struct options *options, enum status *status, struct error *error)
{
    *status = STATUS_PASS;
    struct input input =
        input_from_options(options, options->operands.count ? options->operands.items[0] : NULL);
    if (!input.path && !input.headers.count && !input.layout_headers.count)
        return FAIL(error, "nothing to dump: name a library, or a header with --header");
    if (!output_validate(options, error))
        return false;
    CLEANUP(config_deinit) struct config config = {0};
    const char *config_path = option_value(options, OPTION_CONFIG);
    if (config_path && !config_read(config_path, &config, error))
        return false;
    input.patterns = &config.patterns;
    input.tracked = &config.tracked;

    CLEANUP(release_input_deinit) struct release_input packages = {0};
    CLEANUP(model_deinit) struct model model = {0};
    if (!input_choose_library(&input, options, NULL, &packages, error) ||
        !input_load(&input, &model, error) || !input_require_types(&input, &model, error) ||
        !record_moved_symbols(&input, &packages.release.library_paths, &model, error))
        return false;
    AUTO_VEC text_buffer text = {0};
    baseline_write(&model, &text);
    return output_text(options, &text, error);
}

const struct command dump_command = {
    .name = "dump",
    .operands = "[LIB]",
    .summary = "write the ABI of a library and its headers as a baseline",
    .description =
        "Writes the ABI of a library, its headers or both as sorted text. Without headers, every\n"
        "export is public. Headers are compiled with $CC and $CFLAGS. LIB may be a static "
        "archive,\n"
        "a package or a folder of packages.",
    .example = "abigate dump build/libx.so --header include/x.h -o x.abi",
    .options = TAKES(CONFIG) | TAKES(HEADER) | TAKES(LANGUAGE) | TAKES(LAYOUT_HEADER) |
               TAKES(INCLUDE) | TAKES(DEFINE) | TAKES(DEBUG_DIR) | TAKES(SYMBOLS_ONLY) |
               TAKES(ONLY) | TAKES(OUTPUT) | TAKES(JOBS),
    .max_operands = 1,
    .run = run_dump,
};
