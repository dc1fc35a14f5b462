#include "policy/gate_state.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "baseline/baseline.h"
#include "policy/waivers.h"

void gate_deinit(struct gate *gate)
{
    FOR_EACH (file, gate->files)
        free(file->text);
    free(gate->files.items);
    name_map_deinit(&gate->file_numbers);
    free(gate->own.names.items);
    free(gate->base.names.items);
    free(gate->targets.items);
    free(gate->known_targets.items);
}

bool list_has(const string_list *list, const char *text)
{
    FOR_EACH (item, *list)
        if (same_text(*item, text))
            return true;
    return false;
}

bool is_promised_baseline(const struct config *config, const char *name)
{
    FOR_EACH (promise, config->promises)
        if (same_text(promise->baseline, name))
            return true;
    return false;
}

bool gate_wants_promise(const struct gate *gate, const struct promise *promise)
{
    const string_list *globs = gate->request->promises;
    return !gate->request->no_promises &&
           (!globs->count || matches_any(globs, promise->heading.name));
}

static bool same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return same_text(a, b) || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                               first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

bool gate_is_foreign(const struct gate *gate)
{
    const struct gate_request *request = gate->request;
    return request->no_drift || request->no_promises || request->promises->count ||
           !same_folder(gate->own.folder, gate->config->baselines);
}

struct section *gate_add_section(struct gate *gate, enum section_kind kind, const char *target)
{
    struct section *section = result_add_section(gate->result, kind);
    section->target = target;
    return section;
}

void gate_unchecked(struct gate *gate, const char *target, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vprintf(gate->arena, format, arguments);
    va_end(arguments);
    struct section *section = gate_add_section(gate, SECTION_CONFIG, target);
    VEC_PUSH(section->comparison.unchecked, note);
}

void gate_input_failed(struct gate *gate, struct section *section, const struct error *error)
{
    VEC_PUSH(section->comparison.unchecked, arena_string(gate->arena, error->message));
    if (!gate->input_failed)
        gate->first_error = *error;
    gate->input_failed = true;
}

// Most dumps equal their baselines, so looking for the same text halves the parsing.
static const struct model *load_file(struct gate *gate, const struct commit *commit,
                                     const char *path, struct error *error)
{
    const char *label = files_label(commit, gate->arena, path);
    uint32_t number = name_map_get(&gate->file_numbers, label);
    if (number)
        return gate->files.items[number - 1].model;
    AUTO_VEC text_buffer text = {0};
    if (!files_read(commit, path, BASELINE_SIZE_LIMIT, &text, error))
        return NULL;

    struct loaded_file loaded = {0};
    FOR_EACH (file, gate->files)
        if (same_text(file->text, text.items))
            loaded.model = file->model;
    if (!loaded.model) {
        struct model *model = result_add_model(gate->result);
        loaded.model = model;
        loaded.text = memcpy(allocate(text.count + 1, 1), text.items, text.count);
        if (!baseline_parse(text.items, label, model, error)) {
            free(loaded.text);
            return NULL;
        }
    }
    VEC_PUSH(gate->files, loaded);
    name_map_entry(&gate->file_numbers, label)->value = (uint32_t)gate->files.count;
    return loaded.model;
}

const struct model *gate_load_baseline(struct gate *gate, const struct snapshot *snapshot,
                                       const char *name, struct section *section)
{
    struct error error;
    const char *path = baseline_path(gate->arena, snapshot->folder, name);
    const struct model *model = load_file(gate, snapshot->commit, path, &error);
    if (!model)
        gate_input_failed(gate, section, &error);
    return model;
}

const struct model *gate_load_promised(struct gate *gate, const struct snapshot *snapshot,
                                       const struct promise *promise, struct section *section)
{
    // A folder given with --baselines need not repeat the releases that the config promises.
    bool listed = list_has(&snapshot->names, promise->baseline);
    const char *folder = listed ? snapshot->folder : snapshot->config->baselines;
    const char *path = baseline_path(gate->arena, folder, promise->baseline);
    struct error error;
    const struct model *model = load_file(gate, snapshot->commit, path, &error);
    if (!model) {
        if (!listed)
            error_prefix(&error, "%s: [promise %s]", promise->heading.place, promise->heading.name);
        gate_input_failed(gate, section, &error);
    }
    return model;
}

static const char *measured_folder(const struct gate *gate)
{
    return gate->request->measured ? gate->request->measured : gate->config->measured;
}

static void add_target(struct gate *gate, const char *name, const struct target_config *config)
{
    VEC_PUSH(gate->known_targets, name);
    if (!gate->request->only->count || matches_any(gate->request->only, name))
        VEC_PUSH(gate->targets, (struct target){.name = name, .config = config});
}

const struct target *gate_target(const struct gate *gate, const char *name)
{
    FOR_EACH (target, gate->targets)
        if (same_text(target->name, name))
            return target;
    return NULL;
}

