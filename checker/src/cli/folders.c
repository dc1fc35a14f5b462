#include "cli/folders.h"

#include <unistd.h>

#include "cli/input.h"
#include "elf/imports.h"
#include "elf/sonames.h"
#include "input/release.h"
#include "policy/versioning.h"
#include "util/path.h"

enum { OLD, NEW, SIDES };

struct side {
    const char *folder;
    struct release release;
    struct input input;                            // without a path
    string_list headers, include_dirs, debug_dirs; // that `input` borrows
    struct model *declared;                        // the headers alone, or NULL
};

struct folder_diff {
    struct side sides[SIDES];
    const struct compare_options *compare;
    struct result *result;
    bool headers_were_compared;
};

// In order of confidence.
enum match {
    SAME_PLACE,
    SAME_SONAME,
    SAME_FILE_NAME,
    OTHER_ARCHITECTURE,
    SONAME_STILL_PROVIDED, // by a library that has a partner already
    RENUMBERED,
    REPLACED_IN_PLACE,
    MATCH_COUNT,
};

// libtool gives a plug-in its file name for a soname, which is unique only within its folder.
static bool is_plugin(const struct release_library *library)
{
    return !library->soname ||
           (!starts_with(library->soname, "lib") && ends_with(library->soname, ".so"));
}

static bool matches(enum match match, const struct release_library *older,
                    const struct release_library *newer)
{
    bool same_machine = same_architecture(&older->architecture, &newer->architecture);
    bool same_soname = same_text(older->soname, newer->soname);
    switch (match) {
    case SAME_PLACE:
        return same_soname && same_text(older->place, newer->place);
    case SAME_SONAME:
        return older->soname && same_soname && same_machine;
    case SONAME_STILL_PROVIDED:
        return !is_plugin(older) && same_soname && same_machine;
    case SAME_FILE_NAME:
        return same_soname && same_text(path_name(older->place), path_name(newer->place));
    case OTHER_ARCHITECTURE:
        return older->soname && same_soname;
    case RENUMBERED:
        return (older->soname || newer->soname) &&
               same_library_stem(path_name(library_name(older)), path_name(library_name(newer)));
    case REPLACED_IN_PLACE:
        return same_text(older->place, newer->place);
    case MATCH_COUNT:
        break;
    }
    return false;
}

static void pair_libraries(const struct release *older, const struct release *newer,
                           const struct release_library **partners, bool *taken)
{
    for (enum match match = 0; match < MATCH_COUNT; match++) {
        for (size_t i = 0; i < older->libraries.count; i++) {
            for (size_t j = 0; j < newer->libraries.count && !partners[i]; j++) {
                if ((!taken[j] || match == SONAME_STILL_PROVIDED) &&
                    matches(match, &older->libraries.items[i], &newer->libraries.items[j])) {
                    partners[i] = &newer->libraries.items[j];
                    taken[j] = true;
                }
            }
        }
    }
}

static const char *existing(struct arena *arena, const char *folder, const char *name)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    return access(path, F_OK) == 0 ? path : NULL;
}

// A path within either folder stands for the same path in both.
static const char *relative_to_folders(struct folder_diff *diff, const char *path)
{
    AUTO_FREE char *resolved = realpath(path, NULL);
    for (size_t i = 0; resolved && i < SIDES; i++) {
        AUTO_FREE char *folder = realpath(diff->sides[i].folder, NULL);
        if (folder && starts_with(resolved, folder) && resolved[strlen(folder)] == '/')
            return arena_string(&diff->result->arena, resolved + strlen(folder) + 1);
    }
    return path;
}

