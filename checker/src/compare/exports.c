#include "compare/exports.h"

#include <inttypes.h>

#include "compare/constants.h"
#include "compare/coverage.h"
#include "compare/functions.h"
#include "compare/linkage.h"
#include "compare/mangled.h"
#include "compare/match.h"
#include "compare/pairs.h"
#include "compare/resize.h"
#include "compare/vtables.h"
#include "model/mangling.h"
#include "model/spelling.h"

struct export_diff {
    struct model_pair *models;
    struct differ differ;
    struct comparison *out;
    struct mangled_index mangled;
    struct coverage_count coverage;
    bool *was_compared;               // by old index
    bool *is_successor;               // by new index
    struct name_map removed_versions; // 1 + the index of its finding
    struct map resized_groups;        // by old and new type: 1 + the index of its finding
};

static bool is_public(const struct export_diff *diff, const struct model *model,
                      const struct symbol *symbol)
{
    // What a program uses matters to it, private or not.
    if (!diff->models->options->uses_symbol && is_private_symbol(diff->differ.patterns, symbol))
        return false;
    return symbol_is_public(model, symbol) ||
           (!symbol->provider && symbol_matches(&diff->differ.patterns->symbols, symbol->name));
}

static bool defines_version(const struct part *exports, const char *version)
{
    return sorted_list_has(&exports->versions, version);
}

// As glibc's check_match does. A version that is gone is a finding of its own, so it is passed
// over.
const struct symbol *find_successor(const struct part *exports, const struct symbol *older)
{
    bool any_version = !older->version || !defines_version(exports, older->version);
    const struct symbol *plain = NULL, *first = NULL, *current = NULL;
    const struct symbol *newer = part_find_symbol(exports, older->name);
    for (; newer != NULL && newer <= &VEC_LAST(exports->symbols) &&
           same_text(newer->name, older->name);
         newer += 1) {
        if (same_text(newer->version, older->version))
            return newer;
        if (!newer->version)
            plain = newer;
        else if (any_version && same_text(newer->version, exports->first_version))
            first = newer;
        else if (any_version && !newer->old_version)
            current = newer;
    }
    return plain ? plain : first ? first : current;
}

static struct finding *report_symbol(struct export_diff *diff, enum rule_id rule,
                                     const struct symbol *symbol, const char *old_value,
                                     const char *new_value)
{
    struct finding *finding =
        finding_add(diff->out, rule, spell_symbol(&diff->out->arena, symbol), old_value, new_value);
    finding->source_name = rule == RULE_SYMBOL_REMOVED ? NULL : symbol->name;
    finding->affected = rule != RULE_SYMBOL_ADDED;
    return finding;
}

static bool changes_kind(const struct symbol *older, const struct symbol *newer)
{
    // A label could have been either code or data.
    if (older->kind == newer->kind || (older->kind == SYMBOL_LABEL && newer->kind != SYMBOL_TLS))
        return false;
    return is_data(older) || is_data(newer);
}

