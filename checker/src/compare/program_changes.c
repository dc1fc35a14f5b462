#include "compare/program_changes.h"

#include "compare/exports.h"

enum { UNCHANGED = 1 };

const struct symbol *find_linked_symbol(const struct part *older,
                                        const struct dynamic_symbol *import)
{
    const struct symbol *symbol = part_find_symbol(older, import->name);
    for (; symbol && symbol <= &VEC_LAST(older->symbols) && same_text(symbol->name, import->name);
         symbol++)
        if (import->version ? !symbol->version || same_text(symbol->version, import->version)
                            : !symbol->old_version)
            return symbol;
    return NULL;
}

struct selection {
    const struct part *exports;
    const bool *marks; // by place among the exports; NULL for all
};

// A declaration in the headers goes by its name.
static bool is_selected(const void *context, const struct symbol *symbol)
{
    const struct selection *selection = context;
    const struct part *exports = selection->exports;
    if (!selection->marks)
        return true;
    size_t place = ((uintptr_t)symbol - (uintptr_t)exports->symbols.items) / sizeof *symbol;
    if (place < exports->symbols.count)
        return selection->marks[place];
    const struct symbol *export = part_find_symbol(exports, symbol->name);
    for (; export && export <= &VEC_LAST(exports->symbols) && same_text(export->name, symbol->name);
         export ++)
        if (selection->marks[export - exports->symbols.items])
            return true;
    return false;
}

// check_loading knows better: it sees every library, and what the program was linked with.
static bool is_about_loading(const struct finding *finding)
{
    static const enum rule_id list[] = {RULE_ARCHITECTURE_CHANGED, RULE_SONAME_CHANGED,
                                        RULE_SONAME_ADDED,         RULE_VERSION_REMOVED,
                                        RULE_SYMBOL_REMOVED,       RULE_COUNT};
    return rule_is_among(finding->rule, list);
}

// What a program uses matters to it, whether or not a header declares it.
static void compare_selected(const struct change_set *set, const bool *marks,
                             struct comparison *comparison)
{
    const struct selection selection = {&set->older->exports, marks};
    const char *everything = "*";
    struct public_patterns patterns = *set->options.patterns;
    patterns.symbols = (string_list){.items = &everything, .count = 1};
    struct compare_options narrowed = set->options;
    narrowed.patterns = &patterns;
    narrowed.uses_symbol = is_selected;
    narrowed.context = &selection;
    compare_models(set->older, set->newer, &narrowed, comparison);
    size_t kept = 0;
    FOR_EACH (finding, comparison->findings)
        if (!is_about_loading(finding) && finding_verdict(finding) != VERDICT_COMPATIBLE)
            comparison->findings.items[kept++] = *finding;
    comparison->findings.count = kept;
}

static void compare_compiled_in_values(struct change_set *set)
{
    static const enum rule_id about_values[] = {RULE_CONSTANT_VALUE_CHANGED,
                                                RULE_ENUMERATOR_VALUE_CHANGED,
                                                RULE_ENUMERATOR_REMOVED, RULE_COUNT};
    const struct model older = {.architecture = set->newer->architecture,
                                .headers = set->older->headers};
    const struct model newer = {.architecture = set->newer->architecture,
                                .headers = set->newer->headers};
    struct comparison *values = &set->values;
    compare_models(&older, &newer, &set->options, values);
    size_t kept = 0;
    FOR_EACH (finding, values->findings) {
        finding->detail = "A binary does not show whether it was compiled with this value.";
        if (rule_is_among(finding->rule, about_values))
            values->findings.items[kept++] = *finding;
    }
    values->findings.count = kept;
    values->limits.count = 0;
}

void change_set_init(struct change_set *set)
{
    set->outcomes = allocate(set->older->exports.symbols.count, sizeof *set->outcomes);
    VEC_PUSH(set->comparisons, allocate(1, sizeof(struct comparison)));
    if (set->is_shared)
        compare_selected(set, NULL, &set->whole);
    if (set->older->headers.present && set->newer->headers.present)
        compare_compiled_in_values(set);
    else if (set->older->headers.present)
        VEC_PUSH(set->values.limits,
                 "constants were not compared; name the new headers with --header");
    else if (!set->options.symbols_only)
        VEC_PUSH(set->values.limits, "constants were not compared, as no headers were read");
}

