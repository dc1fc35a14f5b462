#include "policy/gate.h"

#include <fnmatch.h>
#include <unistd.h>

#include "baseline/baseline.h"
#include "policy/against.h"
#include "policy/audit.h"
#include "policy/pads.h"
#include "policy/record.h"

// For a target without a baseline, the last release that it is promised to follow.
static const struct model *earlier_model(struct gate *gate, const struct target *target,
                                         struct section *section)
{
    const struct promise *last = NULL;
    FOR_EACH (promise, gate->config->promises)
        if (gate_wants_promise(gate, promise) && promise_applies(promise, target->name))
            last = promise;
    if (target->baseline || !last)
        return target->baseline;
    return gate_load_promised(gate, &gate->own, last, section);
}

static void check_pads(struct gate *gate, struct target *target)
{
    if (!gate->config->pads.count && !(gate->base.commit && gate->base.config->pads.count))
        return;
    struct section *section = gate_add_section(gate, SECTION_PADS, target->name);
    section->new_name = target->name;
    section->new_library = target->config ? target->config->library : NULL;
    struct pad_check check = {.target = target->name, .model = target->model};
    check.budgeted = gate->base.commit ? against_baseline(gate, target, section) : NULL;
    check.earlier = check.budgeted ? check.budgeted : earlier_model(gate, target, section);
    FOR_EACH (pad, gate->config->pads) {
        struct pad_usage usage;
        if (pad_applies(pad, target->name) && pad_check(&check, pad, &section->comparison, &usage))
            VEC_PUSH(gate->result->pads, usage);
    }
    if (gate->base.commit)
        against_check_pads(gate, &check, section);
    gate_judge(gate, section);
}

static void render_layouts(struct gate *gate, struct target *target, size_t first_pad)
{
    const char *folder = gate->request->layouts ? gate->request->layouts : gate->config->layouts;
    if (!folder || !target->model->layouts.present)
        return;
    size_t pad_count = gate->result->pads.count - first_pad;
    AUTO_VEC text_buffer text = {0};
    gate->request->render_layouts(target->name, target->model,
                                  pad_count ? gate->result->pads.items + first_pad : NULL,
                                  pad_count, &text);
    target->layout_text = text_take(&text, gate->arena);
    target->layout_path =
        path_join(gate->arena, folder, arena_printf(gate->arena, "%s.txt", target->name));
}

// Line ends and the width of spaces are an editor's doing.
static bool same_words(const char *a, const char *b)
{
    static const char spaces[] = " \t\r\n";
    for (size_t length = 1; length; a += length, b += length) {
        a += strspn(a, spaces);
        b += strspn(b, spaces);
        length = strcspn(a, spaces);
        if (length != strcspn(b, spaces) || memcmp(a, b, length) != 0)
            return false;
    }
    return true;
}

static void add_outdated(struct section *section, const char *subject, const char *old_value,
                         const char *detail)
{
    finding_add(&section->comparison, RULE_BASELINE_OUTDATED, subject, old_value, "measured")
        ->detail = detail;
}

static void check_layout_file(struct gate *gate, const struct target *target,
                              struct section *section)
{
    AUTO_VEC text_buffer text = {0};
    struct error error;
    bool exists = access(target->layout_path, F_OK) == 0;
    if (!files_read(NULL, target->layout_path, BASELINE_SIZE_LIMIT, &text, &error) ||
        !same_words(text.items, target->layout_text))
        add_outdated(section, "layout file", exists ? "recorded" : NULL,
                     arena_printf(gate->arena, "The target's file in %s %s.",
                                  path_folder(gate->arena, target->layout_path),
                                  exists ? "does not show this build" : "is missing"));
}

static void check_drift(struct gate *gate, const struct target *target)
{
    const struct model *baseline = target->baseline;
    if (!baseline && list_has(&gate->own.names, target->name))
        return; // it could not be read, which has been said
    struct section *section = gate_add_section(gate, SECTION_DRIFT, target->name);
    section->old_name = baseline_path(gate->arena, gate->own.folder, target->name);
    section->new_name = target->name;
    if (baseline)
        gate_compare(gate, gate->config, target, baseline, section);
    else
        add_outdated(
            section, "baseline", NULL,
            arena_printf(gate->arena, "The target has no baseline in %s yet.", gate->own.folder));
    for (size_t kind = 0; baseline && kind < PART_COUNT; kind++)
        if (target->model->parts[kind].present && !baseline->parts[kind].present)
            add_outdated(section, part_name(kind), NULL, "The baseline lacks this part.");
    // Any other drift changes the layout file as a matter of course.
    if (target->layout_path && !section->comparison.findings.count)
        check_layout_file(gate, target, section);

    gate_judge(gate, section);
    if (!gate->request->accepting)
        FOR_EACH (finding, section->comparison.findings)
            finding->fails = true;
}

