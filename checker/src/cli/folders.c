#include "cli/folders.h"

#include "cli/input.h"
#include "elf/sonames.h"
#include "input/moved.h"
#include "input/pairing.h"
#include "input/unresolved.h"
#include "policy/versioning.h"
#include "util/path.h"

enum { OLD, NEW, SIDES };

struct folder_diff {
    struct release_input sides[SIDES];
    struct loader loaders[SIDES];    // so that each library is read once, not once for each pair
    struct model *declared[SIDES];   // the headers alone, or NULL
    const char *header_limit;        // why the packages' headers were not used, or NULL
    const char *lacks_debug_package; // a side's name, or NULL
    const string_list *only;
    const struct compare_options *compare;
    struct result *result;
    bool headers_were_found, headers_were_compared;
};

static bool has_only_baselines(const struct release *release)
{
    FOR_EACH (library, release->libraries)
        if (!library->is_baseline)
            return false;
    return true;
}

static bool read_headers(struct folder_diff *diff, const char *first_header, struct error *error)
{
    struct input inputs[SIDES];
    struct model *models[SIDES];
    for (size_t i = 0; i < SIDES; i++) {
        const struct release_input *side = &diff->sides[i];
        inputs[i] = side->input;
        models[i] = result_add_model(diff->result);
        if (has_only_baselines(&side->release))
            inputs[i].headers.count = 0;
        else if (side->input.headers.count)
            diff->declared[i] = models[i];
        else
            return FAIL(error, "%s: has no %s", side->name, first_header);
    }
    return input_load_pair(inputs, models, error);
}

// The headers of another machine's package would give this one's sizes and constants.
static bool suit_a_library(const struct folder_diff *diff, struct error *error)
{
    const struct release *release = &diff->sides[NEW].release;
    const struct model *declared = diff->declared[NEW];
    FOR_EACH (library, release->libraries)
        if (!declared || library->is_static ||
            library->architecture.machine == declared->architecture.machine)
            return true;
    struct arena *arena = &diff->result->arena;
    return FAIL(error, "%s is for %s, and the compiler for %s; set CC", diff->sides[NEW].name,
                architecture_name(arena, &release->libraries.items[0].architecture),
                architecture_name(arena, &declared->architecture));
}

// Nobody asked for them, so if they cannot be used, the comparison is that of bare libraries.
static void read_shipped_headers(struct folder_diff *diff)
{
    struct release_input *sides = diff->sides;
    if (!sides[OLD].header_roots.count && !sides[NEW].header_roots.count)
        return;
    struct error error;
    diff->headers_were_found = release_input_use_all_headers(&sides[OLD], &error) &&
                               release_input_use_all_headers(&sides[NEW], &error) &&
                               read_headers(diff, "headers", &error) &&
                               suit_a_library(diff, &error);
    if (diff->headers_were_found)
        return;
    diff->header_limit = arena_printf(&diff->result->arena,
                                      "the packages' headers were not compared, and every export "
                                      "counts as public; name them with --header and -I (%s)",
                                      error.message);
    for (size_t i = 0; i < SIDES; i++) {
        release_input_use_no_headers(&sides[i]);
        diff->declared[i] = NULL;
    }
}

static bool has_match(const struct release *release, const char *glob)
{
    FOR_EACH (library, release->libraries)
        if (library_matches(library, &(string_list){&glob, 1, 1}))
            return true;
    return false;
}

static bool is_chosen(const struct folder_diff *diff, const struct release_library *library)
{
    return library && (!diff->only->count || library_matches(library, diff->only));
}

