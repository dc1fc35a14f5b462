#include "policy/requirements.h"

#include <fnmatch.h>

#include "policy/unmatched.h"
#include "policy/waivers.h"
#include "util/file.h"

static bool promise_glob_is_used(const struct gate *gate, const char *glob)
{
    FOR_EACH (promise, gate->config->promises)
        FOR_EACH (target, gate->targets)
            if (fnmatch(glob, promise->heading.name, 0) == 0 &&
                promise_applies(promise, target->name))
                return true;
    return false;
}

// Each glob counts alone, so that a slip in one is not hidden by the others.
static void require_targets(struct gate *gate, const char *kind, const struct heading *heading,
                            const string_list *globs)
{
    FOR_EACH (glob, *globs) {
        bool matches = false;
        FOR_EACH (name, gate->known_targets)
            matches = matches || fnmatch(*glob, *name, 0) == 0;
        if (!matches)
            gate_unchecked(gate, NULL, "%s: [%s %s] is for %s, which matches no target",
                           heading->place, kind, heading->name, *glob);
    }
}

static void require_entries_apply(struct gate *gate)
{
    FOR_EACH (pad, gate->config->pads)
        require_targets(gate, "pad", &pad->heading, &pad->targets);
    FOR_EACH (promise, gate->config->promises) {
        require_targets(gate, "promise", &promise->heading, &promise->targets);
        bool applies = false;
        FOR_EACH (name, gate->known_targets)
            applies = applies || promise_applies(promise, *name);
        if (!applies && promise->except.count)
            gate_unchecked(gate, NULL, "%s: [promise %s] excepts every target",
                           promise->heading.place, promise->heading.name);
    }
}

static bool is_tracked_anywhere(const struct gate *gate, const char *glob)
{
    FOR_EACH (target, gate->targets) {
        if (!target->model)
            return true; // perhaps there, and the run is unchecked as it is
        const struct part *layouts = &target->model->layouts;
        FOR_EACH (id, layouts->named) {
            const struct type *type = type_at(&layouts->table, *id);
            if (type->name && fnmatch(glob, type->name, 0) == 0 &&
                !(type_resolved(&layouts->table, *id)->flags & FLAG_INCOMPLETE))
                return true;
        }
    }
    return false;
}

void require_matches(struct gate *gate)
{
    const struct gate_request *request = gate->request;
    FOR_EACH (glob, *request->promises)
        if (gate->targets.count && !promise_glob_is_used(gate, *glob))
            gate_unchecked(gate, NULL, "--promise %s matches no promise for these targets", *glob);
    // While baselines are recorded a few at a time, the other targets are not known yet.
    if (gate_is_foreign(gate) || (request->accepting && request->only->count))
        return;
    require_entries_apply(gate);
    if (gate->targets.count < gate->known_targets.count)
        return;
    FOR_EACH (glob, gate->config->tracked_globs)
        if (!is_tracked_anywhere(gate, *glob))
            gate_unchecked(gate, NULL,
                           "%s: [track] has %s, which matches no type in any target. Correct it, "
                           "or add the layout header that defines it",
                           gate->config->path, *glob);
}

// The compiler passes over such a folder, and may find an installed copy of a header instead.
static void note_missing_folders(const struct gate *gate, struct section *section)
{
    FOR_EACH (target, gate->targets) {
        if (!target->config)
            continue;
        const struct heading *heading = &target->config->heading;
        FOR_EACH (folder, target->config->include_dirs)
            if (!is_folder(*folder))
                VEC_PUSH(section->notes,
                         arena_printf(gate->arena,
                                      "%s: [target %s] includes %s, which is no folder",
                                      heading->place, heading->name, *folder));
    }
}

void note_idle_entries(struct gate *gate)
{
    struct section notes = {0};
    waivers_note_near_misses(gate->config, &notes);
    note_missing_folders(gate, &notes);
    AUTO_VEC model_list models = {0};
    bool sees_all = !gate_is_foreign(gate) && gate->targets.count == gate->known_targets.count;
    FOR_EACH (target, gate->targets) {
        sees_all = sees_all && target->model;
        VEC_PUSH(models, target->model);
        if (target->baseline)
            VEC_PUSH(models, target->baseline);
    }
    FOR_EACH (section, gate->result->sections)
        if ((*section)->kind == SECTION_PROMISE && (*section)->old_model)
            VEC_PUSH(models, (*section)->old_model);
    if (sees_all)
        note_unmatched_globs(gate->config, &models, &notes);
    if (!notes.notes.count)
        return;
    struct section *section = gate_add_section(gate, SECTION_CONFIG, NULL);
    section->notes = notes.notes;
    section->comparison.arena = notes.comparison.arena;
}