static void add_search_folders(struct folder_diff *diff, struct side *side)
{
    static const char *const include_dirs[] = {"include", "usr/include", "usr/local/include"};
    static const char *const debug_dirs[] = {"lib/debug", "usr/lib/debug"};
    struct arena *arena = &diff->result->arena;
    const char *path;
    FOR_EACH (folder, side->input.include_dirs) {
        const char *relative = relative_to_folders(diff, *folder);
        path = *relative == '/' ? NULL : existing(arena, side->folder, relative);
        if (path || relative == *folder)
            VEC_PUSH(side->include_dirs, path ? path : *folder);
    }
    for (size_t i = 0; i < COUNT_OF(include_dirs); i++)
        if ((path = existing(arena, side->folder, include_dirs[i])))
            VEC_PUSH(side->include_dirs, path);
    FOR_EACH (folder, side->input.debug_dirs)
        VEC_PUSH(side->debug_dirs, *folder);
    for (size_t i = 0; i < COUNT_OF(debug_dirs); i++)
        if ((path = existing(arena, side->folder, debug_dirs[i])))
            VEC_PUSH(side->debug_dirs, path);
    side->input.include_dirs = side->include_dirs;
    side->input.debug_dirs = side->debug_dirs;
}

static const char *find_own_header(struct arena *arena, const struct side *side, const char *header)
{
    const char *path = existing(arena, side->folder, header);
    FOR_EACH (folder, side->include_dirs)
        path = path ? path : existing(arena, *folder, header);
    return path;
}

// Each folder has its own copy of a header, unless the header is in neither.
static void find_headers(struct folder_diff *diff, const string_list *headers)
{
    FOR_EACH (header, *headers) {
        const char *name = relative_to_folders(diff, *header), *paths[SIDES];
        for (size_t i = 0; i < SIDES; i++)
            paths[i] = find_own_header(&diff->result->arena, &diff->sides[i], name);
        for (size_t i = 0; i < SIDES; i++)
            if (paths[i] || !paths[!i])
                VEC_PUSH(diff->sides[i].headers, paths[i] ? paths[i] : *header);
    }
}

static bool has_only_baselines(const struct release *release)
{
    FOR_EACH (library, release->libraries)
        if (!library->is_baseline)
            return false;
    return true;
}

static bool read_sides(struct folder_diff *diff, const struct options *options, struct error *error)
{
    for (size_t i = 0; i < SIDES; i++) {
        struct side *side = &diff->sides[i];
        side->input = input_from_options(options, NULL);
        side->input.patterns = diff->compare->patterns;
        add_search_folders(diff, side);
        if (!release_read(side->folder, &side->release, error))
            return false;
    }
    const string_list *headers = &options->values[OPTION_HEADER];
    find_headers(diff, headers);
    for (size_t i = 0; headers->count && i < SIDES; i++) {
        struct side *side = &diff->sides[i];
        side->input.headers = side->headers;
        if (has_only_baselines(&side->release))
            continue;
        if (!side->headers.count)
            return FAIL(error, "%s: has no %s", side->folder, headers->items[0]);
        side->declared = result_add_model(diff->result);
        if (!input_load(&side->input, side->declared, error))
            return false;
    }
    return true;
}

