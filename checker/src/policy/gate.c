#include "policy/gate.h"

#include <unistd.h>

#include "baseline/baseline.h"
#include "policy/against.h"
#include "policy/audit.h"
#include "policy/baselines.h"
#include "policy/pads.h"
#include "policy/record.h"
#include "policy/requirements.h"
#include "policy/suggestions.h"
#include "policy/targets.h"
#include "policy/versioning.h"
#include "policy/waivers.h"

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

static void suggest(struct gate *gate, const struct target *target, struct section *section)
{
    struct compare_options options = gate_options(gate, gate->config, target, section);
    suggest_keys(section, &options);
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
    // Any other drift changes the layout file as a matter of course, and so does seeing more than
    // the abigate that wrote it.
    if (target->layout_path && !section->comparison.findings.count && baseline &&
        !(target->model->layouts.measured & ~baseline->layouts.measured &
          (MEASURED_CXX | MEASURED_FORTRAN)))
        check_layout_file(gate, target, section);

    gate_judge(gate, section);
    judge_soname(section, true);
    suggest(gate, target, section);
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

static const char *drift_advice(const struct gate *gate, const struct section *section,
                                bool has_break)
{
    const char *command = accept_command(gate);
    if (section->bump == BUMP_CORRECT && (gate->request->accepting || !has_break))
        return arena_printf(
            gate->arena, "The soname is now %s, so these changes need no waiver.%s",
            section->new_model->exports.soname,
            gate->request->accepting
                ? ""
                : arena_printf(gate->arena, " Run `%s` and commit what it writes.", command));
    if (section_status(section) != STATUS_FAIL)
        return NULL;
    if (!has_break)
        return arena_printf(
            gate->arena, "If the change is intended, run `%s` and commit what it writes.", command);
    // A promise is broken by a new soname too.
    bool may_bump = section->bump == BUMP_MISSING && !gate->config->promises.count;
    return arena_printf(
        gate->arena, "%sUndo or waive each break%s. Then run `%s` for any change that remains.",
        section->bump == BUMP_NEEDLESS ? "Nothing else breaks, so the soname could have stayed. "
                                       : "",
        may_bump ? ", or give the library a new soname" : "", command);
}

// A break in any target makes `accept` refuse, so this waits until all have been checked.
static void advise_on_drift(struct gate *gate)
{
    bool has_break = false;
    FOR_EACH (section, gate->result->sections)
        FOR_EACH (finding, (*section)->comparison.findings)
            has_break = has_break || finding_needs_waiver(*section, finding);
    FOR_EACH (section, gate->result->sections)
        if ((*section)->kind == SECTION_DRIFT)
            (*section)->advice = drift_advice(gate, *section, has_break);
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
    suggest(gate, target, section);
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
    waivers_find_near_misses(config, result);
    if (!request->accepting)
        audit_waivers(&gate);
    note_idle_entries(&gate);
    if (request->accepting && result_status(result) == STATUS_PASS)
        record_targets(&gate);

    if (gate.input_failed)
        *error = gate.first_error;
    return !gate.input_failed;
}
