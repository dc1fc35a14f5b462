// Of the changes between two libraries, those that one program can feel.
#include "compare/program.h"

struct usage {
    const struct model *older, *newer;
    bool *used, *copied; // by place among the old exports
};

static bool is_meant_by(const struct symbol *symbol, const struct symbol *reference)
{
    return reference->version ? !symbol->version || same_text(symbol->version, reference->version)
                              : !symbol->old_version;
}

// The old export that the import was linked to, if `provider` now stands in for it.
static const struct symbol *replaced_symbol(const struct binding *binding, const struct part *older,
                                            const struct linkage *provider)
{
    if (binding->provider != provider || binding->importer_is_given)
        return NULL;
    const struct symbol *reference = &binding->import->symbol;
    const struct symbol *symbol = part_find_symbol(older, reference->name);
    for (;
         symbol && symbol <= &VEC_LAST(older->symbols) && same_text(symbol->name, reference->name);
         symbol++)
        if (is_meant_by(symbol, reference))
            return symbol;
    return NULL;
}

bool provider_replaces(const binding_list *bindings, const struct model *older,
                       const struct linkage *provider)
{
    FOR_EACH (binding, *bindings)
        if (replaced_symbol(binding, &older->exports, provider))
            return true;
    return false;
}

// By name, for a declaration in the headers or a finding's subject.
static bool is_marked(const struct part *older, const bool *marks, const char *name)
{
    const struct symbol *symbol = part_find_symbol(older, name);
    for (; symbol && symbol <= &VEC_LAST(older->symbols) && same_text(symbol->name, name); symbol++)
        if (marks[symbol - older->symbols.items])
            return true;
    return false;
}

static bool is_used(const void *context, const struct symbol *symbol)
{
    const struct usage *usage = context;
    const struct part *older = &usage->older->exports;
    size_t place = ((uintptr_t)symbol - (uintptr_t)older->symbols.items) / sizeof *symbol;
    return place < older->symbols.count ? usage->used[place]
                                        : is_marked(older, usage->used, symbol->name);
}

static bool is_opaque_object(const struct part *headers, const char *name)
{
    const struct symbol *declared = part_find_symbol(headers, name);
    return declared && type_resolved(&headers->table, declared->type)->flags & FLAG_INCOMPLETE;
}

// Whoever reaches an object in the library, not in a copy, is unharmed if more follows it.
static bool only_grew_longer(const struct usage *usage, const char *name)
{
    const struct part *older = &usage->older->exports, *newer = &usage->newer->exports;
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

static bool is_felt(const struct usage *usage, const struct finding *finding, const char *name)
{
    // check_loading knows better: it sees every library, and what the program was linked with.
    static const enum rule_id about_loading[] = {RULE_ARCHITECTURE_CHANGED,
                                                 RULE_SONAME_CHANGED,
                                                 RULE_SONAME_ADDED,
                                                 RULE_VERSION_REMOVED,
                                                 RULE_SYMBOL_REMOVED,
                                                 RULE_OBJECT_BECAME_PROTECTED,
                                                 RULE_COUNT};
    if (rule_is_among(finding->rule, about_loading))
        return false;
    if (finding->rule == RULE_OBJECT_SIZE_CHANGED)
        return !is_marked(&usage->older->exports, usage->copied, name) &&
               !is_opaque_object(&usage->older->headers, name) && !only_grew_longer(usage, name);
    if (finding->rule == RULE_OBJECT_BECAME_READ_ONLY)
        return !is_marked(&usage->older->exports, usage->copied, name);
    return finding_verdict(finding) != VERDICT_COMPATIBLE;
}

static void keep_felt_subjects(const struct usage *usage, struct finding *finding,
                               const struct name_map *loader_findings,
                               struct comparison *comparison)
{
    size_t kept = 0;
    FOR_EACH (subject, finding->subjects) {
        const char *name = arena_substring(&comparison->arena, *subject, strcspn(*subject, "@"));
        uint32_t place = name_map_get(loader_findings, name);
        struct finding *known = place ? &comparison->findings.items[place - 1] : NULL;
        if (known && known->rule == finding->rule)
            known->cause = finding->cause;
        else if (is_felt(usage, finding, name))
            finding->subjects.items[kept++] = *subject;
    }
    finding->subjects.count = kept;
}

void compare_used_symbols(const binding_list *bindings, const struct model *older,
                          const struct linkage *provider, const struct model *newer,
                          const struct compare_options *options, struct comparison *comparison)
{
    AUTO_FREE bool *used = allocate(older->exports.symbols.count, sizeof *used);
    AUTO_FREE bool *copied = allocate(older->exports.symbols.count, sizeof *copied);
    FOR_EACH (binding, *bindings) {
        const struct symbol *symbol = replaced_symbol(binding, &older->exports, provider);
        if (symbol) {
            used[symbol - older->exports.symbols.items] = true;
            copied[symbol - older->exports.symbols.items] |= binding->import->copied;
        }
    }
    const struct usage usage = {older, newer, used, copied};
    // What a program uses matters to it, whether or not a header declares it.
    const char *everything = "*";
    struct public_patterns patterns = *options->patterns;
    patterns.symbols = (string_list){.items = &everything, .count = 1};
    struct compare_options narrowed = *options;
    narrowed.patterns = &patterns;
    narrowed.uses_symbol = is_used;
    narrowed.context = &usage;

    // The earlier findings step aside, so that only the new ones are sifted.
    struct comparison earlier = {.findings = comparison->findings};
    size_t by_name = comparison->checked_by_name, by_type = comparison->checked_by_type;
    comparison->findings = (struct comparison){0}.findings;
    compare_models(older, newer, &narrowed, comparison);
    struct comparison changes = {.findings = comparison->findings};
    comparison->findings = earlier.findings;
    size_t typed = comparison->checked_by_type - by_type;
    comparison->checked_by_name = by_name > typed ? by_name - typed : 0;

    CLEANUP(name_map_deinit) struct name_map loader_findings = {0};
    FOR_EACH (finding, comparison->findings) {
        const char *subject = finding->subjects.items[0];
        name_map_entry(&loader_findings,
                       arena_substring(&comparison->arena, subject, strcspn(subject, "@")))
            ->value = (uint32_t)(finding - comparison->findings.items) + 1;
    }
    FOR_EACH (finding, changes.findings) {
        keep_felt_subjects(&usage, finding, &loader_findings, comparison);
        if (finding->subjects.count)
            VEC_PUSH(comparison->findings, *finding);
    }
    comparison_sort(comparison);
    free(changes.findings.items);
}

void compare_compiled_in_values(const struct model *older, const struct model *newer,
                                const struct compare_options *options,
                                struct comparison *comparison)
{
    const struct model old_headers = {.architecture = newer->architecture,
                                      .headers = older->headers};
    const struct model new_headers = {.architecture = newer->architecture,
                                      .headers = newer->headers};
    CLEANUP(comparison_deinit) struct comparison all = {0};
    compare_models(&old_headers, &new_headers, options, &all);
    struct arena *arena = &comparison->arena;
    FOR_EACH (finding, all.findings) {
        if (finding->rule != RULE_CONSTANT_VALUE_CHANGED &&
            finding->rule != RULE_ENUMERATOR_VALUE_CHANGED &&
            finding->rule != RULE_ENUMERATOR_REMOVED)
            continue;
        finding_add(comparison, finding->rule, arena_string(arena, finding->subjects.items[0]),
                    arena_string(arena, finding->old_value),
                    arena_string(arena, finding->new_value))
            ->detail = "A binary does not show whether it was compiled with this value.";
    }
    comparison_sort(comparison);
}
