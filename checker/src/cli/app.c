#include "cli/app_upgrade.h"
#include "cli/output.h"
#include "policy/waivers.h"

// Under this name or another, since lib/*.so* names each library several times.
static bool is_loaded(const struct process_image *image, const struct linkage *library)
{
    FOR_EACH (dependency, image->dependencies)
        if (is_given(dependency) &&
            (dependency->library == library ||
             (library->soname && same_text(library->soname, dependency->library->soname))))
            return true;
    return false;
}

// A pass must not be about other libraries than the user meant.
static bool note_unused_libraries(const struct upgrade *upgrade, const struct process_image *image,
                                  struct comparison *comparison, struct error *error)
{
    if (!loads_given_library(image)) {
        AUTO_VEC text_buffer needed = {0};
        FOR_EACH (name, image->program->needed)
            text_printf(&needed, "%s%s", needed.count ? ", " : "", *name);
        return FAIL(error, "%s loads none of the libraries given; it needs %s",
                    image->program->path, needed.count ? needed.items : "no library");
    }
    for (size_t i = 0; i < upgrade->named_count; i++) {
        const struct given_library *given = &upgrade->loader.given.items[i];
        if (!is_loaded(image, &given->file->linkage))
            VEC_PUSH(comparison->limits,
                     arena_printf(&comparison->arena, "%s is not loaded, so it was not checked",
                                  given->path));
    }
    return true;
}

static bool run(const struct options *options, enum status *status, struct error *error)
{
    CLEANUP(upgrade_deinit)
    struct upgrade upgrade = {.options = options, .result = {.command = "app"}};
    const char *path = options->operands.items[0];
    const string_list libraries = {.items = options->operands.items + 1,
                                   .count = options->operands.count - 1};
    if (input_kind_of(path) == INPUT_FOREIGN)
        return refuse_input(path, error);
    const struct known_file *program = loader_read(&upgrade.loader, path, error);
    if (!program || !upgrade_init(&upgrade, &libraries, error))
        return false;
    CLEANUP(image_deinit) struct process_image image = {0};
    image_load(&upgrade.loader, &program->linkage, path, &image);

    struct section *section = result_add_section(&upgrade.result, SECTION_PROGRAM);
    struct comparison *comparison = &section->comparison;
    section->target = section->old_name = path;
    section->new_name = name_operands(&upgrade.result.arena, &libraries);
    if (!note_unused_libraries(&upgrade, &image, comparison, error))
        return false;
    section->new_library = upgrade_check(&upgrade, &image, comparison);
    if (upgrade.check.undecided.count)
        VEC_PUSH(comparison->unchecked, describe_undecided(&comparison->arena, &upgrade.check));
    if (upgrade.older.libraries.count && !section->new_library && !comparison->findings.count)
        VEC_PUSH(comparison->limits, "the program binds to no symbol of the old library");
    waivers_apply(&upgrade.config, comparison);
    fail_findings(comparison, options->fail_on);
    *status = result_status(&upgrade.result);
    return output_result(options, &upgrade.result, error);
}

const struct command app_command = {
    .name = "app",
    .operands = "PROGRAM LIB...",
    .summary = "say whether one program loads and runs on these libraries",
    .description =
        "Follows the dynamic loader's rules, without running anything: sonames, symbol versions,\n"
        "missing symbols, and copied objects of another size. That needs no debug information.\n"
        "With --old it also compares the types of the symbols that the program uses. A LIB may be\n"
        "an install folder or a package.",
    .example = "abigate app ./solver new/lib/libx.so --old old/lib/libx.so",
    .options = TAKES_REPORTS | TAKES(OLD) | TAKES(CONFIG) | TAKES(HEADER) | TAKES(NO_HEADERS) |
               TAKES(INCLUDE) | TAKES(DEFINE) | TAKES(DEBUG_DIR) | TAKES(SYMBOLS_ONLY) |
               TAKES(FAIL_ON) | TAKES(JOBS) | TAKES(LANGUAGE),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .run = run,
};
