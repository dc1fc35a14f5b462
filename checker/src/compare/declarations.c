#include "compare/declarations.h"

#include "compare/constants.h"
#include "compare/match.h"
#include "compare/pairs.h"
#include "compare/privacy.h"
#include "compare/tags.h"
#include "compare/values.h"
#include "model/spelling.h"

static bool both_have_exports(const struct model_pair *models)
{
    return models->older->exports.present && models->newer->exports.present;
}

// The export that a program compiled against the old headers is bound to, or NULL.
static const struct symbol *old_export(const struct model_pair *models, const char *name)
{
    if (!both_have_exports(models))
        return NULL;
    // The linker takes the default version, where the loader would prefer the first.
    struct part exports = models->older->exports;
    exports.first_version = NULL;
    const struct symbol *found = find_successor(&exports, &(struct symbol){.name = name});
    return found && (!found->provider || found->forced_public) ? found : NULL;
}

static bool is_own_export(const struct model_pair *models, const char *name)
{
    const struct symbol *symbol =
        both_have_exports(models) ? part_find_symbol(&models->newer->exports, name) : NULL;
    return symbol && !symbol->provider;
}

static void compare_declared_symbol(struct differ *differ, const struct model_pair *models,
                                    const struct symbol *older)
{
    const struct symbol *newer = part_find_symbol(differ->newer.part, older->name);
    const struct symbol *exported = old_export(models, older->name);
    const struct symbol *successor =
        exported ? find_successor(&models->newer->exports, exported) : NULL;
    // Old programs keep the old version of a symbol, whatever the header now says of the new one.
    if (exported && (!successor || (newer && successor->old_version) ||
                     is_data(exported) != is_data(successor)))
        return;
    if (!newer) {
        if (!was_unseen(models->older, models->newer, older->name))
            finding_add(differ->out, RULE_DECLARATION_REMOVED, older->name,
                        symbol_kind_name(older->kind), NULL);
        return;
    }
    const char *subject = symbol_subject(differ, exported ? exported : older);
    uint32_t start = add_start(differ, subject, newer->name, true);
    if (older->kind != newer->kind)
        report_at(differ, (struct site){.pair = start}, RULE_SYMBOL_KIND_CHANGED,
                  symbol_kind_name(older->kind), symbol_kind_name(newer->kind));
    else
        compare_symbol_types(differ, start, (struct symbol_pair){older, newer},
                             (struct symbol_pair){exported, successor});
}

static bool keeps_old_version(const struct model_pair *models, const struct symbol *declared)
{
    const struct symbol *exported = old_export(models, declared->name);
    const struct symbol *kept = exported ? find_successor(&models->newer->exports, exported) : NULL;
    return kept && kept->old_version && kept->coverage == COVERAGE_TYPED &&
           exported->coverage == COVERAGE_TYPED && !models->options->symbols_only;
}

// Marks the types that old programs exchange only with versions that are kept for them. Those are
// compared with the exports, and the header is free to describe the new versions.
static void mark_superseded(const struct differ *differ, const struct model_pair *models,
                            bool *is_superseded)
{
    AUTO_VEC type_list pending = {0};
    FOR_EACH (symbol, differ->older.part->symbols)
        if (keeps_old_version(models, symbol))
            VEC_PUSH(pending, symbol->type);
    while (pending.count) {
        type_id id = VEC_POP(pending);
        const struct type *type = type_at(differ->older.table, id);
        if (!id || is_superseded[id] || differ->old_is_paired[id] || type->kind == TYPE_ENUM)
            continue;
        is_superseded[id] = true;
        for (size_t edge = 0; edge < edge_count(type); edge++)
            VEC_PUSH(pending, edge_at(type, edge));
    }
}

static bool names_superseded(const struct type_table *table, const bool *is_superseded, type_id id)
{
    if (is_superseded[id])
        return true;
    id = type_at(table, id)->resolved;
    if (type_at(table, id)->kind == TYPE_POINTER)
        id = type_at(table, type_at(table, id)->target)->resolved;
    return is_superseded[id] && is_record(type_at(table, id));
}

static bool is_complete_enum(const struct type *type)
{
    return type->kind == TYPE_ENUM && !(type->flags & FLAG_INCOMPLETE);
}

// Failing a namesake, a struct that became a union, or the like.
static type_id find_same_tag(const struct part *part, const struct type *older)
{
    type_id found = find_namesake(part, older);
    for (enum type_kind kind = TYPE_STRUCT; !found && is_tagged(older) && kind <= TYPE_ENUM; kind++)
        found = find_namesake(part, &(struct type){.kind = kind, .name = older->name});
    return found;
}

static void compare_declared_type(struct differ *differ, type_id old_id)
{
    const struct type *older = type_at(differ->older.table, old_id);
    type_id new_id = has_own_name(older) ? find_same_tag(differ->newer.part, older) : NO_TYPE;
    if (!new_id)
        return;
    struct site site = {.pair = add_start(differ,
                                          spell_type(differ->arena, differ->older.table, old_id),
                                          older->name, false)};
    differ->old_is_paired[old_id] = differ->new_is_paired[new_id] = true;
    report_change(differ, site, match_types(differ, site, old_id, new_id, USE_BY_NAME),
                  RULE_TYPE_KIND_CHANGED, old_id, new_id);
}

static void index_enums(const struct part *part, struct name_map *by_enumerator)
{
    FOR_EACH (id, part->named)
        if (is_complete_enum(type_at(&part->table, *id)))
            FOR_EACH (enumerator, type_at(&part->table, *id)->members)
                name_map_entry(by_enumerator, enumerator->name)->value = *id;
}

