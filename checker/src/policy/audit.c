#include "policy/audit.h"

#include "model/spelling.h"
#include "policy/pads.h"
#include "policy/record.h"
#include "policy/waivers.h"

// Only --against can use a waiver for a removed check, and only until the branch is merged.
static bool may_be_stale(const struct waiver *waiver)
{
    return !waiver->used && !waiver_expired(waiver) && waiver->rule != RULE_CHECK_REMOVED;
}

static bool any_may_be_stale(const struct config *config)
{
    FOR_EACH (waiver, config->waivers)
        if (may_be_stale(waiver))
            return true;
    return false;
}

static void use_recorded_waivers(struct gate *gate, struct section *section)
{
    CLEANUP(config_deinit) struct config accepted = {0};
    struct error error;
    if (!record_read_accepted(gate, &accepted, &error)) {
        gate_input_failed(gate, section, &error);
        return;
    }
    FOR_EACH (waiver, gate->config->waivers)
        FOR_EACH (entry, accepted.waivers)
            waiver->used = waiver->used || record_uses(entry, waiver);
}

// The target as far as this run measured it, with its baseline in any case.
static struct target known_target(struct gate *gate, const char *name, struct section *section)
{
    const struct target *checked = gate_target(gate, name);
    if (checked)
        return *checked;
    struct target target = {.name = name};
    if (list_has(&gate->own.names, name))
        target.baseline = gate_load_baseline(gate, &gate->own, name, section);
    return target;
}

static bool is_unmeasured(const struct target *target, enum part_kind kind)
{
    return target->baseline && target->baseline->parts[kind].present &&
           !(target->model && target->model->parts[kind].present);
}

// What this run did not measure may need a waiver too. The baseline tells whether it does.
static void use_waivers_of_unmeasured(struct gate *gate, struct target target,
                                      struct section *section)
{
    if (!is_unmeasured(&target, PART_HEADERS) && !is_unmeasured(&target, PART_LAYOUTS) &&
        !is_unmeasured(&target, PART_EXPORTS))
        return;
    target.model = gate_complete_model(gate, &target);
    struct section scratch = {.kind = SECTION_PROMISE};
    FOR_EACH (promise, gate->config->promises) {
        if (!promise_applies(promise, target.name))
            continue;
        const struct model *older = gate_load_promised(gate, &gate->own, promise, section);
        if (older)
            gate_compare(gate, gate->config, &target, older, &scratch);
    }
    struct pad_check check = {.target = target.name, .model = target.model};
    struct pad_usage usage;
    FOR_EACH (pad, gate->config->pads)
        if (pad_applies(pad, target.name))
            pad_check(&check, pad, &scratch.comparison, &usage);
    waivers_apply(gate->config, &scratch.comparison);
    comparison_deinit(&scratch.comparison);
}

static bool type_has_subject(const struct type *type, const string_list *globs, struct arena *arena)
{
    const char *tagged = arena_printf(arena, "%s %s", kind_keyword(type->kind), type->name);
    if (matches_any(globs, type->name) || matches_any(globs, tagged))
        return true;
    FOR_EACH (member, type->members) {
        if (!member->name)
            continue;
        const char *subject = type->kind == TYPE_ENUM
                                  ? member->name
                                  : arena_printf(arena, "%s.%s", tagged, member->name);
        if (matches_any(globs, subject))
            return true;
    }
    return false;
}

static bool part_has_subject(const struct part *part, const string_list *globs)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    bool found = part->soname && matches_any(globs, part->soname);
    FOR_EACH (version, part->versions)
        found = found || matches_any(globs, *version);
    FOR_EACH (symbol, part->symbols)
        found = found || matches_any(globs, symbol->name) ||
                matches_any(globs, spell_symbol(&arena, symbol));
    FOR_EACH (constant, part->constants)
        found = found || matches_any(globs, constant->name);
    FOR_EACH (id, part->named)
        found = found || type_has_subject(type_at(&part->table, *id), globs, &arena);
    return found;
}