void change_set_deinit(struct change_set *set)
{
    FOR_EACH (comparison, set->comparisons) {
        comparison_deinit(*comparison);
        free(*comparison);
    }
    free(set->comparisons.items);
    free(set->outcomes);
    comparison_deinit(&set->whole);
    comparison_deinit(&set->values);
}

// Then there is no need to ask which symbols cannot be checked.
static bool has_no_types(const struct change_set *set)
{
    return set->whole.unchecked.count && !set->whole.checked_by_type;
}

static bool is_eventful(const struct change_set *set, const struct comparison *comparison)
{
    return comparison->findings.count || (comparison->unchecked.count && !has_no_types(set));
}

// Most symbols have not changed, so halving finds those that have in few comparisons.
// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of `count`
static void examine(struct change_set *set, const uint32_t *places, size_t count)
{
    struct comparison *comparison = allocate(1, sizeof *comparison);
    if (!set->is_shared || is_eventful(set, &set->whole)) {
        AUTO_FREE bool *marks = allocate(set->older->exports.symbols.count, sizeof *marks);
        for (size_t i = 0; i < count; i++)
            marks[places[i]] = true;
        compare_selected(set, marks, comparison);
    }
    bool eventful = is_eventful(set, comparison);
    bool is_kept = !set->is_shared || (eventful && count == 1);
    if (is_kept) {
        VEC_PUSH(set->comparisons, comparison);
    } else {
        comparison_deinit(comparison);
        free(comparison);
    }
    if (eventful && !is_kept) {
        examine(set, places, count / 2);
        examine(set, places + count / 2, count - count / 2);
        return;
    }
    for (size_t i = 0; i < count; i++)
        set->outcomes[places[i]] = is_kept ? (uint32_t)set->comparisons.count : UNCHANGED;
}

static bool is_opaque_object(const struct part *headers, const char *name)
{
    const struct symbol *declared = part_find_symbol(headers, name);
    return declared && type_resolved(&headers->table, declared->type)->flags & FLAG_INCOMPLETE;
}

// Whoever reaches an object in the library, not in a copy, is unharmed if more follows it.
static bool only_grew_longer(const struct part *older, const struct part *newer, const char *name)
{
    const struct symbol *before = part_find_symbol(older, name),
                        *after = part_find_symbol(newer, name);
    if (!before || !after || after->size < before->size)
        return false;
    if (!before->type || !after->type)
        return true;
    const struct type *old_type = type_resolved(&older->table, before->type);
    const struct type *new_type = type_resolved(&newer->table, after->type);
    return old_type->kind == TYPE_ARRAY && new_type->kind == TYPE_ARRAY &&
           type_at(&older->table, old_type->target)->size ==
               type_at(&newer->table, new_type->target)->size;
}

bool feels_change(const struct model *older, const struct model *newer,
                  const struct finding *finding, const char *name, bool copied)
{
    if (finding->rule == RULE_OBJECT_SIZE_CHANGED)
        return copied || (!is_opaque_object(&older->headers, name) &&
                          !only_grew_longer(&older->exports, &newer->exports, name));
    if (finding->rule == RULE_OBJECT_BECAME_READ_ONLY)
        return !copied;
    if (finding->rule == RULE_OBJECT_BECAME_PROTECTED ||
        finding->rule == RULE_OBJECT_BECAME_WRITABLE)
        return copied;
    return true;
}

static const char *without_version(struct arena *arena, const char *subject)
{
    return arena_substring(arena, subject, strcspn(subject, "@"));
}

struct sifter {
    const struct change_set *set;
    struct comparison *comparison;
    struct name_map copied;
    struct name_map loader_findings; // 1 + an index in the comparison's findings
};

// A library that becomes protected or -Bsymbolic harms only the objects that it uses itself.
static bool was_judged(const struct sifter *sifter, const struct finding *finding, const char *name)
{
    uint32_t number = name_map_get(&sifter->loader_findings, name);
    struct finding *known = number ? &sifter->comparison->findings.items[number - 1] : NULL;
    if (known && known->rule == finding->rule) {
        known->cause = finding->cause;
        return true;
    }
    const struct symbol *object = part_find_symbol(&sifter->set->newer->exports, name);
    return finding->rule == RULE_OBJECT_BECAME_PROTECTED && (!object || !object->self_bound);
}