static bool is_described_by_headers(const struct side *side, const struct release_library *library)
{
    CLEANUP(linkage_deinit) struct linkage linkage = {0};
    struct error reported_on_loading;
    if (!side->declared || library->is_baseline ||
        !linkage_read(library->path, &linkage, &reported_on_loading))
        return false;
    FOR_EACH (symbol, side->declared->headers.symbols)
        if (name_map_get(&linkage.definitions, symbol->name))
            return true;
    return false;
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

static void compare_pair(struct folder_diff *diff, const struct release_library *older,
                         const struct release_library *newer)
{
    struct result *result = diff->result;
    struct section *section = add_section(result, older, true);
    section->new_name = arena_string(&result->arena, newer->path);
    struct comparison *comparison = &section->comparison;
    // Under headers that are another library's, nothing of this one would be checked.
    bool described = older->is_baseline ? is_described_by_headers(&diff->sides[NEW], newer)
                                        : is_described_by_headers(&diff->sides[OLD], older);
    if (!described && diff->sides[OLD].declared && !older->is_baseline)
        VEC_PUSH(comparison->limits,
                 "the headers declare none of its symbols, so all of them count as public");
    diff->headers_were_compared |= described;

    struct input inputs[SIDES] = {diff->sides[OLD].input, diff->sides[NEW].input};
    struct model *models[SIDES] = {result_add_model(result), result_add_model(result)};
    inputs[OLD].path = section->old_name;
    inputs[NEW].path = section->new_name;
    if (!described || older->is_baseline)
        inputs[OLD].headers = (string_list){0};
    if (!described || newer->is_baseline)
        inputs[NEW].headers = (string_list){0};
    struct error error;
    if (!input_load_pair(inputs, models, &error)) {
        VEC_PUSH(comparison->unchecked, arena_string(&comparison->arena, error.message));
        return;
    }
    compare_models(models[OLD], models[NEW], diff->compare, comparison);
    // Among many libraries, "soname" does not say whose.
    FOR_EACH (finding, comparison->findings)
        if (finding->rule == RULE_SONAME_CHANGED)
            finding->subjects.items[0] = section->target;
    section->new_library = newer->is_baseline ? NULL : section->new_name;
    section->advice = versioning_advice(&result->arena, path_name(older->place), older->soname,
                                        newer->soname, comparison);
}

// A library that the other folder lacks may be the damaged file there, whose name is unknown.
static bool may_be_damaged_in(const struct release *release, const struct release_library *library)
{
    FOR_EACH (other, release->libraries)
        if (other->damage && same_library_stem(path_name(other->place), path_name(library->place)))
            return true;
    return false;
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
    else if (older)
        finding_add(comparison, RULE_LIBRARY_REMOVED, section->target, section->target, NULL)
            ->detail = is_plugin(library)
                           ? "It looks like a plug-in, so it matters to what opens it by name."
                           : NULL;
    else
        finding_add(comparison, RULE_LIBRARY_ADDED, section->target, NULL, section->target);
}

static void compare_sides(struct folder_diff *diff)
{
    const struct side *older = &diff->sides[OLD], *newer = &diff->sides[NEW];
    AUTO_FREE const struct release_library **partners =
        allocate(older->release.libraries.count, sizeof(const struct release_library *));
    AUTO_FREE bool *taken = allocate(newer->release.libraries.count, sizeof *taken);
    pair_libraries(&older->release, &newer->release, partners, taken);
    for (size_t i = 0; i < older->release.libraries.count; i++) {
        if (partners[i])
            compare_pair(diff, &older->release.libraries.items[i], partners[i]);
        else
            report_unpaired(diff, &older->release.libraries.items[i], true);
    }
    for (size_t i = 0; i < newer->release.libraries.count; i++)
        if (!taken[i])
            report_unpaired(diff, &newer->release.libraries.items[i], false);

    if (older->declared && newer->declared && !diff->headers_were_compared) {
        struct section *section = result_add_section(diff->result, SECTION_DIFF);
        section->target = "headers";
        section->old_name = older->folder;
        section->new_name = newer->folder;
        compare_models(older->declared, newer->declared, diff->compare, &section->comparison);
    }
}

bool diff_folders(const struct options *options, const struct compare_options *compare,
                  struct result *result, struct error *error)
{
    struct folder_diff diff = {
        .sides = {{.folder = options->operands.items[OLD]},
                  {.folder = options->operands.items[NEW]}},
        .compare = compare,
        .result = result,
    };
    bool was_read = read_sides(&diff, options, error);
    if (was_read)
        compare_sides(&diff);
    for (struct side *side = diff.sides; side < diff.sides + SIDES; side++) {
        release_deinit(&side->release);
        free(side->headers.items);
        free(side->include_dirs.items);
        free(side->debug_dirs.items);
    }
    return was_read;
}
