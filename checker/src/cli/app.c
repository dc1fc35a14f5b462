#include "cli/input.h"
#include "cli/output.h"
#include "cli/release.h"
#include "compare/program.h"
#include "elf/elf_file.h"
#include "elf/load_order.h"
#include "policy/waivers.h"
#include "util/file.h"

struct app {
    const struct options *options;
    struct config config;
    struct result result;
    string_list libraries;
    size_t named_count; // the first libraries; the others come from folders
    model_list older;
    struct process_image image;
    binding_list bindings;
};

static void app_deinit(struct app *app)
{
    result_deinit(&app->result);
    config_deinit(&app->config);
    image_deinit(&app->image);
    free(app->libraries.items);
    free(app->older.items);
    free(app->bindings.items);
}

static bool add_folders(struct app *app, const string_list *operands, bool with_baselines,
                        string_list *paths, struct error *error)
{
    FOR_EACH (operand, *operands) {
        CLEANUP(release_deinit) struct release release = {0};
        if (is_folder(*operand) && !release_read(*operand, &release, error))
            return false;
        FOR_EACH (library, release.libraries)
            if (with_baselines || !library->is_baseline)
                VEC_PUSH(*paths, arena_string(&app->result.arena, library->path));
    }
    return true;
}

static void add_files(const string_list *operands, string_list *paths)
{
    FOR_EACH (operand, *operands)
        if (!is_folder(*operand))
            VEC_PUSH(*paths, *operand);
}

static const struct model *load_model(struct app *app, const char *path, struct error *error)
{
    struct input input = input_from_options(app->options, path);
    input.patterns = &app->config.patterns;
    if (!is_elf_file(path))
        input.headers.count = 0; // a baseline has its own
    struct model *model = result_add_model(&app->result);
    return input_load(&input, model, error) ? model : NULL;
}

static bool load_inputs(struct app *app, struct error *error)
{
    const string_list *operands = &app->options->operands,
                      *older = &app->options->values[OPTION_OLD];
    const string_list libraries = {.items = operands->items + 1, .count = operands->count - 1};
    add_files(&libraries, &app->libraries);
    app->named_count = app->libraries.count;
    AUTO_VEC string_list old_paths = {0};
    add_files(older, &old_paths);
    if (!add_folders(app, &libraries, false, &app->libraries, error) ||
        !add_folders(app, older, true, &old_paths, error) ||
        !image_load(&app->image, operands->items[0], &app->libraries, error))
        return false;
    FOR_EACH (path, old_paths) {
        const struct model *model = load_model(app, *path, error);
        if (!model)
            return false;
        VEC_PUSH(app->older, model);
    }
    return true;
}

// Under this name or another, since lib/*.so* names each library several times.
static bool is_loaded(const struct process_image *image, const struct linkage *library)
{
    FOR_EACH (dependency, image->dependencies)
        if (dependency->given &&
            (dependency->library == library ||
             (library->soname && same_text(library->soname, dependency->library->soname))))
            return true;
    return false;
}

// A pass must not be about other libraries than the user meant.
static bool note_unused_libraries(struct app *app, struct comparison *comparison,
                                  struct error *error)
{
    const struct process_image *image = &app->image;
    bool any_is_loaded = false;
    FOR_EACH (dependency, image->dependencies)
        any_is_loaded |= dependency->given;
    if (!any_is_loaded) {
        AUTO_VEC text_buffer needed = {0};
        FOR_EACH (name, image->program->needed)
            text_printf(&needed, "%s%s", needed.count ? ", " : "", *name);
        return FAIL(error, "%s loads none of the libraries given; it needs %s",
                    image->program->path, needed.count ? needed.items : "no library");
    }
    for (size_t i = 1; i <= app->named_count; i++)
        if (!is_loaded(image, image->files.items[i]))
            VEC_PUSH(comparison->limits,
                     arena_printf(&comparison->arena, "%s is not loaded, so it was not checked",
                                  image->files.items[i]->path));
    return true;
}

static bool compare_with_old(struct app *app, struct section *section, struct error *error)
{
    const struct compare_options options = {
        .patterns = &app->config.patterns,
        .symbols_only = option_given(app->options, OPTION_SYMBOLS_ONLY),
    };
    bool any_was_compared = false;
    FOR_EACH (dependency, app->image.dependencies) {
        const struct linkage *provider = dependency->library;
        const struct model *newer = NULL;
        FOR_EACH (older, app->older) {
            if (!provider || !provider_replaces(&app->bindings, *older, provider))
                continue;
            if (!newer && !(newer = load_model(app, provider->path, error)))
                return false;
            compare_used_symbols(&app->bindings, *older, provider, newer, &options,
                                 &section->comparison);
            if ((*older)->headers.present && newer->headers.present)
                compare_compiled_in_values(*older, newer, &options, &section->comparison);
            else if ((*older)->headers.present)
                VEC_PUSH(section->comparison.limits,
                         "constants were not compared; name the new headers with --header");
            section->new_library = any_was_compared ? section->new_library : provider->path;
            any_was_compared = true;
        }
    }
    if (!app->older.count)
        VEC_PUSH(section->comparison.limits,
                 "types were not compared; give the library that it was built against with --old");
    else if (!any_was_compared && !section->comparison.findings.count)
        VEC_PUSH(section->comparison.limits, "the program binds to no symbol of the old library");
    return true;
}

static bool run(const struct options *options, enum status *status, struct error *error)
{
    CLEANUP(app_deinit) struct app app = {.options = options, .result = {.command = "app"}};
    const char *config = option_value(options, OPTION_CONFIG);
    if (!output_validate(options, error) || (config && !config_read(config, &app.config, error)) ||
        !load_inputs(&app, error))
        return false;

    struct section *section = result_add_section(&app.result, SECTION_PROGRAM);
    section->target = section->old_name = options->operands.items[0];
    section->new_name = options->operands.items[1];
    if (options->operands.count > 2)
        section->new_name = arena_printf(&app.result.arena, "%s and %zu more", section->new_name,
                                         options->operands.count - 2);
    if (!note_unused_libraries(&app, &section->comparison, error))
        return false;
    bind_imports(&app.image, &app.bindings);
    check_loading(&app.image, &app.bindings, &app.older, &section->comparison);
    if (!compare_with_old(&app, section, error))
        return false;
    waivers_apply(&app.config, &section->comparison);
    fail_findings(&section->comparison, options->fail_on);
    *status = result_status(&app.result);
    return output_result(options, &app.result, error);
}

const struct command app_command = {
    .name = "app",
    .operands = "PROGRAM LIB...",
    .summary = "say whether one program loads and runs on these libraries",
    .description =
        "Follows the dynamic loader's rules, without running anything: sonames, symbol versions,\n"
        "missing symbols, and copied objects of another size. That needs no debug information.\n"
        "With --old it also compares the types of the symbols that the program uses. A LIB may be\n"
        "an install folder.",
    .example = "abigate app ./solver new/lib/libx.so --old old/lib/libx.so",
    .options = TAKES_REPORTS | TAKES(OLD) | TAKES(CONFIG) | TAKES(HEADER) | TAKES(INCLUDE) |
               TAKES(DEFINE) | TAKES(DEBUG_DIR) | TAKES(SYMBOLS_ONLY) | TAKES(FAIL_ON) |
               TAKES(JOBS),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .run = run,
};
