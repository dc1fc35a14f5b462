#include "compare/linkage.h"

#include <ctype.h>
#include <elf.h>
#include <sys/param.h>

#include "model/spelling.h"

enum { NAMES_IN_NOTE = 6 };

// As in GLIBC_PRIVATE, Qt_5_PRIVATE_API and SUNWprivate_1.1, but not in LIBPRIVATE_1.
bool is_private_version(const char *version)
{
    static const char *const words[] = {"PRIVATE", "INTERNAL"};
    for (size_t i = 0; version && i < COUNT_OF(words); i++) {
        const char *at = strcasestr(version, words[i]);
        if (at && !isalpha((unsigned char)at[strlen(words[i])]) &&
            (at == version ? !at[strlen(words[i])]
                           : !isalpha((unsigned char)at[-1]) || starts_with(version, "SUNW")))
            return true;
    }
    return false;
}

bool is_private_symbol(const struct public_patterns *patterns, const struct symbol *symbol)
{
    const string_list *globs = patterns ? &patterns->private_symbols : NULL;
    if (!globs || !globs->count)
        return is_private_version(symbol->version);
    CLEANUP(arena_deinit) struct arena arena = {0};
    return is_private_version(symbol->version) || symbol_matches(globs, symbol->name) ||
           (symbol->version &&
            matches_any(globs, arena_printf(&arena, "%s@%s", symbol->name, symbol->version)));
}

bool is_compiler_made_constant(const char *name)
{
    return starts_with(name, "_ZT") || strstr(name, "_MOD___vtab_") ||
           strstr(name, "_MOD___def_init_");
}

bool is_const(const struct type_table *table, type_id id)
{
    while (!(type_at(table, id)->total_qualifiers & FLAG_CONST) &&
           type_resolved(table, id)->kind == TYPE_ARRAY)
        id = type_resolved(table, id)->target;
    return type_at(table, id)->total_qualifiers & FLAG_CONST;
}

