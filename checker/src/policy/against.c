#include "policy/against.h"

#include <inttypes.h>

#include "policy/baselines.h"
#include "policy/pads.h"
#include "policy/targets.h"
#include "policy/versioning.h"
#include "policy/waivers.h"

#define CHECKED "checked"

bool against_open(struct gate *gate, struct config *config, struct error *error)
{
    struct commit *commit = arena_allocate(gate->arena, 1, sizeof *commit);
    const char *path = gate->config->path;
    if (!commit_open(gate->request->against, path_folder(gate->arena, path), gate->arena, commit,
                     error))
        return false;
    if (!config_read_at(commit, path_name(path), config, error))
        return FAIL_IN(error, "--against needs a commit that has the config");
    gate->base = (struct snapshot){.commit = commit, .config = config, .folder = config->baselines};
    return files_list_baselines(commit, config->baselines, gate->arena, &gate->base.names, error);
}

const struct model *against_baseline(struct gate *gate, const struct target *target,
                                     struct section *section)
{
    bool has_one = list_has(&gate->base.names, target->name);
    return has_one ? gate_load_baseline(gate, &gate->base, target->name, section) : NULL;
}

// `new_value` is NULL for something that is gone.
static void add_removal(const struct gate *gate, struct section *section, const char *kind,
                        const char *name, const char *old_value, const char *new_value)
{
    const char *subject = arena_printf(gate->arena, "%s %s", kind, name);
    struct finding *finding =
        finding_add(&section->comparison, RULE_CHECK_REMOVED, subject, old_value, new_value);
    finding->detail =
        arena_printf(gate->arena, "This branch checks less than %s.", gate->base.commit->ref);
}

static bool is_as_strict(const struct pad *pad, const struct pad *base)
{
    return same_text(pad->type, base->type) && same_text(pad->limit_macro, base->limit_macro) &&
           pad->limit <= base->limit && (!base->size || pad->size == base->size) &&
           (!base->padded || same_text(pad->padded, base->padded));
}

static const char *describe_pad(struct arena *arena, const struct pad *pad)
{
    AUTO_VEC text_buffer text = {0};
    if (pad->limit_macro)
        text_printf(&text, "%s in %s", pad->type, pad->limit_macro);
    else
        text_printf(&text, "%s in %" PRIu64, pad->type, pad->limit);
    if (pad->size)
        text_printf(&text, ", %s of %" PRIu64, pad->padded ? pad->padded : "size", pad->size);
    return text_take(&text, arena);
}

void against_check_pads(struct gate *gate, const struct pad_check *check, struct section *section)
{
    FOR_EACH (base, gate->base.config->pads) {
        bool kept = !pad_applies(base, check->target);
        const char *successor = NULL;
        FOR_EACH (pad, gate->config->pads) {
            if (!pad_applies(pad, check->target))
                continue;
            kept = kept || is_as_strict(pad, base);
            if (same_text(pad->heading.name, base->heading.name))
                successor = describe_pad(gate->arena, pad);
        }
        if (kept)
            continue;
        add_removal(gate, section, "pad", base->heading.name, describe_pad(gate->arena, base),
                    successor);

        // If its types are no longer measured, that finding says it all, and can be waived.
        size_t unchecked = section->comparison.unchecked.count;
        struct pad_usage usage;
        pad_check(check, base, &section->comparison, &usage);
        section->comparison.unchecked.count = unchecked;
    }
}

static struct section *add_base_section(struct gate *gate, const char *target, const char *baseline)
{
    struct section *section = gate_add_section(gate, SECTION_PROMISE, target);
    section->old_name = files_label(gate->base.commit, gate->arena, baseline);
    return section;
}

static void judge(struct gate *gate, struct section *section, bool is_promised)
{
    gate_judge(gate, section);
    // A promise outlasts a new soname, and the commit's own baseline does not.
    if (section->old_model && !is_promised)
        judge_soname(section, true);
    if (section_status(section) == STATUS_FAIL)
        section->advice =
            arena_printf(gate->arena,
                         "Changing this branch's baselines or config does not change what %s "
                         "promises. Undo the change, or waive it.",
                         gate->base.commit->ref);
}

static void check_baseline(struct gate *gate, const struct target *target)
{
    struct section *section = add_base_section(gate, target->name, target->name);
    const struct model *older = against_baseline(gate, target, section);
    if (!older) {
        if (!section->comparison.unchecked.count)
            VEC_PUSH(section->comparison.limits,
                     arena_printf(gate->arena, "%s has no baseline for the target, which is new",
                                  gate->base.commit->ref));
        return;
    }
    gate_compare(gate, gate->base.config, target, older, section);
    for (size_t kind = 0; kind < PART_COUNT; kind++)
        if (kind != PART_LAYOUTS && older->parts[kind].present &&
            !target->model->parts[kind].present)
            add_removal(gate, section, arena_printf(gate->arena, "target %s", target->name),
                        part_name(kind), CHECKED, NULL);
    judge(gate, section, false);
}

static bool same_list(const string_list *a, const string_list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = same_text(a->items[i], b->items[i]);
    return same;
}

static bool same_patterns(const struct public_patterns *a, const struct public_patterns *b)
{
    bool same = true;
    for (const struct public_key *key = public_keys; key < public_keys + public_key_count; key++)
        same = same && same_list(public_globs(a, key), public_globs(b, key));
    return same;
}