static const char *accept_command(const struct gate *gate)
{
    const struct config *config = gate->config;
    if (config->accept_command)
        return config->accept_command;
    if (same_text(config->path, DEFAULT_CONFIG))
        return "abigate accept";
    return arena_printf(gate->arena, "abigate accept -c %s", config->path);
}

// A break in any target makes `accept` refuse, so this waits until all have been checked.
static void advise_on_drift(struct gate *gate)
{
    bool has_break = false;
    FOR_EACH (section, gate->result->sections)
        FOR_EACH (finding, (*section)->comparison.findings)
            has_break = has_break || finding_needs_waiver(*section, finding);
    const char *advice = arena_printf(
        gate->arena,
        has_break ? "Undo or waive each break. Then run `%s` for any change that remains."
                  : "If the change is intended, run `%s` and commit what it writes.",
        accept_command(gate));
    FOR_EACH (section, gate->result->sections)
        if ((*section)->kind == SECTION_DRIFT && section_status(*section) == STATUS_FAIL)
            (*section)->advice = advice;
}

static void check_promise(struct gate *gate, const struct target *target,
                          const struct promise *promise)
{
    struct section *section = gate_add_section(gate, SECTION_PROMISE, target->name);
    section->old_name = promise->baseline;
    const struct model *older = gate_load_promised(gate, &gate->own, promise, section);
    if (!older)
        return;
    gate_compare(gate, gate->config, target, older, section);
    gate_judge(gate, section);
    if (section_status(section) == STATUS_FAIL)
        section->advice = arena_printf(gate->arena,
                                       "[promise %s] says that programs built against %s keep "
                                       "working. Undo the change, or waive it.",
                                       promise->heading.name, promise->baseline);
}

static void check_target(struct gate *gate, struct target *target)
{
    if (!gate_load_target(gate, target))
        return;
    size_t first_pad = gate->result->pads.count;
    check_pads(gate, target);
    if (!gate->request->no_drift) {
        render_layouts(gate, target, first_pad);
        check_drift(gate, target);
    }
    FOR_EACH (promise, gate->config->promises)
        if (gate_wants_promise(gate, promise) && promise_applies(promise, target->name))
            check_promise(gate, target, promise);
    if (gate->base.commit)
        against_check_target(gate, target);
}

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

// An entry that matches nothing checks nothing, and would pass for ever.
static void require_matches(struct gate *gate)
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

static void note_skipped_targets(struct gate *gate)
{
    AUTO_VEC text_buffer names = {0};
    FOR_EACH (name, gate->known_targets)
        if (gate->request->only->count && !matches_any(gate->request->only, *name))
            text_printf(&names, "%s%s", names.count ? ", " : "", *name);
    if (!names.count || gate->request->no_drift)
        return;
    struct section *section = gate_add_section(gate, SECTION_CONFIG, NULL);
    VEC_PUSH(section->comparison.limits,
             arena_printf(gate->arena, "these targets were left out: %s", names.items));
}

bool gate_run(struct config *config, struct config *base_config, const struct gate_request *request,
              struct result *result, struct error *error)
{
    CLEANUP(gate_deinit)
    struct gate gate = {
        .config = config,
        .request = request,
        .result = result,
        .arena = &result->arena,
        .own = {.config = config,
                .folder = request->baselines ? request->baselines : config->baselines},
    };
    if ((request->against && !against_open(&gate, base_config, error)) ||
        !gate_find_targets(&gate, error))
        return false;

    FOR_EACH (target, gate.targets)
        check_target(&gate, target);
    require_matches(&gate);
    note_skipped_targets(&gate);
    if (gate.base.commit)
        against_check_config(&gate);
    advise_on_drift(&gate);
    if (!request->accepting)
        audit_waivers(&gate);
    else if (result_status(result) == STATUS_PASS)
        record_targets(&gate);

    if (gate.input_failed)
        *error = gate.first_error;
    return !gate.input_failed;
}
