#include "policy/audit.h"

#include "model/spelling.h"
#include "policy/baselines.h"
#include "policy/ini_value.h"
#include "policy/pads.h"
#include "policy/record.h"
#include "policy/targets.h"
#include "policy/waivers.h"

// Only --against can use a waiver for a removed check, and only until the branch is merged.
static bool may_be_stale(const struct waiver *waiver)
{
    return !waiver->used && !waiver_expired(waiver) && waiver->rule != RULE_CHECK_REMOVED;
}

static void use_recorded_waivers(struct gate *gate, struct section *section)
{
    CLEANUP(config_deinit) struct config accepted = {0};
    struct error error;
    if (!record_read_accepted(gate, &accepted, &error)) {
        gate_input_failed(gate, section, &error);
        return;
    }
    AUTO_VEC waiver_matches matches = {0};
    FOR_EACH (entry, accepted.waivers) {
        struct finding change = record_change(entry);
        waivers_find(gate->config, &change, change.subjects.items[0], &matches);
        FOR_EACH (match, matches)
            waiver_use(match);
    }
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

// Headers may declare a symbol, but only a library shows these changes to it.
static bool is_about_exports(enum rule_id rule)
{
    return rule == RULE_SYMBOL_REMOVED || rule == RULE_SYMBOL_ADDED ||
           rule == RULE_SYMBOL_KIND_CHANGED || rule == RULE_SYMBOL_LINKAGE_CHANGED ||
           rule == RULE_OBJECT_BECAME_PROTECTED || rule == RULE_FUNCTION_BECAME_PROTECTED ||
           rule == RULE_OBJECT_SIZE_CHANGED;
}

// Where the baselines have each waiver's subject.
struct census {
    struct config *config;
    struct arena arena;
    waiver_matches matches;
    bool *measured, *unmeasured; // by waiver

    // The part that is being gone through.
    bool is_exports, is_measured;
};

static void count_subject(struct census *census, const char *subject)
{
    waivers_find(census->config, NULL, subject, &census->matches);
    bool *found = census->is_measured ? census->measured : census->unmeasured;
    FOR_EACH (match, census->matches)
        if (census->is_exports || !is_about_exports(match->waiver->rule))
            found[match->waiver - census->config->waivers.items] = true;
}

static void count_type(struct census *census, const struct type *type)
{
    struct arena *arena = &census->arena;
    const char *tagged = arena_printf(arena, "%s %s", kind_keyword(type->kind), type->name);
    count_subject(census, type->name);
    count_subject(census, tagged);
    FOR_EACH (member, type->members)
        if (member->name)
            count_subject(census, type->kind == TYPE_ENUM
                                      ? member->name
                                      : arena_printf(arena, "%s.%s", tagged, member->name));
}

static void count_part(struct census *census, const struct part *part)
{
    if (part->soname)
        count_subject(census, part->soname);
    FOR_EACH (version, part->versions)
        count_subject(census, *version);
    FOR_EACH (symbol, part->symbols) {
        count_subject(census, symbol->name);
        count_subject(census, spell_symbol(&census->arena, symbol));
    }
    FOR_EACH (constant, part->constants)
        count_subject(census, constant->name);
    FOR_EACH (id, part->named)
        count_type(census, type_at(&part->table, *id));
    arena_deinit(&census->arena);
    census->arena = (struct arena){0};
}

// Returns whether every target has a measurement or a baseline.
static bool take_census(struct gate *gate, struct census *census, struct section *section)
{
    bool is_whole = true;
    FOR_EACH (name, gate->known_targets) {
        struct target target = known_target(gate, *name, section);
        is_whole = is_whole && (target.model || target.baseline);
        for (size_t kind = 0; target.baseline && kind < PART_COUNT; kind++) {
            census->is_exports = kind == PART_EXPORTS;
            census->is_measured = !is_unmeasured(&target, kind);
            count_part(census, &target.baseline->parts[kind]);
        }
    }
    free(census->matches.items);
    return is_whole;
}

static void add_stale(struct gate *gate, struct waiver *waiver, struct section *section)
{
    const char *cause = waiver->near_miss;
    waiver->near_miss = NULL; // it needs no note as well
    struct finding *finding = finding_add(&section->comparison, RULE_WAIVER_STALE,
                                          waiver->heading.name, "waiver", "unused");
    finding->cause = cause;
    finding->detail = arena_printf(gate->arena, "Nothing needs the waiver at %s, for %s of %s. %s",
                                   waiver->heading.place, rules[waiver->rule].id,
                                   waiver_subjects(gate->arena, waiver),
                                   cause ? "Correct it, or delete it." : "Delete it.");
}

static bool has_older_baseline(const struct gate *gate)
{
    FOR_EACH (target, gate->targets)
        for (size_t kind = 0; target->model && target->baseline && kind < PART_COUNT; kind++)
            if (target->baseline->parts[kind].is_format_1 &&
                !target->baseline->parts[kind].measured && target->model->parts[kind].measured)
                return true;
    return false;
}

// The release that wrote the baselines may have needed it for a false alarm, and a new abigate must
// not fail a library that has not changed.
static void note_obsolete(struct gate *gate, const struct waiver *waiver, struct section *section)
{
    VEC_PUSH(section->notes,
             arena_printf(gate->arena,
                          "%s: nothing needs [waiver %s]; delete it, since it is stale once "
                          "accept has upgraded the baselines",
                          waiver->heading.place, waiver->heading.name));
}

static bool anything_unchecked(const struct result *result)
{
    FOR_EACH (section, result->sections)
        if ((*section)->comparison.unchecked.count)
            return true;
    return false;
}

static bool has_idle_subject(const struct waiver *waiver)
{
    bool idle = false;
    for (size_t i = 0; waiver->used && i < waiver->subjects.count; i++)
        idle = idle || !waiver->subject_used[i];
    return idle && waiver->rule != RULE_CHECK_REMOVED;
}

static bool any_may_be_idle(const struct config *config)
{
    FOR_EACH (waiver, config->waivers)
        if (may_be_stale(waiver) || has_idle_subject(waiver))
            return true;
    return false;
}

static void note_idle_subjects(struct gate *gate, const struct waiver *waiver,
                               struct section *section)
{
    AUTO_VEC text_buffer names = {0};
    for (size_t i = 0; i < waiver->subjects.count; i++)
        if (!waiver->subject_used[i])
            text_printf(&names, "%s%s", names.count ? ", " : "",
                        name_of_glob(gate->arena, waiver->subjects.items[i]));
    VEC_PUSH(section->notes,
             arena_printf(gate->arena, "%s: [waiver %s] is not needed for %s",
                          waiver->heading.place, waiver->heading.name, names.items));
}

static void find_stale(struct gate *gate, struct section *section)
{
    struct config *config = gate->config;
    use_recorded_waivers(gate, section);
    FOR_EACH (name, gate->known_targets)
        if (any_may_be_idle(config))
            use_waivers_of_unmeasured(gate, known_target(gate, *name, section), section);
    // A comparison that could not be made might have used any waiver.
    if (anything_unchecked(gate->result) || !any_may_be_idle(config))
        return;
    AUTO_FREE bool *measured = allocate(config->waivers.count, sizeof *measured);
    AUTO_FREE bool *unmeasured = allocate(config->waivers.count, sizeof *unmeasured);
    struct census census = {.config = config, .measured = measured, .unmeasured = unmeasured};
    bool is_whole = take_census(gate, &census, section);
    for (size_t i = 0; i < config->waivers.count; i++) {
        struct waiver *waiver = &config->waivers.items[i];
        // A subject that is nowhere at all counts as checked: no run could use its waiver.
        bool is_nowhere_else = is_whole && !unmeasured[i];
        bool is_stale = may_be_stale(waiver) && (measured[i] || is_nowhere_else);
        if (is_stale && has_older_baseline(gate))
            note_obsolete(gate, waiver, section);
        else if (is_stale)
            add_stale(gate, waiver, section);
        else if (has_idle_subject(waiver) && is_nowhere_else)
            note_idle_subjects(gate, waiver, section);
    }
}

void audit_waivers(struct gate *gate)
{
    if (!gate->config->waivers.count)
        return;
    struct section *section = gate_add_section(gate, SECTION_WAIVERS, NULL);
    FOR_EACH (waiver, gate->config->waivers) {
        if (!waiver_expired(waiver))
            continue;
        waiver->near_miss = NULL; // the finding says it
        finding_add(&section->comparison, RULE_WAIVER_EXPIRED, waiver->heading.name,
                    waiver->expires, "expired")
            ->detail = arena_printf(gate->arena,
                                    "The waiver at %s has ended. Fix the finding and delete "
                                    "the waiver, or renew it.",
                                    waiver->heading.place);
    }
    if (!gate_is_foreign(gate) && any_may_be_idle(gate->config))
        find_stale(gate, section);
    comparison_sort(&section->comparison);
    fail_findings(&section->comparison, VERDICT_BREAK);
}