static bool read_sides(struct folder_diff *diff, const struct options *options, struct error *error)
{
    struct release_input *sides = diff->sides;
    struct input given = input_from_options(options, NULL);
    given.patterns = diff->compare->patterns;
    if (!release_inputs_open(sides, SIDES, &given, error))
        return false;
    FOR_EACH (glob, *diff->only)
        if (!has_match(&sides[OLD].release, *glob) && !has_match(&sides[NEW].release, *glob))
            return FAIL(error, "%s: --only matches none of its libraries, nor of %s's: %s",
                        sides[OLD].name, sides[NEW].name, *glob);
    if (given.headers.count)
        return read_headers(diff, given.headers.items[0], error);
    if (sides[OLD].release.is_unpacked && sides[NEW].release.is_unpacked &&
        !option_given(options, OPTION_NO_HEADERS))
        read_shipped_headers(diff);
    return true;
}

// Whether the headers make a C++ export public is known only once they are read together.
static bool may_be_described(const struct folder_diff *diff, size_t side,
                             const struct release_library *library)
{
    const struct model *declared = diff->declared[side];
    if (!declared || library->is_baseline)
        return false;
    struct input input = {.path = library->path, .symbols_only = true, .jobs = 1};
    CLEANUP(model_deinit) struct model exported = {0};
    struct error reported_on_loading;
    if (!input_load(&input, &exported, &reported_on_loading) ||
        (diff->headers_were_found &&
         exported.architecture.machine != declared->architecture.machine))
        return false;
    FOR_EACH (symbol, exported.exports.symbols)
        if (part_find_symbol(&declared->headers, symbol->name) ||
            (declared->headers.measured & MEASURED_CXX &&
             symbol_language(symbol->name) == LANGUAGE_CXX))
            return true;
    return false;
}

static bool is_described(const struct model *model)
{
    FOR_EACH (symbol, model->exports.symbols)
        if (part_find_symbol(&model->headers, symbol->name) ||
            (symbol->forced_public && !symbol->is_copy &&
             symbol_language(symbol->name) == LANGUAGE_CXX))
            return true;
    return false;
}

// Under headers that are another library's, nothing of this one would be checked.
static bool load_libraries(struct folder_diff *diff, const struct release_library *pair[SIDES],
                           struct input inputs[SIDES], struct model *models[SIDES], bool *described,
                           struct error *error)
{
    size_t judged = pair[OLD]->is_baseline ? NEW : OLD;
    for (*described = may_be_described(diff, judged, pair[judged]);; *described = false) {
        for (size_t i = 0; i < SIDES; i++) {
            inputs[i] = diff->sides[i].input;
            inputs[i].path = arena_string(&diff->result->arena, pair[i]->path);
            if (!*described || pair[i]->is_baseline)
                inputs[i].headers = (string_list){0};
            model_deinit(models[i]);
            *models[i] = (struct model){0};
        }
        if (!input_load_pair(inputs, models, error))
            return false;
        if (!*described || is_described(models[judged]))
            return true;
    }
}

static struct section *add_section(struct result *result, const struct release_library *library,
                                   bool older)
{
    struct section *section = result_add_section(result, SECTION_DIFF);
    section->target = arena_string(&result->arena, library_name(library));
    *(older ? &section->old_name : &section->new_name) =
        arena_string(&result->arena, library->path);
    return section;
}

static bool installs(const struct release *release, const char *name)
{
    FOR_EACH (library, release->libraries)
        if (same_text(library->soname, name) || is_linked_as(library, name))
            return true;
    return false;
}

// The loader goes by a file's name, whatever soname it finds there.
static void compare_links(const struct folder_diff *diff, const struct release_library *pair[SIDES],
                          struct model *newer, struct comparison *out)
{
    const char *soname = pair[OLD]->soname;
    if (!soname || pair[OLD]->is_baseline || pair[NEW]->is_baseline)
        return;
    if (stands_in_for(pair[NEW], pair[OLD])) {
        VEC_PUSH(out->limits,
                 arena_printf(&out->arena, "it is now %s, to which old programs get through a link",
                              library_name(pair[NEW])));
        newer->exports.soname = types_intern(&newer->exports.table, soname);
    } else if (same_text(soname, pair[NEW]->soname) && is_linked_as(pair[OLD], soname) &&
               !is_linked_as(pair[NEW], soname)) {
        VEC_PUSH(out->limits,
                 arena_printf(&out->arena, "no file is called %s any more, until ldconfig links it",
                              soname));
    }
    AUTO_VEC string_list earlier = {0};
    list_earlier_sonames(pair[OLD], &out->arena, &earlier);
    FOR_EACH (name, earlier)
        if (!installs(&diff->sides[NEW].release, *name))
            finding_add(out, RULE_LIBRARY_REMOVED, *name, *name, NULL)->cause =
                arena_printf(&out->arena, "it was a link to %s", soname);
}

