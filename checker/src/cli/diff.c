#include "cli/folders.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/scan_users.h"
#include "input/moved.h"
#include "input/unresolved.h"
#include "policy/judge.h"

// The other side comes first, since its soname says which library of a package is meant.
static bool load_with_package(const struct options *options, struct input inputs[2],
                              struct model *models[2], struct release_input *packages,
                              struct error *error)
{
    size_t side = is_release(inputs[1].path);
    return input_load(&inputs[!side], models[!side], error) &&
           input_choose_library(&inputs[side], options, models[!side]->exports.soname, packages,
                                error) &&
           input_load(&inputs[side], models[side], error);
}

static bool diff_files(const struct options *options, const struct compare_options *how,
                       struct result *result, struct error *error)
{
    struct input inputs[2];
    struct model *models[2];
    for (size_t side = 0; side < 2; side++) {
        inputs[side] = input_from_options(options, options->operands.items[side]);
        inputs[side].patterns = how->patterns;
        models[side] = result_add_model(result);
    }
    bool is_library[2], any_is_packaged = false;
    for (size_t side = 0; side < 2; side++) {
        is_library[side] = is_binary(inputs[side].path) || is_release(inputs[side].path);
        any_is_packaged |= is_release(inputs[side].path);
    }
    // One header cannot speak for two builds: a change between them would go unseen.
    if (inputs[0].headers.count && is_library[0] == is_library[1])
        return FAIL(error, "--header describes one library, compared with a baseline; dump the old "
                           "build with its own headers first");
    inputs[is_library[0]].headers.count = 0;
    CLEANUP(release_input_deinit) struct release_input packages = {0};
    if (!(any_is_packaged ? load_with_package(options, inputs, models, &packages, error)
                          : input_load_pair(inputs, models, error)))
        return false;
    const string_list *neighbours =
        packages.name == options->operands.items[1] ? &packages.release.library_paths : NULL;
    if (!follow_moved_symbols(&inputs[1], neighbours, models[0], models[1], error))
        return false;

    struct section *section = result_add_section(result, SECTION_DIFF);
    section->old_name = arena_string(&result->arena, inputs[0].path);
    section->new_name = arena_string(&result->arena, inputs[1].path);
    section->new_library = is_library[1] ? section->new_name : NULL;
    section->old_model = models[0];
    section->new_model = models[1];
    CLEANUP(loader_deinit) struct loader old_loader = {0}, new_loader = {0};
    note_unresolved_imports((struct located_library){inputs[0].path, NULL, &old_loader},
                            (struct located_library){inputs[1].path, neighbours, &new_loader},
                            &section->comparison);
    compare_models(models[0], models[1], how, &section->comparison);
    return true;
}

static bool run_diff(const struct options *options, enum status *status, struct error *error)
{
    CLEANUP(config_deinit) struct config config = {0};
    const char *config_path = option_value(options, OPTION_CONFIG);
    if (!output_validate(options, error) ||
        (config_path && !config_read(config_path, &config, error)))
        return false;
    const struct compare_options how = {.patterns = &config.patterns,
                                        .symbols_only = option_given(options, OPTION_SYMBOLS_ONLY)};
    CLEANUP(result_deinit) struct result result = {.command = "diff"};
    bool folders = is_release(options->operands.items[0]) && is_release(options->operands.items[1]);
    if (!(folders ? diff_folders : diff_files)(options, &how, &result, error))
        return false;
    judge_diff(&result, &(struct judging){&config, &how, options->fail_on,
                                          option_given(options, OPTION_ALLOW_SONAME_BUMP)});
    *status = result_status(&result);
    return list_users(options, &result, error) && output_result(options, &result, error);
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "say whether programs built against OLD still work with NEW",
    .description =
        "Says whether programs built against OLD still work with NEW. Each is a library, a static\n"
        "archive, a baseline or a package (.deb, .rpm, .conda, tar). Both may be folders, of\n"
        "libraries or of packages; their libraries are paired by soname.",
    .example = "abigate diff x-1.0.abi build/libx.so --header include/x.h",
    .options = TAKES(CONFIG) | TAKES(HEADER) | TAKES(LANGUAGE) | TAKES(INCLUDE) | TAKES(DEFINE) |
               TAKES(DEBUG_DIR) | TAKES(SYMBOLS_ONLY) | TAKES(ONLY) | TAKES(NO_HEADERS) |
               TAKES(ALLOW_SONAME_BUMP) | TAKES(FAIL_ON) | TAKES(JOBS) | TAKES_REPORTS |
               TAKES(USED_BY),
    .lists = TAKES(USED_BY),
    .min_operands = 2,
    .max_operands = 2,
    .run = run_diff,
};
