#include "input/input.h"

#include "baseline/baseline.h"
#include "dwarf/reader.h"
#include "headers/words.h"
#include "input/package.h"
#include "util/parallel.h"
#include "util/path.h"
#include "util/progress.h"
#include "util/used_files.h"

static bool is_wanted_layout(const void *context, enum type_kind kind, const char *name)
{
    const string_list *globs = context;
    if (kind == TYPE_ENUM)
        return false;
    if (!globs->count)
        return true;
    FOR_EACH (glob, *globs) {
        const char *pattern = without_keyword(*glob);
        // Nearly every name differs in its first letter, and fnmatch is slow to find that out.
        if ((*pattern == *name || strchr("*?[\\", *pattern)) &&
            matches_any(&(string_list){&pattern, 1, 1}, name))
            return true;
    }
    return false;
}

static bool read_layouts(const struct input *input, const struct elf_file *file,
                         const string_list *globs, bool with_holders, struct part *layouts,
                         struct error *error)
{
    const struct dwarf_request request = {.debug_dirs = &input->debug_dirs,
                                          .jobs = input->jobs,
                                          .wants = is_wanted_layout,
                                          .context = globs,
                                          .wants_holders = with_holders,
                                          .stop_at_pointers = true};
    part_init(layouts);
    if (!dwarf_read(file, &request, layouts, error))
        return false;
    if (layouts->lost_cause)
        return FAIL(error, "%s: %s", file->path, layouts->lost_cause);
    return part_finish(layouts, &file->architecture, error) || FAIL_IN(error, "%s", file->path);
}

static bool read_exports(const struct input *input, const struct elf_file *file,
                         struct part *exports, struct error *error)
{
    const struct dwarf_request request = {.debug_dirs = &input->debug_dirs, .jobs = input->jobs};
    if (!elf_read_exports(file, exports, error) ||
        (!input->symbols_only && !dwarf_read(file, &request, exports, error)))
        return false;
    if (!exports->symbols.count && input_kind_of(input->path) == INPUT_STATIC_ARCHIVE)
        return FAIL(error,
                    "%s: exports nothing; if its symbols are hidden, build it without "
                    "-fvisibility=hidden",
                    input->path);
    FOR_EACH (symbol, exports->symbols)
        symbol->forced_public =
            input->patterns && symbol_matches(&input->patterns->symbols, symbol->name);
    return part_finish(exports, &file->architecture, error) || FAIL_IN(error, "%s", file->path);
}

static bool read_library(const struct input *input, const struct elf_file *file,
                         struct model *model, struct error *error)
{
    if (!read_exports(input, file, &model->exports, error))
        return false;
    bool tracks = input->tracked && input->tracked->types.count && !input->symbols_only &&
                  !model->exports.units_missing;
    return !tracks ||
           read_layouts(input, file, &input->tracked->types, false, &model->layouts, error);
}

// The flags of an object can differ from those of a linked file, so they do not count here.
static bool adopt_architecture(const struct input *input, struct model *model,
                               struct architecture compiled, struct error *error)
{
    if (!input->path)
        model->architecture = compiled;
    compiled.abi_flags = model->architecture.abi_flags;
    if (same_architecture(&compiled, &model->architecture))
        return true;
    CLEANUP(arena_deinit) struct arena arena = {0};
    return FAIL(error, "%s is for %s, but the headers were compiled for %s; set CC and CFLAGS",
                input->path, architecture_name(&arena, &model->architecture),
                architecture_name(&arena, &compiled));
}

// Headers say nothing of Fortran, nor of C++ if they were read as C.
static void mark_undeclared_exports(const struct name_map *words, struct model *model)
{
    mark_named_exports(words, !(model->headers.measured & MEASURED_CXX), &model->exports);
    FOR_EACH (symbol, model->exports.symbols)
        symbol->forced_public |= symbol_language(symbol->name) == LANGUAGE_FORTRAN ||
                                 symbol->language == LANGUAGE_FORTRAN;
}

static bool read_public_headers(const struct input *input, struct model *model, struct error *error)
{
    const struct header_request request = {.headers = &input->headers,
                                           .include_dirs = &input->include_dirs,
                                           .defines = &input->defines,
                                           .language = input->language,
                                           .exports =
                                               model->exports.present ? &model->exports : NULL};
    const string_list none = {0};
    struct architecture compiled;
    part_deinit(&model->headers);
    return headers_read_public(&request,
                               input->patterns ? &input->patterns->ignored_constants : &none,
                               &model->headers, &compiled, error) &&
           adopt_architecture(input, model, compiled, error);
}