static struct finding *report(struct comparison *out, enum rule_id rule,
                              const struct symbol *symbol, const char *old_value,
                              const char *new_value)
{
    struct finding *finding =
        finding_add(out, rule, spell_symbol(&out->arena, symbol), old_value, new_value);
    finding->source_name = symbol->name;
    finding->affected = 1;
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

static bool both_know_binding(const struct part *older, const struct part *newer)
{
    return older->measured & newer->measured & MEASURED_BINDING;
}

// Only a library shows that it never refers to an object, and a baseline has no addresses.
static bool may_be_written(const struct symbol *symbol)
{
    return (symbol->relocated || symbol->self_bound || !symbol->address) &&
           !is_compiler_made_constant(symbol->name);
}

static enum rule_id rule_for(const struct differ *differ, struct symbol_pair pair)
{
    const struct symbol *older = pair.older, *newer = pair.newer;
    if (older->kind == SYMBOL_OBJECT && newer->read_only && !older->read_only &&
        !is_const(differ->older.table, older->type) && !is_compiler_made_constant(older->name))
        return RULE_OBJECT_BECAME_READ_ONLY;
    if (newer->protected && !older->protected && newer->kind != SYMBOL_TLS)
        return newer->kind == SYMBOL_OBJECT ? RULE_OBJECT_BECAME_PROTECTED
                                            : RULE_FUNCTION_BECAME_PROTECTED;
    if (newer->kind == SYMBOL_OBJECT && older->read_only && !newer->read_only &&
        may_be_written(newer))
        return RULE_OBJECT_BECAME_WRITABLE;
    return RULE_SYMBOL_LINKAGE_CHANGED;
}

static void compare_binding(struct differ *differ, struct symbol_pair pair)
{
    if (!both_know_binding(differ->older.part, differ->newer.part) || !pair.newer->self_bound ||
        pair.older->self_bound || pair.older->read_only || pair.older->protected ||
        pair.newer->protected || is_compiler_made_constant(pair.older->name))
        return;
    report(differ->out, RULE_OBJECT_BECAME_PROTECTED, pair.older, "object", "self-bound object")
        ->cause = differ->architecture->machine == EM_X86_64
                      ? "the library now reaches it directly, as after --dynamic-list"
                      : "the library no longer asks the loader for it, as after --dynamic-list";
}

// Weak and global are alike to the loader, and link-time optimisation turns one into the other.
void compare_linkage(struct differ *differ, struct symbol_pair pair, bool version_is_gone)
{
    const struct symbol *older = pair.older, *newer = pair.newer;
    // Whether the loader protects a constant is up to the linker's flags.
    bool stays_const =
        is_const(differ->older.table, older->type) && is_const(differ->newer.table, newer->type);
    bool changes_version = !version_is_gone && (older->old_version != newer->old_version ||
                                                !same_text(older->version, newer->version));
    if (older->kind != newer->kind || older->protected != newer->protected ||
        (older->read_only != newer->read_only && !stays_const) || changes_version) {
        enum rule_id rule = rule_for(differ, pair);
        report(differ->out,
               rule == RULE_OBJECT_BECAME_WRITABLE && stays_const ? RULE_SYMBOL_LINKAGE_CHANGED
                                                                  : rule,
               older, linkage_of(differ->arena, older), linkage_of(differ->arena, newer));
    }
    compare_binding(differ, pair);
    if (newer->provider && !same_text(older->provider, newer->provider))
        report(differ->out, RULE_SYMBOL_IN_DEPENDENCY, older,
               older->provider ? older->provider : "this library", newer->provider);
}

static uint32_t alignment_of(const struct differ *differ, const struct side *side,
                             const struct symbol *symbol)
{
    uint32_t alignment =
        MAX(symbol->declared_alignment, type_at(side->table, symbol->type)->alignment);
    // The x86-64 psABI, section 3.1.2, aligns every array variable of 16 bytes or more.
    if (differ->architecture->machine == EM_X86_64 && symbol->size >= 16 &&
        type_resolved(side->table, symbol->type)->kind == TYPE_ARRAY)
        return MAX(alignment, 16);
    return alignment;
}

// gcc, which is known by its lack of conventions, records only the first declaration's alignment.
static bool may_be_unrecorded(const struct symbol *symbol, const struct side *own,
                              const struct side *other)
{
    unsigned gaps = own->part->unknown & ~other->part->unknown;
    return !symbol->declared_alignment && gaps & (UNKNOWN_ALIGNMENT | UNKNOWN_CONVENTION);
}

// A program's copy keeps the old alignment, while the library's code may count on the new one. A
// program that reaches the object in the library counts on the alignment that it was promised.
void compare_object_alignment(struct differ *differ, struct symbol_pair pair)
{
    uint32_t had = alignment_of(differ, &differ->older, pair.older);
    uint32_t has = alignment_of(differ, &differ->newer, pair.newer);
    bool rose = pair.newer->declared_alignment > had &&
                !may_be_unrecorded(pair.older, &differ->older, &differ->newer);
    bool fell = pair.older->declared_alignment > has &&
                !may_be_unrecorded(pair.newer, &differ->newer, &differ->older);
    if (rose || fell)
        report(differ->out, RULE_TYPE_ALIGNMENT_CHANGED, pair.older,
               spell_integer(differ->arena, had, false), spell_integer(differ->arena, has, false))
            ->unit = "bytes";
}

static bool share_storage(const struct symbol *a, const struct symbol *b)
{
    return a == b ||
           (a->storage && same_text(a->storage, b->storage) && same_text(a->provider, b->provider));
}

struct storage_diff {
    const struct part *older, *newer;
    const bool *compared;
    struct comparison *out;
};

// The first name of each group stands for it. The finding goes to a name that counts.
static void compare_group(const struct storage_diff *diff, struct name_map *firsts,
                          const struct symbol *older, bool was_shared)
{
    const struct symbol *symbols = diff->older->symbols.items;
    const struct symbol *newer = find_successor(diff->newer, older);
    const char *group = !newer ? NULL : was_shared ? older->storage : newer->storage;
    if (!group || older->read_only || newer->read_only)
        return;
    struct name_entry *entry = name_map_entry(firsts, group);
    if (!entry->value)
        entry->value = (uint32_t)(older - symbols) + 1;
    const struct symbol *first = &symbols[entry->value - 1];
    if (was_shared ? share_storage(find_successor(diff->newer, first), newer)
                   : share_storage(first, older))
        return;
    bool counts = diff->compared[older - symbols], first_counts = diff->compared[first - symbols];
    if (!counts && !first_counts)
        return;
    struct arena *arena = &diff->out->arena;
    const char *alias =
        arena_printf(arena, "alias of %s", spell_symbol(arena, counts ? first : older));
    report(diff->out, RULE_OBJECT_ALIAS_CHANGED, counts ? older : first,
           was_shared ? alias : "separate", was_shared ? "separate" : alias);
}

static bool counts_writable_object(const struct storage_diff *diff)
{
    FOR_EACH (symbol, diff->older->symbols)
        if (diff->compared[symbol - diff->older->symbols.items] && is_data(symbol) &&
            !symbol->read_only)
            return true;
    return false;
}

static bool has_shared_storage(const struct part *exports)
{
    FOR_EACH (symbol, exports->symbols)
        if (symbol->storage)
            return true;
    return false;
}

void compare_storage(const struct model_pair *models, const bool *compared, struct comparison *out)
{
    const struct storage_diff diff = {&models->older->exports, &models->newer->exports, compared,
                                      out};
    if (!both_know_binding(diff.older, diff.newer)) {
        if (diff.newer->measured & MEASURED_BINDING && counts_writable_object(&diff))
            VEC_PUSH(out->limits, "the aliases and binding of objects were not compared: the "
                                  "baseline lacks them, and `accept` or a new dump adds them");
        return;
    }
    if (!has_shared_storage(diff.older) && !has_shared_storage(diff.newer))
        return;
    CLEANUP(name_map_deinit) struct name_map old_groups = {0}, new_groups = {0};
    FOR_EACH (older, diff.older->symbols) {
        if (!is_data(older))
            continue;
        compare_group(&diff, &old_groups, older, true);
        compare_group(&diff, &new_groups, older, false);
    }
}

static void note_names(const string_list *names, const char *which, const char *how,
                       struct comparison *out)
{
    if (!names->count)
        return;
    AUTO_VEC text_buffer text = {0};
    bool one = names->count == 1;
    text_printf(&text, "%zu export%s %s %s %s, which is no finding: ", names->count, one ? "" : "s",
                which, one ? "was" : "were", how);
    for (size_t i = 0; i < names->count && i < NAMES_IN_NOTE; i++)
        text_printf(&text, "%s%s", i ? ", " : "", source_name_of(&out->arena, names->items[i]));
    if (names->count > NAMES_IN_NOTE)
        text_printf(&text, " and %zu more", names->count - NAMES_IN_NOTE);
    VEC_PUSH(out->limits, text_take(&text, &out->arena));
}

static void note_unmatched(const struct model *model, const struct model *other,
                           const struct public_patterns *patterns, const char *how,
                           struct comparison *out)
{
    AUTO_VEC string_list undeclared = {0}, private = {0};
    FOR_EACH (symbol, model->exports.symbols) {
        bool is_private = is_private_symbol(patterns, symbol);
        if (symbol->provider || symbol->is_copy || symbol->is_internal ||
            (!is_private && symbol_is_public(model, symbol)) ||
            part_find_symbol(&other->exports, symbol->name) ||
            part_find_symbol(&model->exports, symbol->name) != symbol)
            continue;
        if (is_private)
            VEC_PUSH(private, symbol->name);
        else if (!(patterns && symbol_matches(&patterns->symbols, symbol->name)))
            VEC_PUSH(undeclared, symbol->name);
    }
    note_names(&undeclared, "that no header declares", how, out);
    note_names(&private, "marked private", how, out);
}

void note_private_changes(const struct model_pair *models, struct comparison *out)
{
    note_unmatched(models->older, models->newer, models->options->patterns, "removed", out);
    note_unmatched(models->newer, models->older, models->options->patterns, "added", out);
}
