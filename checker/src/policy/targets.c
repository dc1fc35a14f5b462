#include "policy/targets.h"

#include <fnmatch.h>

#include "policy/baselines.h"
#include "policy/record.h"
#include "util/path.h"
#include "util/used_files.h"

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
    note_used_file(path_join(gate->arena, gate->own.folder, ACCEPTED_FILE));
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

static void copy_symbols(struct arena *arena, struct part *part)
{
    if (part->symbols.count)
        part->symbols.items = arena_copy(arena, part->symbols.items, part->symbols.count,
                                         sizeof *part->symbols.items);
}

// Other files with the same text share a dump's model, so the target gets its own symbols.
static struct model *measure(struct gate *gate, const struct target *target, struct error *error)
{
    if (target->config) {
        struct model *model = result_add_model(gate->result);
        return gate->request->measure(gate->request->context, target->config, model, error) ? model
                                                                                            : NULL;
    }
    const char *path = baseline_path(gate->arena, measured_folder(gate), target->name);
    const struct model *dump = gate_load_file(gate, NULL, path, error);
    if (!dump)
        return NULL;
    struct model *model = arena_copy(gate->arena, dump, 1, sizeof *model);
    copy_symbols(gate->arena, &model->exports);
    return model;
}

// A baseline that cannot be read is reported where it is compared.
static bool follow_moved(struct gate *gate, const struct snapshot *snapshot, const char *path,
                         const struct target *target, struct model *model, struct error *error)
{
    const struct gate_request *request = gate->request;
    const struct model *older = gate_load_file(gate, snapshot->commit, path, error);
    return !older || request->follow_moved(request->context, target->config, older, model, error);
}

// This changes the model, so it is done for every baseline before any is compared.
static bool follow_all_moved(struct gate *gate, const struct snapshot *snapshot,
                             const struct target *target, struct model *model, struct error *error)
{
    bool followed =
        gate->request->no_drift || !list_has(&snapshot->names, target->name) ||
        follow_moved(gate, snapshot, baseline_path(gate->arena, snapshot->folder, target->name),
                     target, model, error);
    FOR_EACH (promise, snapshot->config->promises)
        if (followed && gate_wants_promise(gate, promise) && promise_applies(promise, target->name))
            followed = follow_moved(gate, snapshot, promised_path(gate->arena, snapshot, promise),
                                    target, model, error);
    return followed;
}

bool gate_load_target(struct gate *gate, struct target *target)
{
    struct error error;
    struct model *model = measure(gate, target, &error);
    if (!model || !follow_all_moved(gate, &gate->own, target, model, &error) ||
        (gate->base.commit && !follow_all_moved(gate, &gate->base, target, model, &error))) {
        gate_input_failed(gate, gate_add_section(gate, SECTION_CONFIG, target->name), &error);
        return false;
    }
    target->model = model;
    if (gate->request->no_drift || !list_has(&gate->own.names, target->name))
        return true;
    const char *path = baseline_path(gate->arena, gate->own.folder, target->name);
    target->baseline = gate_load_file(gate, NULL, path, &error);
    if (!target->baseline)
        gate_input_failed(gate, gate_add_section(gate, SECTION_DRIFT, target->name), &error);
    return true;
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
    copy_symbols(gate->arena, exports);
    FOR_EACH (symbol, exports->symbols)
        if (symbol_is_public(target->baseline, symbol) && !symbol_is_public(complete, symbol))
            symbol->forced_public = true;
    return complete;
}