// Objects of one struct type grow together, so they share a finding, which speaks for the type too.
static void report_resized(struct export_diff *diff, const struct symbol *older,
                           const struct symbol *newer, bool typed)
{
    struct differ *differ = &diff->differ;
    const struct type *old_type =
        type_at(differ->older.table, element_of(differ->older.table, older->type));
    const struct type *new_type =
        type_at(differ->newer.table, element_of(differ->newer.table, newer->type));
    bool follows_type = typed && is_record(old_type) && old_type->size && new_type->size &&
                        older->size % old_type->size == 0 && newer->size % new_type->size == 0 &&
                        older->size / old_type->size == newer->size / new_type->size;
    bool shared = follows_type && old_type->size == older->size;
    if (follows_type)
        name_map_entry(differ->resized_types, old_type->name)->value = 1;
    if (shared) {
        uint32_t *group =
            map_slot(&diff->resized_groups, key_of_pair(old_type->resolved, new_type->resolved));
        if (*group) {
            struct finding *finding = &diff->out->findings.items[*group - 1];
            finding_add_subject(differ->arena, finding, spell_symbol(differ->arena, older));
            finding->affected++;
            return;
        }
        *group = (uint32_t)diff->out->findings.count + 1;
    }
    struct finding *finding = report_symbol(diff, RULE_OBJECT_SIZE_CHANGED, older,
                                            spell_integer(differ->arena, older->size, false),
                                            spell_integer(differ->arena, newer->size, false));
    finding->unit = "bytes";
    finding->shared_type = shared ? old_type->name : NULL;
    if (typed)
        finding->cause = follows_type
                             ? explain_resize(differ, old_type->resolved, new_type->resolved)
                             : explain_resize(differ, older->type, newer->type);
    finding->detail = arena_printf(
        differ->arena,
        newer->size > older->size ? "Programs linked to the old library reserve only %" PRIu64 "."
                                  : "Programs linked to the old library use all %" PRIu64 ".",
        older->size);
}

// What has changed in an array apart from its length.
static enum change match_elements(struct differ *differ, struct site site, const struct type *older,
                                  const struct type *newer)
{
    if (older->kind != TYPE_ARRAY || newer->kind != TYPE_ARRAY ||
        type_at(differ->older.table, older->target)->size !=
            type_at(differ->newer.table, newer->target)->size)
        return CHANGE_NONE;
    return match_types(differ, site, older->target, newer->target, USE_TRIAL);
}

void compare_symbol_types(struct differ *differ, uint32_t start, struct symbol_pair typed,
                          struct symbol_pair exported)
{
    const struct type *old_type = type_resolved(differ->older.table, typed.older->type);
    const struct type *new_type = type_resolved(differ->newer.table, typed.newer->type);
    if (old_type->kind == TYPE_FUNCTION && new_type->kind == TYPE_FUNCTION) {
        compare_functions(differ, start, old_type->resolved, new_type->resolved);
        return;
    }
    struct site site = {.pair = start};
    enum change change =
        match_types(differ, site, typed.older->type, typed.newer->type, USE_BY_NAME);
    if (exported.older && exported.older->size != exported.newer->size)
        change = match_elements(differ, site, old_type, new_type);
    if (exported.older && change == CHANGE_SPELLING &&
        exported.older->read_only != exported.newer->read_only &&
        is_const(differ->older.table, typed.older->type) !=
            is_const(differ->newer.table, typed.newer->type))
        return;
    report_change(differ, site, change, RULE_OBJECT_TYPE_CHANGED, typed.older->type,
                  typed.newer->type);
}

static void note_version(struct export_diff *diff, const struct symbol *older)
{
    // An object file has versioned names, but no versions yet.
    if (!older->version || !defines_version(diff->differ.older.part, older->version) ||
        defines_version(diff->differ.newer.part, older->version))
        return;
    struct name_entry *entry = name_map_entry(&diff->removed_versions, older->version);
    if (!entry->value) {
        finding_add(diff->out, RULE_VERSION_REMOVED, older->version, "version", NULL);
        entry->value = (uint32_t)diff->out->findings.count;
    }
    diff->out->findings.items[entry->value - 1].affected++;
}

// An IFUNC is a function to its callers.
static const char *plain_kind(const struct symbol *symbol)
{
    return symbol_kind_name(symbol->kind == SYMBOL_IFUNC ? SYMBOL_FUNCTION : symbol->kind);
}

static void mark_successor(struct export_diff *diff, const struct symbol *newer)
{
    diff->is_successor[newer - diff->differ.newer.part->symbols.items] = true;
}

