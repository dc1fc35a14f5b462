#include "compare/exports.h"

#include <elf.h>
#include <inttypes.h>
#include <sys/param.h>

#include "compare/match.h"
#include "compare/resize.h"
#include "model/spelling.h"

struct export_diff {
    struct model_pair *models;
    struct differ differ;
    struct comparison *out;
    bool *is_successor;               // by new index
    struct name_map removed_versions; // 1 + the index of its finding
    struct map resized_groups;        // by old and new type: 1 + the index of its finding
};

static bool is_public(const struct export_diff *diff, const struct model *model,
                      const struct symbol *symbol)
{
    return symbol_is_public(model, symbol) ||
           matches_any(&diff->differ.patterns->symbols, symbol->name);
}

static bool defines_version(const struct part *exports, const char *version)
{
    return exports->versions.count &&
           bsearch(&version, exports->versions.items, exports->versions.count, sizeof version,
                   compare_text_pointers);
}

// As glibc's check_match does. A version that is gone is a finding of its own, so it is passed
// over.
const struct symbol *find_successor(const struct part *exports, const struct symbol *old)
{
    bool any_version = !old->version || !defines_version(exports, old->version);
    const struct symbol *plain = NULL, *first = NULL, *current = NULL;
    const struct symbol *new = part_find_symbol(exports, old->name);
    for (; new != NULL &&new <= &VEC_LAST(exports->symbols) && same_text(new->name, old->name);
         new += 1) {
        if (same_text(new->version, old->version))
            return new;
        if (!new->version)
            plain = new;
        else if (any_version && same_text(new->version, exports->first_version))
            first = new;
        else if (any_version && !new->old_version)
            current = new;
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

static const char *linkage_of(struct arena *arena, const struct symbol *symbol)
{
    return arena_printf(arena, "%s%s%s%s%s%s", symbol->protected ? "protected " : "",
                        symbol->read_only ? "read-only " : "", symbol_kind_name(symbol->kind),
                        symbol->version ? " " : "",
                        !symbol->version      ? ""
                        : symbol->old_version ? "@"
                                              : "@@",
                        symbol->version ? symbol->version : "");
}

static bool changes_kind(const struct symbol *old, const struct symbol *new)
{
    // A label could have been either code or data.
    if (old->kind == new->kind || (old->kind == SYMBOL_LABEL && new->kind != SYMBOL_TLS))
        return false;
    return is_data(old) || is_data(new);
}

static bool is_const(const struct type_table *table, type_id id)
{
    while (!(type_at(table, id)->total_qualifiers & FLAG_CONST) &&
           type_resolved(table, id)->kind == TYPE_ARRAY)
        id = type_resolved(table, id)->target;
    return type_at(table, id)->total_qualifiers & FLAG_CONST;
}

// Weak and global are alike to the loader, and link-time optimisation turns one into the other.
static void compare_linkage(struct export_diff *diff, const struct symbol *old,
                            const struct symbol *new)
{
    bool version_is_gone = old->version && name_map_get(&diff->removed_versions, old->version);
    // Whether the loader protects a constant is up to the linker's flags.
    bool stays_const =
        is_const(diff->differ.old.table, old->type) && is_const(diff->differ.new.table, new->type);
    enum rule_id rule = RULE_SYMBOL_LINKAGE_CHANGED;
    if (new->protected && !old->protected &&new->kind != SYMBOL_TLS)
        rule = new->kind == SYMBOL_OBJECT ? RULE_OBJECT_BECAME_PROTECTED
                                          : RULE_FUNCTION_BECAME_PROTECTED;
    if (new->read_only && !old->read_only && old->kind == SYMBOL_OBJECT &&
        !is_const(diff->differ.old.table, old->type))
        rule = RULE_OBJECT_BECAME_READ_ONLY;
    if (old->kind != new->kind || old->protected != new->protected ||
        (old->read_only != new->read_only && !stays_const) ||
        (!version_is_gone &&
         (old->old_version != new->old_version || !same_text(old->version, new->version))))
        report_symbol(diff, rule, old, linkage_of(&diff->out->arena, old),
                      linkage_of(&diff->out->arena, new));
}

static void add_subject(struct arena *arena, struct finding *finding, const char *subject)
{
    size_t count = finding->subjects.count;
    // The list has room up to the next power of two.
    if (!(count & (count - 1)))
        finding->subjects.items = memcpy(arena_allocate(arena, 2 * count, sizeof subject),
                                         finding->subjects.items, count * sizeof subject);
    finding->subjects.items[finding->subjects.count++] = subject;
    finding->affected++;
}

// Objects of one struct type grow together, so they share a finding, which speaks for the type too.
static void report_resized(struct export_diff *diff, const struct symbol *old,
                           const struct symbol *new, bool typed)
{
    struct differ *differ = &diff->differ;
    const struct type *old_type =
        type_at(differ->old.table, element_of(differ->old.table, old->type));
    const struct type *new_type =
        type_at(differ->new.table, element_of(differ->new.table, new->type));
    bool follows_type = typed && is_record(old_type) && old_type->size && new_type->size &&
                        old->size % old_type->size == 0 && new->size % new_type->size == 0 &&
                        old->size / old_type->size == new->size / new_type->size;
    bool shared = follows_type && old_type->size == old->size;
    if (follows_type)
        name_map_entry(differ->resized_types, old_type->name)->value = 1;
    if (shared) {
        uint32_t *group =
            map_slot(&diff->resized_groups, key_of_pair(old_type->resolved, new_type->resolved));
        if (*group) {
            add_subject(differ->arena, &diff->out->findings.items[*group - 1],
                        spell_symbol(differ->arena, old));
            return;
        }
        *group = (uint32_t)diff->out->findings.count + 1;
    }
    struct finding *finding = report_symbol(diff, RULE_OBJECT_SIZE_CHANGED, old,
                                            spell_integer(differ->arena, old->size, false),
                                            spell_integer(differ->arena, new->size, false));
    finding->unit = "bytes";
    finding->shared_type = shared ? old_type->name : NULL;
    if (typed)
        finding->cause = follows_type
                             ? explain_resize(differ, old_type->resolved, new_type->resolved)
                             : explain_resize(differ, old->type, new->type);
    finding->detail = arena_printf(
        differ->arena,
        new->size > old->size ? "Programs linked to the old library reserve only %" PRIu64 "."
                              : "Programs linked to the old library use all %" PRIu64 ".",
        old->size);
}

// A program's copy keeps the old alignment, while the library's code may count on the new one.
static void compare_object_alignment(struct export_diff *diff, const struct symbol *old,
                                     const struct symbol *new)
{
    struct differ *differ = &diff->differ;
    uint32_t had = MAX(old->declared_alignment, type_at(differ->old.table, old->type)->alignment);
    // The x86-64 psABI, section 3.1.2, aligns every array variable of 16 bytes or more.
    if (differ->architecture->machine == EM_X86_64 && old->size >= 16 &&
        type_resolved(differ->old.table, old->type)->kind == TYPE_ARRAY)
        had = MAX(had, 16);
    // gcc, which is known by its lack of conventions, records only the first declaration's.
    unsigned old_gaps = differ->old.part->unknown & ~differ->new.part->unknown;
    bool may_be_unrecorded =
        !old->declared_alignment && old_gaps & (UNKNOWN_ALIGNMENT | UNKNOWN_CONVENTION);
    if (new->declared_alignment > had && !may_be_unrecorded)
        report_symbol(diff, RULE_TYPE_ALIGNMENT_CHANGED, old,
                      spell_integer(differ->arena, had, false),
                      spell_integer(differ->arena, new->declared_alignment, false))
            ->unit = "bytes";
}

// What has changed in an array apart from its length.
static enum change match_elements(struct differ *differ, struct site site, const struct type *old,
                                  const struct type *new)
{
    if (old->kind != TYPE_ARRAY || new->kind != TYPE_ARRAY ||
        type_at(differ->old.table, old->target)->size !=
            type_at(differ->new.table, new->target)->size)
        return CHANGE_NONE;
    return match_types(differ, site, old->target, new->target, USE_TRIAL);
}

void compare_symbol_types(struct differ *differ, uint32_t start, struct symbol_pair typed,
                          struct symbol_pair exported)
{
    const struct type *old_type = type_resolved(differ->old.table, typed.old->type);
    const struct type *new_type = type_resolved(differ->new.table, typed.new->type);
    if (old_type->kind == TYPE_FUNCTION && new_type->kind == TYPE_FUNCTION) {
        compare_functions(differ, start, old_type->resolved, new_type->resolved);
        return;
    }
    struct site site = {.pair = start};
    enum change change = match_types(differ, site, typed.old->type, typed.new->type, USE_BY_NAME);
    if (exported.old && exported.old->size != exported.new->size)
        change = match_elements(differ, site, old_type, new_type);
    if (exported.old && change == CHANGE_SPELLING &&
        exported.old->read_only !=
            exported.new->read_only &&is_const(differ->old.table, typed.old->type) !=
            is_const(differ->new.table, typed.new->type))
        return;
    report_change(differ, site, change, RULE_OBJECT_TYPE_CHANGED, typed.old->type, typed.new->type);
}

static void note_version(struct export_diff *diff, const struct symbol *old)
{
    // An object file has versioned names, but no versions yet.
    if (!old->version || !defines_version(diff->differ.old.part, old->version) ||
        defines_version(diff->differ.new.part, old->version))
        return;
    struct name_entry *entry = name_map_entry(&diff->removed_versions, old->version);
    if (!entry->value) {
        finding_add(diff->out, RULE_VERSION_REMOVED, old->version, "version", NULL);
        entry->value = (uint32_t)diff->out->findings.count;
    }
    diff->out->findings.items[entry->value - 1].affected++;
}

// An IFUNC is a function to its callers.
static const char *plain_kind(const struct symbol *symbol)
{
    return symbol_kind_name(symbol->kind == SYMBOL_IFUNC ? SYMBOL_FUNCTION : symbol->kind);
}

static void compare_symbol(struct export_diff *diff, const struct symbol *old, bool declared)
{
    struct differ *differ = &diff->differ;
    const struct symbol *new = find_successor(differ->new.part, old);
    bool typed = !diff->models->options->symbols_only && old->coverage == COVERAGE_TYPED &&
                 (!new || new->coverage == COVERAGE_TYPED);
    ++*(typed ? &diff->out->checked_by_type : &diff->out->checked_by_name);
    note_version(diff, old);
    if (!new) {
        const struct symbol *namesake = part_find_symbol(differ->new.part, old->name);
        report_symbol(diff, RULE_SYMBOL_REMOVED, old, plain_kind(old), NULL)->cause =
            namesake
                ? arena_printf(differ->arena, "it is now %s", spell_symbol(differ->arena, namesake))
                : NULL;
        return;
    }
    diff->is_successor[new - differ->new.part->symbols.items] = true;
    if (changes_kind(old, new)) {
        report_symbol(diff, RULE_SYMBOL_KIND_CHANGED, old, plain_kind(old), plain_kind(new));
        return;
    }
    compare_linkage(diff, old, new);
    if (is_data(old) && old->size != new->size)
        report_resized(diff, old, new, typed);
    if (typed) {
        compare_object_alignment(diff, old, new);
        uint32_t start = add_start(differ, spell_symbol(differ->arena, old), new->name, true);
        pair_at(differ, start)->under_declaration = declared;
        struct symbol_pair both = {old, new};
        compare_symbol_types(differ, start, both, both);
    }
}

static void compare_old_symbols(struct export_diff *diff)
{
    const struct model *model = diff->models->old;
    const struct compare_options *options = diff->models->options;
    // Symbols that only the config makes public see more of their types, so they go first.
    for (int declared = 0; declared <= 1; declared++) {
        FOR_EACH (old, model->exports.symbols)
            if ((part_find_symbol(&model->headers, old->name) && !old->old_version) == declared &&
                is_public(diff, model, old) &&
                (!options->uses_symbol || options->uses_symbol(options->context, old)))
                compare_symbol(diff, old, declared);
        compare_queued_pairs(&diff->differ);
    }
}

static void report_additions(struct export_diff *diff)
{
    const struct part *old = diff->differ.old.part, *new = diff->differ.new.part;
    // Without headers of its own, the new build cannot say which of its old exports became public.
    bool judged = diff->models->new->headers.present || !diff->models->old->headers.present;
    for (size_t i = 0; i < new->symbols.count; i++) {
        const struct symbol *symbol = &new->symbols.items[i];
        if (!diff->is_successor[i] && is_public(diff, diff->models->new, symbol) &&
            (judged || !part_find_symbol(old, symbol->name)))
            report_symbol(diff, RULE_SYMBOL_ADDED, symbol, NULL, plain_kind(symbol));
    }
    FOR_EACH (version, new->versions)
        if (!defines_version(old, *version))
            finding_add(diff->out, RULE_VERSION_ADDED, *version, NULL, "version");
}

void compare_exports(struct model_pair *models, struct comparison *out)
{
    const struct part *old = &models->old->exports, *new = &models->new->exports;
    AUTO_FREE bool *is_successor = allocate(new->symbols.count, sizeof *is_successor);
    struct export_diff diff = {.models = models, .out = out, .is_successor = is_successor};
    differ_init(&diff.differ, old, new, models->options->patterns, out);
    differ_use_models(&diff.differ, models->old, models->new, &models->resized_types);
    if (!same_text(old->soname, new->soname))
        finding_add(out, old->soname ? RULE_SONAME_CHANGED : RULE_SONAME_ADDED, "soname",
                    old->soname, new->soname);
    compare_old_symbols(&diff);
    if (!models->options->uses_symbol)
        report_additions(&diff);
    differ_finish(&diff.differ);
    name_map_deinit(&diff.removed_versions);
    map_deinit(&diff.resized_groups);
}