static void add_felt_finding(struct sifter *sifter, struct finding finding)
{
    struct arena *arena = &sifter->comparison->arena;
    const char **felt = arena_allocate(arena, finding.subjects.count, sizeof *felt);
    size_t count = 0;
    FOR_EACH (subject, finding.subjects) {
        const char *name = without_version(arena, *subject);
        if (!was_judged(sifter, &finding, name) &&
            feels_change(sifter->set->older, sifter->set->newer, &finding, name,
                         name_map_get(&sifter->copied, name)))
            felt[count++] = *subject;
    }
    finding.subjects.items = felt;
    finding.subjects.count = count;
    if (count)
        VEC_PUSH(sifter->comparison->findings, finding);
}

static void append_new_texts(string_list *to, const string_list *from)
{
    FOR_EACH (text, *from) {
        bool is_new = true;
        FOR_EACH (known, *to)
            is_new &= !same_text(*known, *text);
        if (is_new)
            VEC_PUSH(*to, *text);
    }
}

// A shared set speaks of the whole library, so that all programs get the same words.
static void add_comparison(struct sifter *sifter, const struct comparison *changes)
{
    struct comparison *comparison = sifter->comparison;
    const struct change_set *set = sifter->set;
    const struct comparison *notes = set->is_shared ? &set->whole : changes;
    FOR_EACH (finding, changes->findings)
        add_felt_finding(sifter, *finding);
    FOR_EACH (record, changes->changed_records)
        VEC_PUSH(comparison->changed_records, *record);
    append_new_texts(&comparison->limits, &notes->limits);
    if (changes->unchecked.count || has_no_types(set))
        append_new_texts(&comparison->unchecked,
                         notes->unchecked.count ? &notes->unchecked : &changes->unchecked);
}

static void examine_new_symbols(struct change_set *set, const use_list *uses)
{
    AUTO_VEC type_list places = {0};
    FOR_EACH (use, *uses) {
        uint32_t place = (uint32_t)(use->symbol - set->older->exports.symbols.items);
        if (!set->outcomes[place])
            VEC_PUSH(places, place);
        set->outcomes[place] += !set->outcomes[place];
    }
    if (places.count)
        examine(set, places.items, places.count);
}

// check_loading has counted each of the program's imports as checked by name.
static void count_use(const struct change_set *set, const struct symbol *symbol,
                      struct comparison *comparison)
{
    const struct symbol *successor = find_successor(&set->newer->exports, symbol);
    if (set->options.symbols_only || !successor)
        return;
    if (symbol->coverage == COVERAGE_LOST || successor->coverage == COVERAGE_LOST) {
        comparison->not_checked++;
    } else if (symbol->coverage == COVERAGE_TYPED && successor->coverage == COVERAGE_TYPED) {
        comparison->checked_by_type++;
        comparison->typed_by_language[symbol->language]++;
    } else {
        return;
    }
    comparison->checked_by_name -= comparison->checked_by_name > 0;
}

void add_felt_changes(struct change_set *set, const use_list *uses, struct comparison *comparison)
{
    examine_new_symbols(set, uses);
    struct sifter sifter = {.set = set, .comparison = comparison};
    FOR_EACH (finding, comparison->findings)
        name_map_entry(&sifter.loader_findings,
                       without_version(&comparison->arena, finding->subjects.items[0]))
            ->value = (uint32_t)(finding - comparison->findings.items) + 1;
    FOR_EACH (use, *uses)
        if (use->copied)
            name_map_entry(&sifter.copied, use->symbol->name)->value = 1;

    CLEANUP(map_deinit) struct map added = {0}, counted = {0};
    FOR_EACH (use, *uses) {
        uint32_t outcome = set->outcomes[use->symbol - set->older->exports.symbols.items];
        if (!(*map_slot(&added, outcome))++)
            add_comparison(&sifter, set->comparisons.items[outcome - 1]);
        if (!(*map_slot(&counted, (uintptr_t)use->symbol))++)
            count_use(set, use->symbol, comparison);
    }
    FOR_EACH (finding, set->values.findings)
        VEC_PUSH(comparison->findings, *finding);
    append_new_texts(&comparison->limits, &set->values.limits);
    comparison_sort(comparison);
    name_map_deinit(&sifter.copied);
    name_map_deinit(&sifter.loader_findings);
}