static uint64_t hash_values(const struct type *type)
{
    uint64_t hash = type->members.count;
    FOR_EACH (enumerator, type->members)
        hash = hash_mix(hash, enumerator->value);
    return hash;
}

static void index_fresh_enums(struct differ *differ, struct map *by_values)
{
    FOR_EACH (id, differ->newer.part->named) {
        const struct type *type = type_at(differ->newer.table, *id);
        if (is_complete_enum(type) && type->members.count && !differ->new_is_paired[*id] &&
            !find_value(&differ->older, type->members.items[0].name))
            *map_slot(by_values, hash_values(type)) = *id;
    }
}

// An enum that nothing else has paired is known by its enumerators, or else by their values.
static void compare_loose_enums(struct differ *differ)
{
    CLEANUP(name_map_deinit) struct name_map new_enums = {0};
    index_enums(differ->newer.part, &new_enums);
    CLEANUP(map_deinit) struct map fresh_enums = {0};
    index_fresh_enums(differ, &fresh_enums);
    AUTO_VEC type_list matched = {0};
    // A system header's enum can drop out of reach without having been removed.
    CLEANUP(map_deinit) struct map declared = {0};
    FOR_EACH (id, differ->older.part->roots) {
        *map_slot(&declared, type_at(differ->older.table, *id)->resolved) = 1;
        FOR_EACH (member, type_resolved(differ->older.table, *id)->members)
            *map_slot(&declared, member->type) = 1;
    }
    FOR_EACH (id, differ->older.part->named) {
        const struct type *older = type_at(differ->older.table, *id);
        if (!is_complete_enum(older) || differ->old_is_paired[*id])
            continue;
        type_id new_id = NO_TYPE;
        FOR_EACH (enumerator, older->members)
            new_id = new_id ? new_id : name_map_get(&new_enums, enumerator->name);
        if (!new_id && !map_get(&declared, *id))
            continue;
        new_id = new_id ? new_id : map_get(&fresh_enums, hash_values(older));
        compare_enumerators(differ, add_start(differ, older->name, NULL, false), older,
                            new_id ? type_at(differ->newer.table, new_id) : NULL);
        VEC_PUSH(matched, new_id);
    }
    FOR_EACH (id, matched)
        differ->new_is_paired[*id] |= !has_own_name(type_at(differ->newer.table, *id));
    FOR_EACH (id, differ->newer.part->roots) {
        const struct type *newer = type_at(differ->newer.table, *id);
        if (is_complete_enum(newer) && !has_own_name(newer) && !differ->new_is_paired[*id])
            compare_enumerators(differ, add_start(differ, newer->name, NULL, false), NULL, newer);
    }
}

static void report_unpaired_types(struct differ *differ, const struct side *side,
                                  const struct side *other, const bool *is_paired)
{
    bool removed = side == &differ->older;
    FOR_EACH (id, side->part->roots) {
        const struct type *type = type_at(side->table, *id);
        const char *kind = kind_keyword(type->kind);
        // An instance of a template comes and goes with its uses.
        if (has_own_name(type) && !strchr(type->name, '<') && !is_paired[*id] &&
            !find_namesake(other->part, type))
            finding_add(differ->out, removed ? RULE_DECLARATION_REMOVED : RULE_DECLARATION_ADDED,
                        spell_type(differ->arena, side->table, *id), removed ? kind : NULL,
                        removed ? NULL : kind);
    }
}

void compare_declarations(struct model_pair *models, struct comparison *out)
{
    const struct part *older = &models->older->headers, *newer = &models->newer->headers;
    struct differ differ;
    differ_init(&differ, older, newer, models->options->patterns, out);
    differ_use_models(&differ, models->older, models->newer, &models->resized_types);
    FOR_EACH (symbol, older->symbols)
        compare_declared_symbol(&differ, models, symbol);
    // Symbols first, so that a path starts at one wherever it can.
    compare_queued_pairs(&differ);
    AUTO_FREE bool *is_superseded = allocate(older->table.types.count, sizeof *is_superseded);
    mark_superseded(&differ, models, is_superseded);
    AUTO_FREE bool *is_private = allocate(older->table.types.count, sizeof *is_private);
    mark_private_types(&differ, is_private);
    FOR_EACH (root, older->roots) {
        const struct type *type = type_at(&older->table, *root);
        if (is_private[type->resolved] && is_record(type_at(&older->table, type->resolved)))
            differ.old_is_paired[*root] = true;
        else if (!names_superseded(&older->table, is_superseded, *root))
            compare_declared_type(&differ, *root);
    }
    compare_queued_pairs(&differ);
    compare_loose_enums(&differ);
    compare_constants(&differ);
    report_unpaired_types(&differ, &differ.older, &differ.newer, differ.old_is_paired);
    report_unpaired_types(&differ, &differ.newer, &differ.older, differ.new_is_paired);
    FOR_EACH (symbol, newer->symbols)
        if (!part_find_symbol(older, symbol->name) &&
            !was_unseen(models->older, models->newer, symbol->name) &&
            !is_own_export(models, symbol->name))
            finding_add(out, RULE_DECLARATION_ADDED, symbol->name, NULL,
                        symbol_kind_name(symbol->kind));
    differ_finish(&differ);
    if (!both_have_exports(models)) {
        out->checked_by_type += older->symbols.count;
        FOR_EACH (symbol, older->symbols)
            out->typed_by_language[symbol->language]++;
    }
}
