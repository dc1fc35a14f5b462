#include "cli/input.h"

#include "elf/sonames.h"
#include "input/package.h"

enum { LIBRARIES_NAMED = 8 };

struct input input_from_options(const struct options *options, const char *path)
{
    return (struct input){
        .path = path,
        .headers = options->values[OPTION_HEADER],
        .layout_headers = options->values[OPTION_LAYOUT_HEADER],
        .include_dirs = options->values[OPTION_INCLUDE],
        .defines = options->values[OPTION_DEFINE],
        .debug_dirs = options->values[OPTION_DEBUG_DIR],
        .language = options->language,
        .symbols_only = option_given(options, OPTION_SYMBOLS_ONLY),
        .jobs = options->jobs,
    };
}

bool unpack_debug_packages(struct options *options, struct error *error)
{
    FOR_EACH (path, options->values[OPTION_DEBUG_DIR])
        if (input_kind_of(*path) == INPUT_PACKAGE &&
            !(*path = unpack_packages(&(string_list){path, 1, 1}, *path, error)))
            return false;
    return true;
}

static const struct release_library *find_successor(const struct release *release,
                                                    const char *soname)
{
    if (release->libraries.count == 1)
        return release->libraries.items;
    const struct release_library *found = NULL;
    FOR_EACH (library, release->libraries) {
        if (soname && same_text(library->soname, soname))
            return library;
        if (soname && library->soname && same_library_stem(library->soname, soname))
            found = library;
    }
    return found;
}

static bool refuse_several(const char *name, const struct release *release, struct error *error)
{
    if (!release->libraries.count)
        return FAIL(error, "%s: --only matches none of its libraries", name);
    AUTO_VEC text_buffer names = {0};
    for (size_t i = 0; i < release->libraries.count && i < LIBRARIES_NAMED; i++)
        text_printf(&names, "%s%s", i ? ", " : "", library_name(&release->libraries.items[i]));
    return FAIL(error, "%s: holds %zu libraries; pick one with --only (%s%s)", name,
                release->libraries.count, names.items,
                release->libraries.count > LIBRARIES_NAMED ? ", ..." : "");
}

bool input_choose_library(struct input *input, const struct options *options, const char *soname,
                          struct release_input *packages, struct error *error)
{
    if (!input->path || !is_release(input->path))
        return true;
    packages->name = input->path;
    struct release *release = &packages->release;
    bool opened = release_inputs_open(packages, 1, input, error);
    if (!release->is_unpacked)
        return refuse_input(input->path, error);
    if (!opened)
        return false;
    if (option_given(options, OPTION_ONLY))
        release_keep(release, &options->values[OPTION_ONLY]);
    const struct release_library *library = find_successor(release, soname);
    if (!library)
        return refuse_several(input->path, release, error);
    *input = packages->input;
    input->path = library->path;
    return true;
}
