#include "cli/app_upgrade.h"
#include "cli/output.h"
#include "cli/scan_files.h"
#include "cli/scan_tally.h"
#include "policy/waivers.h"

struct scan {
    struct upgrade upgrade;
    struct tally tally;
    size_t users; // of the new libraries
};

static void scan_deinit(struct scan *scan)
{
    tally_deinit(&scan->tally);
    upgrade_deinit(&scan->upgrade);
}

// Its libraries are on another machine, so it says nothing that they are not here.
static bool is_from_elsewhere(const struct loader *loader, const struct process_image *image)
{
    const struct architecture *wanted = &image->program->architecture;
    bool lacks_library = false;
    FOR_EACH (dependency, image->dependencies)
        lacks_library |= dependency->source == SOURCE_NONE || dependency->source == SOURCE_REMOVED;
    FOR_EACH (given, loader->given)
        if (!lacks_library || same_architecture(&given->file->architecture, wanted))
            return false;
    return true;
}

static void check_program(struct scan *scan, const char *path, const struct linkage *program)
{
    struct upgrade *upgrade = &scan->upgrade;
    CLEANUP(image_deinit) struct process_image image = {0};
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    struct arena *arena = &comparison.arena;
    image_load(&upgrade->loader, program, path, &image);
    if (is_from_elsewhere(&upgrade->loader, &image)) {
        tally_unchecked(&scan->tally,
                        arena_printf(arena, "for %s, whose libraries are not here",
                                     architecture_name(arena, &program->architecture)),
                        NULL);
        return;
    }
    scan->users += loads_given_library(&image);
    upgrade_check(upgrade, &image, &comparison);
    tally_comparison(&scan->tally, &comparison);
    if (upgrade->check.undecided.count)
        tally_unchecked(
            &scan->tally,
            program->is_program
                ? "some symbols may be in a library that cannot be read"
                : "some symbols are in no library, but may be in the program that loads it",
            describe_undecided(arena, &upgrade->check));
}

static void check_file(void *context, const char *path, const struct known_file *file)
{
    struct scan *scan = context;
    tally_begin(&scan->tally, path);
    if (file->kind == FILE_DYNAMIC)
        check_program(scan, path, &file->linkage);
    else if (file->kind != FILE_STATIC)
        tally_unreadable(&scan->tally, file->kind == FILE_DAMAGED, file->problem);
}

static bool run(const struct options *options, enum status *status, struct error *error)
{
    const string_list *libraries = &options->values[OPTION_WITH];
    if (!libraries->count)
        return FAIL(error, "scan needs --with and the new libraries, folders or packages");
    CLEANUP(scan_deinit)
    struct scan scan = {.upgrade = {.options = options,
                                    .result = {.command = "scan"},
                                    .loader = {.takes_any_program = true},
                                    .check = {.is_anonymous = true, .misses_nothing = true}}};
    struct upgrade *upgrade = &scan.upgrade;
    struct result *result = scan.tally.result = &upgrade->result;
    if (!upgrade_init(upgrade, libraries, error) ||
        !scan_files(&options->operands, options->jobs, &upgrade->loader.search.files,
                    &result->arena, check_file, &scan, error))
        return false;

    struct section *section = result_add_section(result, SECTION_PROGRAM);
    struct comparison *comparison = &section->comparison;
    section->old_name = name_operands(&result->arena, &options->operands);
    section->new_name = name_operands(&result->arena, libraries);
    tally_report_causes(&scan.tally, comparison);
    waivers_apply(&upgrade->config, comparison);
    fail_findings(comparison, options->fail_on);
    tally_finish(&scan.tally, comparison);
    if (!scan.users)
        VEC_PUSH(comparison->limits, "none of these files loads any of the new libraries");
    *status = result_status(result);
    return output_result(options, result, error);
}

const struct command scan_command = {
    .name = "scan",
    .operands = "PATH... --with NEW...",
    .summary = "say which programs under some paths break on new libraries",
    .description =
        "Does what `app` does for every program, library and plug-in under each PATH, and groups\n"
        "those that break by cause. With --old it also compares the types that each one uses.",
    .example = "abigate scan /home /opt/apps --with /opt/x-2.0 --old /opt/x-1.4",
    .options = TAKES_REPORTS | TAKES(WITH) | TAKES(OLD) | TAKES(CONFIG) | TAKES(HEADER) |
               TAKES(NO_HEADERS) | TAKES(LANGUAGE) | TAKES(INCLUDE) | TAKES(DEFINE) |
               TAKES(DEBUG_DIR) | TAKES(SYMBOLS_ONLY) | TAKES(FAIL_ON) | TAKES(JOBS),
    .lists = TAKES(WITH) | TAKES(OLD),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