static void check_promise(struct gate *gate, const struct target *target,
                          const struct promise *base)
{
    struct section *section = add_base_section(gate, target->name, base->baseline);
    const struct model *older = gate_load_promised(gate, &gate->base, base, section);
    if (!older)
        return;
    bool kept = false, compared = false;
    FOR_EACH (promise, gate->config->promises) {
        if (!promise_applies(promise, target->name))
            continue;
        bool same_file = gate_load_promised(gate, &gate->own, promise, section) == older;
        kept = kept || same_file || same_text(promise->baseline, base->baseline);
        compared = compared || (same_file && gate_wants_promise(gate, promise));
    }
    if (compared && same_patterns(&gate->config->patterns, &gate->base.config->patterns) &&
        !section->comparison.unchecked.count) {
        // The branch's own promise has just made this very comparison.
        gate->result->sections.count--;
        return;
    }
    gate_compare(gate, gate->base.config, target, older, section);
    if (!kept)
        add_removal(gate, section, "promise", base->heading.name, base->baseline, NULL);
    judge(gate, section, true);
}

void against_check_target(struct gate *gate, const struct target *target)
{
    // The branch's baseline stands for the parts that were not measured: it is what would merge.
    struct target merged = *target;
    merged.model = gate_complete_model(gate, target);
    if (!gate->request->no_drift)
        check_baseline(gate, &merged);
    FOR_EACH (promise, gate->base.config->promises)
        if (gate_wants_promise(gate, promise) && promise_applies(promise, target->name))
            check_promise(gate, &merged, promise);
}

// Adds a finding for each of `items` that `others` lacks.
static void add_list_removals(const struct gate *gate, struct section *section, const char *key,
                              const string_list *items, const string_list *others)
{
    FOR_EACH (item, *items)
        if (!list_has(others, *item))
            add_removal(gate, section, key, *item, CHECKED, NULL);
}

static void check_patterns(const struct gate *gate, struct section *section)
{
    const struct public_patterns *older = &gate->base.config->patterns;
    const struct public_patterns *newer = &gate->config->patterns;
    FOR_EACH (glob, older->symbols)
        if (!list_has(&newer->symbols, *glob) &&
            (strpbrk(*glob, "*?[") || !matches_any(&newer->symbols, *glob)))
            add_removal(gate, section, "symbols", *glob, CHECKED, NULL);
    for (const struct public_key *key = public_keys; key < public_keys + public_key_count; key++)
        if (key->excuses)
            add_list_removals(gate, section, key->name, public_globs(newer, key),
                              public_globs(older, key));
}

// By file name alone, since a header may move.
static bool has_header(const struct target_config *target, const char *header)
{
    FOR_EACH (candidate, target->headers)
        if (same_text(path_name(*candidate), path_name(header)))
            return true;
    return false;
}

static void check_target_config(const struct gate *gate, const struct target_config *older,
                                struct section *section)
{
    const struct target_config *newer = &(struct target_config){0};
    FOR_EACH (target, gate->config->targets)
        if (same_text(target->heading.name, older->heading.name))
            newer = target;
    const char *owner = arena_printf(gate->arena, "target %s", older->heading.name);
    if (older->library && !newer->library)
        add_removal(gate, section, owner, "library", CHECKED, NULL);
    if (!older->symbols_only && newer->symbols_only)
        add_removal(gate, section, owner, "types", CHECKED, NULL);
    if (older->language == LANGUAGE_CXX && newer->language != LANGUAGE_CXX)
        add_removal(gate, section, owner, "language", CHECKED, NULL);
    add_list_removals(gate, section, arena_printf(gate->arena, "%s define", owner), &older->defines,
                      &newer->defines);
    FOR_EACH (header, older->headers)
        if (!has_header(newer, *header))
            add_removal(gate, section, arena_printf(gate->arena, "%s header", owner),
                        path_name(*header), CHECKED, NULL);
}

// All but its name and reason.
static const char *waiver_terms(struct arena *arena, const struct waiver *waiver)
{
    AUTO_VEC text_buffer terms = {0};
    text_printf(&terms, "%s %s %zu:%s %zu:%s", rules[waiver->rule].id,
                waiver->expires ? waiver->expires : "", strlen(waiver->old_value),
                waiver->old_value, strlen(waiver->new_value), waiver->new_value);
    FOR_EACH (subject, waiver->subjects)
        text_printf(&terms, " %zu:%s", strlen(*subject), *subject);
    return text_take(&terms, arena);
}

static void list_added_waivers(struct gate *gate)
{
    CLEANUP(name_map_deinit) struct name_map known = {0};
    FOR_EACH (waiver, gate->base.config->waivers)
        name_map_entry(&known, waiver_terms(gate->arena, waiver))->value = 1;
    FOR_EACH (waiver, gate->config->waivers)
        if (!name_map_get(&known, waiver_terms(gate->arena, waiver)))
            VEC_PUSH(gate->result->added_waivers,
                     (struct added_waiver){waiver->heading.name, rules[waiver->rule].id,
                                           waiver_subjects(gate->arena, waiver), waiver->reason});
}

void against_check_config(struct gate *gate)
{
    struct section *section = gate_add_section(gate, SECTION_CONFIG, NULL);
    section->old_name = files_label(gate->base.commit, gate->arena, path_name(gate->config->path));
    section->new_name = gate->config->path;
    check_patterns(gate, section);
    FOR_EACH (name, gate->base.names)
        if (!gate->request->no_drift && !is_promised_baseline(gate->base.config, *name) &&
            !list_has(&gate->known_targets, *name))
            add_removal(gate, section, "target", *name, CHECKED, NULL);
    FOR_EACH (target, gate->base.config->targets)
        if (list_has(&gate->known_targets, target->heading.name))
            check_target_config(gate, target, section);
    judge(gate, section, false);
    list_added_waivers(gate);
}
