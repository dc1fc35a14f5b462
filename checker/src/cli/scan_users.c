#include "cli/scan_users.h"

#include "cli/scan_files.h"
#include "cli/scan_tally.h"
#include "compare/program_changes.h"
#include "elf/load_order.h"
#include "util/path.h"

// A library of the old side, and its findings by the names through which they reach a program.
struct old_side {
    struct section *section;
    const char *name;      // that programs ask for
    struct name_map names; // 1 + an index in `lists`
    VEC(number_list) lists;
    number_list to_loaders, to_callers; // the findings that need no particular name
    uint32_t namesake;                  // 1 + the index of an earlier side of that name, or 0
    uint32_t *causes;                   // by finding: an index in `reached`
};

struct users {
    struct result *result;
    struct loader loader;
    struct tally tally;
    VEC(struct old_side) sides;
    struct name_map side_numbers; // by name
    number_list header_sides;     // of headers that belong to no one library
    // Several libraries may have one finding, and the report shows it once.
    struct name_map cause_numbers;
    VEC(number_list) reached; // the programs
};

static void users_deinit(struct users *users)
{
    FOR_EACH (side, users->sides) {
        FOR_EACH (list, side->lists)
            free(list->items);
        free(side->causes);
        free(side->lists.items);
        free(side->to_loaders.items);
        free(side->to_callers.items);
        name_map_deinit(&side->names);
    }
    FOR_EACH (list, users->reached)
        free(list->items);
    free(users->reached.items);
    free(users->sides.items);
    free(users->header_sides.items);
    name_map_deinit(&users->cause_numbers);
    name_map_deinit(&users->side_numbers);
    tally_deinit(&users->tally);
    loader_deinit(&users->loader);
}

static void add_name(struct arena *arena, struct old_side *side, const char *name, uint32_t finding)
{
    struct name_entry *entry =
        name_map_entry(&side->names, arena_substring(arena, name, strcspn(name, "@")));
    if (!entry->value) {
        VEC_PUSH(side->lists, (number_list){0});
        entry->value = (uint32_t)side->lists.count;
    }
    VEC_PUSH(side->lists.items[entry->value - 1], finding);
}

static bool is_old_export(struct arena *arena, const struct section *section, const char *subject)
{
    return section->old_model &&
           part_find_symbol(&section->old_model->exports,
                            arena_substring(arena, subject, strcspn(subject, "@")));
}

// What cannot be traced to symbols, as a constant cannot, may reach any program that calls the
// library.
static void index_finding(struct arena *arena, struct old_side *side, uint32_t index)
{
    static const enum rule_id about_library[] = {RULE_LIBRARY_REMOVED, RULE_SONAME_CHANGED,
                                                 RULE_SONAME_ADDED,    RULE_ARCHITECTURE_CHANGED,
                                                 RULE_PLUGIN_REMOVED,  RULE_COUNT};
    const struct finding *finding = &side->section->comparison.findings.items[index];
    if (rule_is_among(finding->rule, about_library)) {
        VEC_PUSH(side->to_loaders, index);
    } else if (finding->rule == RULE_VERSION_REMOVED ||
               (!finding->reached_by.count &&
                is_old_export(arena, side->section, finding->subjects.items[0]))) {
        FOR_EACH (subject, finding->subjects)
            add_name(arena, side, *subject, index);
    } else if (finding->reached_by.count && finding->reached_by.count >= finding->affected &&
               !finding->affected_is_lower_bound) {
        FOR_EACH (symbol, finding->reached_by)
            add_name(arena, side, *symbol, index);
    } else {
        VEC_PUSH(side->to_callers, index);
    }
}

static uint32_t cause_of(struct users *users, const struct finding *finding)
{
    struct name_entry *entry =
        name_map_entry(&users->cause_numbers, cause_key(&users->result->arena, finding));
    if (!entry->value) {
        VEC_PUSH(users->reached, (number_list){0});
        entry->value = (uint32_t)users->reached.count;
    }
    return entry->value - 1;
}

static void add_side(struct users *users, struct section *section)
{
    const struct model *model = section->old_model;
    const char *soname = model ? model->exports.soname : section->target;
    struct old_side side = {
        .section = section,
        .name = soname ? soname : path_name(section->target ? section->target : section->old_name),
        .causes = allocate(section->comparison.findings.count, sizeof *side.causes)};
    for (uint32_t i = 0; i < section->comparison.findings.count; i++) {
        const struct finding *finding = &section->comparison.findings.items[i];
        side.causes[i] = cause_of(users, finding);
        if (finding_verdict(finding) != VERDICT_COMPATIBLE)
            index_finding(&users->result->arena, &side, i);
    }
    if (same_text(section->target, "headers"))
        VEC_PUSH(users->header_sides, (uint32_t)users->sides.count);
    side.namesake = name_map_get(&users->side_numbers, path_name(side.name));
    VEC_PUSH(users->sides, side);
    name_map_entry(&users->side_numbers, path_name(side.name))->value =
        (uint32_t)users->sides.count;
    // Programs need not find the old libraries by themselves, and those may need each other.
    struct error is_a_baseline;
    loader_give(&users->loader, section->old_name, &is_a_baseline);
}

static void reach(const struct users *users, struct old_side *side, uint32_t finding)
{
    uint32_t program = (uint32_t)users->result->programs.count - 1;
    number_list *programs = &users->reached.items[side->causes[finding]];
    if (!programs->count || VEC_LAST(*programs) != program)
        VEC_PUSH(*programs, program);
}