static void compare_pair(struct folder_diff *diff, const struct release_library *older,
                         const struct release_library *newer)
{
    struct result *result = diff->result;
    struct section *section = add_section(result, older, true);
    section->new_name = arena_string(&result->arena, newer->path);
    struct comparison *comparison = &section->comparison;
    const struct release_library *pair[SIDES] = {older, newer};
    struct input inputs[SIDES];
    struct model *models[SIDES] = {result_add_model(result), result_add_model(result)};
    bool described;
    struct error error;
    if (!load_libraries(diff, pair, inputs, models, &described, &error) ||
        !follow_moved_symbols(&inputs[NEW], &diff->sides[NEW].release.library_paths, models[OLD],
                              models[NEW], &error)) {
        VEC_PUSH(comparison->unchecked, arena_string(&comparison->arena, error.message));
        return;
    }
    if (!described && diff->declared[OLD] && !older->is_baseline)
        VEC_PUSH(comparison->limits,
                 "the headers declare none of its symbols, so all of them count as public");
    const char *below = path_within(newer->place, path_folder(&result->arena, older->place));
    if (below && strchr(below, '/') && !strstr(below, "-linux-"))
        VEC_PUSH(comparison->limits,
                 arena_printf(&comparison->arena, "it moved to %s, where the loader may not look",
                              newer->place));
    diff->headers_were_compared |= described;
    section->old_model = models[OLD];
    section->new_model = models[NEW];
    if (!newer->is_plugin)
        note_unresolved_imports(
            (struct located_library){older->path, &diff->sides[OLD].release.library_paths,
                                     &diff->loaders[OLD]},
            (struct located_library){newer->path, &diff->sides[NEW].release.library_paths,
                                     &diff->loaders[NEW]},
            comparison);
    compare_links(diff, pair, models[NEW], comparison);
    compare_models(models[OLD], models[NEW], diff->compare, comparison);
    for (size_t i = 0; i < SIDES; i++)
        if (diff->sides[i].release.is_unpacked && models[i]->exports.units_missing)
            diff->lacks_debug_package = diff->sides[i].name;
    // Among many libraries, "soname" does not say whose.
    FOR_EACH (finding, comparison->findings)
        if (finding->rule == RULE_SONAME_CHANGED)
            finding->subjects.items[0] = section->target;
    section->new_library = newer->is_baseline ? NULL : section->new_name;
    section->advice = versioning_advice(&result->arena, path_name(older->place), older->soname,
                                        models[NEW]->exports.soname, comparison);
}

// A library that the other folder lacks may be the damaged file there, whose name is unknown.
static bool may_be_damaged_in(const struct release *release, const struct release_library *library)
{
    FOR_EACH (other, release->libraries)
        if (other->damage && same_library_stem(path_name(other->place), path_name(library->place)))
            return true;
    return false;
}

// So that a report can be searched for them. The finding stands even if they cannot be read.
static void list_lost_symbols(struct arena *arena, const char *path, struct finding *finding)
{
    CLEANUP(model_deinit) struct model lost = {0};
    struct error ignored;
    if (!input_load(&(struct input){.path = path, .symbols_only = true, .jobs = 1}, &lost,
                    &ignored))
        return;
    finding->reached_by.items = arena_allocate(arena, lost.exports.symbols.count, sizeof(char *));
    FOR_EACH (symbol, lost.exports.symbols)
        if (symbol_is_public(&lost, symbol) && !symbol->is_copy)
            finding->reached_by.items[finding->reached_by.count++] =
                arena_string(arena, symbol->name);
}