// The library need not use every tracked type, and has no macros, but what it has must agree.
static bool require_same_layouts(const struct input *input, const struct part *from_headers,
                                 const struct part *from_library, struct error *error)
{
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    compare_shared_layouts(from_headers, from_library, &comparison);
    if (!comparison.findings.count)
        return true;
    const struct finding *first = &comparison.findings.items[0];
    return FAIL(error,
                "%s was not built from these headers and flags: %s is %s in them, and %s in it",
                input->path, first->subjects.items[0], first->old_value, first->new_value);
}

static bool read_layout_headers(const struct input *input, struct model *model, struct error *error)
{
    if (!input->tracked || !input->tracked->types.count)
        return FAIL(error, "--layout-header needs a config (-c) with [track] types or a [pad]");
    const struct header_request request = {.headers = &input->layout_headers,
                                           .include_dirs = &input->include_dirs,
                                           .defines = &input->defines,
                                           .language = input->language};
    CLEANUP(part_deinit) struct part from_library = model->layouts;
    model->layouts = (struct part){0};
    struct architecture compiled;
    return headers_read_layouts(&request, input->tracked, &model->layouts, &compiled, error) &&
           adopt_architecture(input, model, compiled, error) &&
           (!from_library.present ||
            require_same_layouts(input, &model->layouts, &from_library, error));
}

typedef bool binary_reader(const struct input *input, const struct elf_file *file,
                           struct model *model, struct error *error);

static bool read_path(const struct input *input, binary_reader *read_binary, struct model *model,
                      struct error *error)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    AUTO_VEC string_list objects = {0};
    switch (input_kind_of(input->path)) {
    case INPUT_ELF:
        VEC_PUSH(objects, input->path);
        break;
    case INPUT_STATIC_ARCHIVE:
        if (!unpack_objects(input->path, &arena, &objects, error))
            return false;
        break;
    case INPUT_BASELINE:
        return baseline_read(input->path, model, error);
    case INPUT_PACKAGE:
    case INPUT_FOLDER:
    case INPUT_FOREIGN:
        return refuse_input(input->path, error);
    }
    CLEANUP(elf_file_close) struct elf_file file = {0};
    if (!elf_objects_open(&file, &objects, error))
        return false;
    model->architecture = file.architecture;
    return read_binary(input, &file, model, error);
}

// The compiler opens them, so nothing else would notice that they are inputs.
static void note_headers(const struct input *input, const string_list *headers)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    FOR_EACH (header, *headers) {
        note_used_file(*header);
        FOR_EACH (folder, input->include_dirs)
            note_used_file(path_join(&arena, *folder, *header));
    }
}

static bool load(const struct input *input, struct model *model, struct error *error)
{
    note_headers(input, &input->headers);
    note_headers(input, &input->layout_headers);
    if (input->path && !read_path(input, read_library, model, error))
        return false;
    if (input->headers.count && !read_public_headers(input, model, error))
        return false;
    if (input->public_names)
        mark_undeclared_exports(input->public_names, model);
    return !input->layout_headers.count || read_layout_headers(input, model, error);
}

bool input_load(const struct input *input, struct model *model, struct error *error)
{
    progress_begin();
    bool loaded = load(input, model, error);
    progress_end();
    return loaded;
}

struct pair_load {
    const struct input *inputs;
    struct model **models;
};

static bool load_side(void *context, size_t side, unsigned worker, struct error *error)
{
    (void)worker;
    const struct pair_load *pair = context;
    return load(&pair->inputs[side], pair->models[side], error);
}

bool input_load_pair(const struct input inputs[2], struct model *models[2], struct error *error)
{
    progress_begin();
    bool loaded =
        parallel_for(2, inputs[0].jobs, load_side, &(struct pair_load){inputs, models}, error);
    progress_end();
    return loaded;
}

bool input_require_types(const struct input *input, const struct model *model, struct error *error)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *loss = input->symbols_only ? NULL : describe_lost_types(&arena, model);
    return !loss || FAIL(error, "%s: %s", input->path, loss);
}

static bool read_only_layouts(const struct input *input, const struct elf_file *file,
                              struct model *model, struct error *error)
{
    return read_layouts(input, file, &input->tracked->types, true, &model->layouts, error);
}

bool input_load_layouts(const struct input *input, const string_list *globs, struct model *model,
                        struct error *error)
{
    const struct layout_request wanted = {.types = globs ? *globs : (string_list){0}};
    struct input tracking = *input;
    tracking.tracked = &wanted;
    progress_begin();
    bool loaded = read_path(&tracking, read_only_layouts, model, error);
    progress_end();
    return loaded;
}