static void report_removed(struct export_diff *diff, const struct symbol *older)
{
    struct differ *differ = &diff->differ;
    const struct symbol *namesake = part_find_symbol(differ->newer.part, older->name);
    const struct symbol *lookalike = namesake ? NULL : find_lookalike(&diff->mangled, older);
    if (lookalike && symbol_language(older->name) == LANGUAGE_FORTRAN &&
        symbol_language(lookalike->name) == LANGUAGE_FORTRAN) {
        report_module_move(&diff->mangled, older, lookalike);
        mark_successor(diff, lookalike);
        return;
    }
    struct finding *finding =
        report_symbol(diff, RULE_SYMBOL_REMOVED, older, plain_kind(older), NULL);
    if (stops_being_shared(differ, older))
        finding->detail = "It is now hidden, so a program and the library each have their own.";
    else if (namesake)
        finding->cause =
            arena_printf(differ->arena, "it is now %s", spell_symbol(differ->arena, namesake));
    else if (lookalike)
        finding->cause = describe_lookalike(differ->arena, older, lookalike);
}

// The size of a vtable or typeinfo follows from its class, which has the finding.
static void compare_class_data(struct export_diff *diff, uint32_t start, const struct symbol *older,
                               const struct symbol *newer)
{
    struct differ *differ = &diff->differ;
    const struct type *before = type_at(differ->older.table, older->type),
                      *after = type_at(differ->newer.table, newer->type);
    match_types(differ, (struct site){.pair = start}, older->type, newer->type, USE_BY_NAME);
    if (older->size != newer->size && mangled_kind_of(older->name) == MANGLED_VTABLE &&
        vtable_shape(differ->older.table, before) == vtable_shape(differ->newer.table, after))
        report_resized(diff, older, newer, false);
}

const char *symbol_subject(struct differ *differ, const struct symbol *symbol)
{
    if (symbol_language(symbol->name) == LANGUAGE_C)
        return spell_symbol(differ->arena, symbol);
    bool is_thunk = mangled_kind_of(symbol->name) == MANGLED_THUNK;
    return source_name_of(differ->arena,
                          is_thunk ? thunk_target(differ->arena, symbol->name) : symbol->name);
}

static bool is_declared(const struct model *model, const struct symbol *symbol)
{
    if (symbol->forced_public && model->headers.measured & MEASURED_CXX)
        return true;
    return part_find_symbol(&model->headers, symbol->name) && !symbol->old_version;
}

// Strict DWARF that is too old for alignments has no such attribute either.
static bool may_now_return(const struct differ *differ, struct symbol_pair pair)
{
    return pair.older->never_returns && !pair.newer->never_returns &&
           !(differ->newer.part->unknown & UNKNOWN_ALIGNMENT);
}

static void compare_symbol(struct export_diff *diff, const struct symbol *older, bool declared)
{
    struct differ *differ = &diff->differ;
    const struct symbol *newer = find_successor(differ->newer.part, older);
    if (!newer && goes_unreported(&diff->mangled, older))
        return;
    bool typed = !diff->models->options->symbols_only && older->coverage == COVERAGE_TYPED &&
                 (!newer || newer->coverage == COVERAGE_TYPED);
    count_symbol(&diff->coverage, older, newer);
    note_version(diff, older);
    if (!newer) {
        report_removed(diff, older);
        return;
    }
    mark_successor(diff, newer);
    diff->was_compared[older - differ->older.part->symbols.items] = true;
    if (changes_kind(older, newer)) {
        report_symbol(diff, RULE_SYMBOL_KIND_CHANGED, older, plain_kind(older), plain_kind(newer));
        return;
    }
    struct symbol_pair both = {older, newer};
    compare_linkage(differ, both,
                    older->version && name_map_get(&diff->removed_versions, older->version));
    bool of_class = typed && is_class_data(older->name);
    // gfortran's helpers for a derived type have its size, or its table's.
    bool is_helper =
        typed && symbol_language(older->name) == LANGUAGE_FORTRAN && strstr(older->name, "_MOD___");
    if (is_data(older) && older->size != newer->size && !of_class && !is_helper)
        report_resized(diff, older, newer, typed);
    if (!typed)
        return;
    uint32_t start = add_start(differ, symbol_subject(differ, older), newer->name, true);
    pair_at(differ, start)->under_declaration = declared;
    pair_at(differ, start)->leaves_fortran =
        older->language == LANGUAGE_FORTRAN && newer->language != LANGUAGE_FORTRAN;
    if (of_class) {
        compare_class_data(diff, start, older, newer);
        return;
    }
    if (may_now_return(differ, both))
        report_symbol(diff, RULE_NORETURN_REMOVED, older, "noreturn", "returns");
    compare_object_alignment(differ, both);
    compare_symbol_types(differ, start, both, both);
}