static void report_unpaired(struct folder_diff *diff, const struct release_library *library,
                            bool older)
{
    if (!library->damage && may_be_damaged_in(&diff->sides[older ? NEW : OLD].release, library))
        return;
    struct section *section = add_section(diff->result, library, older);
    struct comparison *comparison = &section->comparison;
    if (library->damage)
        VEC_PUSH(comparison->unchecked, arena_string(&comparison->arena, library->damage));
    else if (older && library->is_plugin)
        finding_add(comparison, RULE_PLUGIN_REMOVED, section->target, section->target, NULL);
    else if (older)
        list_lost_symbols(
            &comparison->arena, library->path,
            finding_add(comparison, RULE_LIBRARY_REMOVED, section->target, section->target, NULL));
    else
        finding_add(comparison, RULE_LIBRARY_ADDED, section->target, NULL, section->target);
}

static void compare_sides(struct folder_diff *diff)
{
    const struct release_input *older = &diff->sides[OLD], *newer = &diff->sides[NEW];
    AUTO_FREE const struct release_library **partners =
        allocate(older->release.libraries.count, sizeof(const struct release_library *));
    AUTO_FREE bool *taken = allocate(newer->release.libraries.count, sizeof *taken);
    pair_libraries(&older->release, &newer->release, partners, taken);
    for (size_t i = 0; i < older->release.libraries.count; i++) {
        const struct release_library *library = &older->release.libraries.items[i];
        if (!is_chosen(diff, library) && !is_chosen(diff, partners[i]))
            continue;
        if (partners[i])
            compare_pair(diff, library, partners[i]);
        else
            report_unpaired(diff, library, true);
    }
    for (size_t i = 0; i < newer->release.libraries.count; i++)
        if (!taken[i] && is_chosen(diff, &newer->release.libraries.items[i]))
            report_unpaired(diff, &newer->release.libraries.items[i], false);

    if (diff->declared[OLD] && diff->declared[NEW] && !diff->headers_were_compared) {
        struct section *section = result_add_section(diff->result, SECTION_DIFF);
        section->target = "headers";
        section->old_name = older->name;
        section->new_name = newer->name;
        compare_models(diff->declared[OLD], diff->declared[NEW], diff->compare,
                       &section->comparison);
    }
}

static void note_limits(struct folder_diff *diff)
{
    const char *limits[] = {diff->sides[OLD].release.limit, diff->sides[NEW].release.limit,
                            diff->header_limit};
    struct comparison *first = &diff->result->sections.items[0]->comparison;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i])
            VEC_PUSH(first->limits, arena_string(&first->arena, limits[i]));
    if (diff->lacks_debug_package)
        VEC_PUSH(first->limits,
                 arena_printf(&first->arena,
                              "%s lacks debug files; put each side's packages, with their -dbgsym "
                              "or -debuginfo packages, in a folder, and name the folders",
                              diff->lacks_debug_package));
}

bool diff_folders(const struct options *options, const struct compare_options *compare,
                  struct result *result, struct error *error)
{
    struct folder_diff diff = {
        .sides = {{.name = options->operands.items[OLD]}, {.name = options->operands.items[NEW]}},
        .only = &options->values[OPTION_ONLY],
        .compare = compare,
        .result = result,
    };
    result->old_name = diff.sides[OLD].name;
    result->new_name = diff.sides[NEW].name;
    bool was_read = read_sides(&diff, options, error);
    if (was_read) {
        compare_sides(&diff);
        was_read =
            result->sections.count || FAIL(error, "--only matches nothing that can be compared");
    }
    if (was_read)
        note_limits(&diff);
    for (size_t i = 0; i < SIDES; i++) {
        loader_deinit(&diff.loaders[i]);
        release_input_deinit(&diff.sides[i]);
    }
    return was_read;
}