static bool add_measurable_targets(struct gate *gate, struct error *error)
{
    const char *folder = measured_folder(gate);
    AUTO_VEC string_list dumps = {0};
    if (folder && same_folder(folder, gate->own.folder))
        return FAIL(error, "%s holds the baselines, so it cannot be the measured folder", folder);
    if (folder && !files_list_baselines(NULL, folder, gate->arena, &dumps, error))
        return false;
    FOR_EACH (name, dumps)
        add_target(gate, *name, NULL);
    if (gate->request->measured)
        return true;
    FOR_EACH (target, gate->config->targets) {
        const struct heading *heading = &target->heading;
        if (list_has(&dumps, heading->name))
            return FAIL(error, "%s: [target %s] is also in %s; delete one of the two",
                        heading->place, heading->name, folder);
        add_target(gate, heading->name, target);
    }
    return true;
}

static void note_unmeasured_targets(struct gate *gate)
{
    const string_list *only = gate->request->only;
    FOR_EACH (name, gate->own.names) {
        if (list_has(&gate->known_targets, *name) || is_promised_baseline(gate->config, *name))
            continue;
        VEC_PUSH(gate->known_targets, *name);
        if (!only->count || matches_any(only, *name))
            gate_unchecked(gate, *name,
                           "there is a baseline in %s but no measurement. Measure the target, "
                           "leave it out with --only, or delete its baseline",
                           gate->own.folder);
    }
    FOR_EACH (glob, *only) {
        bool matches = false;
        FOR_EACH (name, gate->known_targets)
            matches = matches || fnmatch(*glob, *name, 0) == 0;
        if (matches)
            continue;
        const char *nearest =
            nearest_word(*glob, gate->known_targets.items, gate->known_targets.count);
        gate_unchecked(gate, NULL, "--only %s matches no target%s%s", *glob,
                       nearest ? "; the nearest is " : "", nearest ? nearest : "");
    }
}

bool gate_find_targets(struct gate *gate, struct error *error)
{
    if (!files_list_baselines(NULL, gate->own.folder, gate->arena, &gate->own.names, error) ||
        !add_measurable_targets(gate, error))
        return false;
    if (!gate->known_targets.count && !gate->request->only->count) {
        const char *folder = measured_folder(gate);
        return folder ? FAIL(error, "nothing to check: %s has no NAME.abi dumps", folder)
                      : FAIL(error, "nothing to check: %s has no [target] and no measured folder",
                             gate->config->path);
    }
    note_unmeasured_targets(gate);
    return true;
}

static const struct model *measure(struct gate *gate, const struct target *target,
                                   struct error *error)
{
    if (!target->config)
        return load_file(gate, NULL,
                         baseline_path(gate->arena, measured_folder(gate), target->name), error);
    struct model *model = result_add_model(gate->result);
    return gate->request->measure(gate->request->context, target->config, model, error) ? model
                                                                                        : NULL;
}

bool gate_load_target(struct gate *gate, struct target *target)
{
    struct error error;
    target->model = measure(gate, target, &error);
    if (!target->model) {
        gate_input_failed(gate, gate_add_section(gate, SECTION_CONFIG, target->name), &error);
        return false;
    }
    if (gate->request->no_drift || !list_has(&gate->own.names, target->name))
        return true;
    const char *path = baseline_path(gate->arena, gate->own.folder, target->name);
    target->baseline = load_file(gate, NULL, path, &error);
    if (!target->baseline)
        gate_input_failed(gate, gate_add_section(gate, SECTION_DRIFT, target->name), &error);
    return true;
}

void gate_compare(const struct gate *gate, const struct config *config, const struct target *target,
                  const struct model *older, struct section *section)
{
    struct compare_options options = {
        .patterns = &config->patterns,
        .symbols_only =
            gate->request->symbols_only || (target->config && target->config->symbols_only),
        .tracked_layouts = section->kind == SECTION_DRIFT,
    };
    section->new_name = target->name;
    section->new_library = target->config ? target->config->library : NULL;
    compare_models(older, target->model, &options, &section->comparison);
}

void gate_judge(struct gate *gate, struct section *section)
{
    comparison_sort(&section->comparison);
    waivers_apply(gate->config, &section->comparison);
    fail_findings(&section->comparison, VERDICT_BREAK);
}

const struct model *gate_complete_model(struct gate *gate, const struct target *target)
{
    if (!target->model || !target->baseline)
        return target->model ? target->model : target->baseline;
    struct model *complete = arena_copy(gate->arena, target->model, 1, sizeof *complete);
    for (size_t kind = 0; kind < PART_COUNT; kind++)
        if (!complete->parts[kind].present)
            complete->parts[kind] = target->baseline->parts[kind];
    if (target->model->exports.present)
        return complete;

    // Whether a symbol went with its declaration shows only in the library. Until that is measured
    // the symbol stays public, or its removal would pass as a private one.
    struct part *exports = &complete->exports;
    if (!exports->symbols.count)
        return complete;
    exports->symbols.items = arena_copy(gate->arena, exports->symbols.items, exports->symbols.count,
                                        sizeof *exports->symbols.items);
    FOR_EACH (symbol, exports->symbols)
        if (symbol_is_public(target->baseline, symbol) && !symbol_is_public(complete, symbol))
            symbol->forced_public = true;
    return complete;
}