static bool is_asked_for(const struct compare_options *options, const struct symbol *symbol)
{
    return (!options->only_exports || name_map_get(options->only_exports, symbol->name)) &&
           (!options->uses_symbol || options->uses_symbol(options->context, symbol));
}

static void compare_old_symbols(struct export_diff *diff)
{
    const struct model *model = diff->models->older;
    // Symbols that only the config makes public see more of their types, so they go first.
    for (int declared = 0; declared <= 1; declared++) {
        FOR_EACH (older, model->exports.symbols)
            if (is_asked_for(diff->models->options, older) &&
                is_declared(model, older) == declared && is_public(diff, model, older))
                compare_symbol(diff, older, declared);
        compare_queued_pairs(&diff->differ);
    }
}

static void report_additions(struct export_diff *diff)
{
    const struct part *older = diff->differ.older.part, *newer = diff->differ.newer.part;
    // Without headers of its own, the new build cannot say which of its old exports became public.
    bool judged = diff->models->newer->headers.present || !diff->models->older->headers.present;
    for (size_t i = 0; i < newer->symbols.count; i++) {
        const struct symbol *symbol = &newer->symbols.items[i];
        if (!diff->is_successor[i] && !symbol->provider &&
            !was_unseen(diff->models->older, diff->models->newer, symbol->name) &&
            !is_dispensable(&diff->differ.newer, symbol) &&
            is_public(diff, diff->models->newer, symbol) &&
            (judged || !part_find_symbol(older, symbol->name)))
            report_symbol(diff,
                          changes_allocation(&diff->differ, symbol) ? RULE_ALLOCATOR_ADDED
                                                                    : RULE_SYMBOL_ADDED,
                          symbol, NULL, plain_kind(symbol));
    }
    FOR_EACH (version, newer->versions)
        if (!defines_version(older, *version) && !is_private_version(*version))
            finding_add(diff->out, RULE_VERSION_ADDED, *version, NULL, "version");
}

void compare_exports(struct model_pair *models, struct comparison *out)
{
    const struct part *older = &models->older->exports, *newer = &models->newer->exports;
    AUTO_FREE bool *is_successor = allocate(newer->symbols.count, sizeof *is_successor);
    AUTO_FREE bool *was_compared = allocate(older->symbols.count, sizeof *was_compared);
    struct export_diff diff = {
        .models = models, .out = out, .was_compared = was_compared, .is_successor = is_successor};
    differ_init(&diff.differ, older, newer, models->options->patterns, out);
    differ_use_models(&diff.differ, models->older, models->newer, &models->resized_types);
    if (!same_text(older->soname, newer->soname))
        finding_add(out, older->soname ? RULE_SONAME_CHANGED : RULE_SONAME_ADDED, "soname",
                    older->soname, newer->soname);
    diff.mangled.differ = diff.coverage.differ = &diff.differ;
    diff.coverage.options = models->options;
    compare_old_symbols(&diff);
    if (!models->options->only_exports)
        compare_storage(models, was_compared, out);
    if (!models->options->uses_symbol && !models->options->only_exports) {
        report_additions(&diff);
        note_private_changes(models, out);
    }
    coverage_finish(&diff.coverage);
    mangled_index_finish(&diff.mangled);
    if (models->options->only_exports)
        diff.differ.placed.count = 0;
    differ_finish(&diff.differ);
    name_map_deinit(&diff.removed_versions);
    map_deinit(&diff.resized_groups);
}