// Headers may declare a symbol, but only a library shows these changes to it.
static bool is_about_exports(enum rule_id rule)
{
    return rule == RULE_SYMBOL_REMOVED || rule == RULE_SYMBOL_ADDED ||
           rule == RULE_SYMBOL_KIND_CHANGED || rule == RULE_SYMBOL_LINKAGE_CHANGED ||
           rule == RULE_OBJECT_BECAME_PROTECTED || rule == RULE_FUNCTION_BECAME_PROTECTED ||
           rule == RULE_OBJECT_SIZE_CHANGED;
}

// A subject that is nowhere at all counts as checked: no run could use its waiver.
static bool subject_was_checked(struct gate *gate, const struct waiver *waiver,
                                struct section *section)
{
    bool elsewhere = false;
    FOR_EACH (name, gate->known_targets) {
        struct target target = known_target(gate, *name, section);
        elsewhere = elsewhere || (!target.model && !target.baseline);
        for (size_t kind = 0; target.baseline && kind < PART_COUNT; kind++) {
            if ((is_about_exports(waiver->rule) && kind != PART_EXPORTS) ||
                !part_has_subject(&target.baseline->parts[kind], &waiver->subjects))
                continue;
            if (!is_unmeasured(&target, kind))
                return true;
            elsewhere = true;
        }
    }
    return !elsewhere;
}

// A waiver with a slip in its values is stale, and the finding that it was meant for shows why.
static const char *near_miss(struct gate *gate, const struct waiver *waiver)
{
    FOR_EACH (section, gate->result->sections)
        FOR_EACH (finding, (*section)->comparison.findings)
            if (finding_needs_waiver(*section, finding) &&
                matches_any(&waiver->subjects, finding->subjects.items[0]))
                return arena_printf(
                    gate->arena, "it is for %s, %s -> %s, but the change is %s, %s -> %s",
                    rules[waiver->rule].id, waiver->old_value, waiver->new_value,
                    rules[finding->rule].id, finding->old_value, finding->new_value);
    return NULL;
}

static void add_stale(struct gate *gate, const struct waiver *waiver, struct section *section)
{
    const char *cause = near_miss(gate, waiver);
    struct finding *finding = finding_add(&section->comparison, RULE_WAIVER_STALE,
                                          waiver->heading.name, "waiver", "unused");
    finding->cause = cause;
    finding->detail = arena_printf(gate->arena, "Nothing needs the waiver at %s, for %s of %s. %s",
                                   waiver->heading.place, rules[waiver->rule].id,
                                   waiver_subjects(gate->arena, waiver),
                                   cause ? "Correct it, or delete it." : "Delete it.");
}

static bool anything_unchecked(const struct result *result)
{
    FOR_EACH (section, result->sections)
        if ((*section)->comparison.unchecked.count)
            return true;
    return false;
}

static void find_stale(struct gate *gate, struct section *section)
{
    use_recorded_waivers(gate, section);
    FOR_EACH (name, gate->known_targets)
        if (any_may_be_stale(gate->config))
            use_waivers_of_unmeasured(gate, known_target(gate, *name, section), section);
    // A comparison that could not be made might have used any waiver.
    if (anything_unchecked(gate->result))
        return;
    FOR_EACH (waiver, gate->config->waivers)
        if (may_be_stale(waiver) && subject_was_checked(gate, waiver, section))
            add_stale(gate, waiver, section);
}

void audit_waivers(struct gate *gate)
{
    if (!gate->config->waivers.count)
        return;
    struct section *section = gate_add_section(gate, SECTION_WAIVERS, NULL);
    FOR_EACH (waiver, gate->config->waivers)
        if (waiver_expired(waiver))
            finding_add(&section->comparison, RULE_WAIVER_EXPIRED, waiver->heading.name,
                        waiver->expires, "expired")
                ->detail = arena_printf(gate->arena,
                                        "The waiver at %s has ended. Fix the finding and delete "
                                        "the waiver, or renew it.",
                                        waiver->heading.place);
    if (!gate_is_foreign(gate) && any_may_be_stale(gate->config))
        find_stale(gate, section);
    comparison_sort(&section->comparison);
    fail_findings(&section->comparison, VERDICT_BREAK);
}