static void reach_by_name(const struct users *users, struct old_side *side, const char *name,
                          const struct dynamic_symbol *import)
{
    const struct section *section = side->section;
    uint32_t number = name_map_get(&side->names, name);
    if (number)
        FOR_EACH (index, side->lists.items[number - 1])
            if (!import || !section->new_model ||
                feels_change(section->old_model, section->new_model,
                             &section->comparison.findings.items[*index], import->name,
                             import->copied))
                reach(users, side, *index);
}

static void reach_through(const struct users *users, struct old_side *side,
                          const struct linkage *file)
{
    const struct model *model = side->section->old_model;
    bool calls = false;
    FOR_EACH (name, file->needed)
        calls |= same_text(path_name(*name), path_name(side->name));
    if (calls)
        FOR_EACH (index, side->to_loaders)
            reach(users, side, *index);
    FOR_EACH (need, file->version_needs)
        if (same_text(need->file, side->name))
            reach_by_name(users, side, need->version, NULL);
    FOR_EACH (import, file->imports) {
        if (!model || !find_linked_symbol(&model->exports, import))
            continue;
        calls = true;
        reach_by_name(users, side, import->name, import);
        // Findings know a C++ or Fortran symbol by its name in the source.
        CLEANUP(arena_deinit) struct arena arena = {0};
        const char *source_name = side->lists.count ? demangle(&arena, import->name) : NULL;
        if (source_name)
            reach_by_name(users, side, source_name, import);
    }
    if (!calls)
        return;
    FOR_EACH (index, side->to_callers)
        reach(users, side, *index);
    FOR_EACH (number, users->header_sides)
        FOR_EACH (index, users->sides.items[*number].to_callers)
            reach(users, &users->sides.items[*number], *index);
}

// The first of the side and its namesakes that is for the program's machine, or NULL.
static struct old_side *fitting_side(const struct users *users, const struct process_image *image,
                                     uint32_t number)
{
    for (; number; number = users->sides.items[number - 1].namesake) {
        const struct model *model = users->sides.items[number - 1].section->old_model;
        if (!model || model->architecture.machine == image->program->architecture.machine)
            return &users->sides.items[number - 1];
    }
    return NULL;
}

static struct old_side *side_of(const struct users *users, const struct process_image *image,
                                const struct dependency *dependency)
{
    if (dependency->source == SOURCE_BUNDLED)
        return NULL;
    return fitting_side(users, image,
                        name_map_get(&users->side_numbers, path_name(dependency->name)));
}

// The old side's own libraries go with it, so what they use of each other reaches no program.
static void reach_from_side(struct users *users, const struct process_image *image,
                            struct old_side *side)
{
    FOR_EACH (text, side->section->comparison.unchecked)
        tally_unchecked(&users->tally, "a library that it loads could not be checked", *text);
    FOR_EACH (file, image->scope) {
        const struct dependency *origin = image_origin(image, file);
        if (!origin || !side_of(users, image, origin))
            reach_through(users, side, file->linkage);
    }
}

static void reach_program(struct users *users, const struct process_image *image)
{
    FOR_EACH (dependency, image->dependencies)
        for (struct old_side *side = side_of(users, image, dependency); side;
             side = fitting_side(users, image, side->namesake))
            reach_from_side(users, image, side);
}

static void visit_file(void *context, const char *path, const struct known_file *file)
{
    struct users *users = context;
    tally_begin(&users->tally, path);
    if (file->kind != FILE_DYNAMIC) {
        if (file->kind != FILE_STATIC)
            tally_unreadable(&users->tally, file->kind == FILE_DAMAGED, file->problem);
        return;
    }
    CLEANUP(image_deinit) struct process_image image = {0};
    image_load(&users->loader, &file->linkage, path, &image);
    reach_program(users, &image);
    FOR_EACH (dependency, image.dependencies)
        if (!dependency->library &&
            !name_map_get(&users->side_numbers, path_name(dependency->name)))
            tally_unchecked(
                &users->tally,
                "a library that it needs was not found, so what that uses is unknown",
                arena_printf(&users->result->arena, "%s was not found", dependency->name));
}

static void record_programs(const struct users *users, const struct old_side *side)
{
    struct result *result = users->result;
    FOR_EACH (finding, side->section->comparison.findings) {
        const number_list *reached =
            &users->reached.items[side->causes[finding - side->section->comparison.findings.items]];
        if (finding_verdict(finding) == VERDICT_COMPATIBLE)
            continue;
        finding->programs.items =
            arena_allocate(&result->arena, reached->count + 1, sizeof(char *));
        FOR_EACH (number, *reached)
            finding->programs.items[finding->programs.count++] =
                result->programs.items[*number].path;
    }
}

bool list_users(const struct options *options, struct result *result, struct error *error)
{
    if (!option_given(options, OPTION_USED_BY) || !result->sections.count)
        return true;
    CLEANUP(users_deinit)
    struct users users = {
        .result = result, .loader = {.takes_any_program = true}, .tally = {.result = result}};
    FOR_EACH (section, result->sections)
        if ((*section)->old_name)
            add_side(&users, *section);
    if (!scan_files(&options->values[OPTION_USED_BY], options->jobs, &users.loader.search.files,
                    &result->arena, visit_file, &users, error))
        return false;
    FOR_EACH (side, users.sides)
        record_programs(&users, side);
    // The verdict is on the libraries, so a program that cannot be read does not change it.
    CLEANUP(comparison_deinit) struct comparison notes = {0};
    tally_finish(&users.tally, &notes);
    FOR_EACH (text, notes.unchecked)
        FOR_EACH (section, result->sections)
            VEC_PUSH((*section)->comparison.limits, *text);
    return true;
}
