#include "headers/private_values.h"

#include "headers/instances.h"

enum { UNMENTIONED = 1, MENTIONED = 2 };

static bool occurs_only(const struct name *word, size_t count)
{
    return word && word->count == count && !word->in_public_macro;
}

static bool mentions_enumerator(const token_list *tokens, size_t body)
{
    CLEANUP(map_deinit) struct map inside = {0};
    size_t end = tokens->items[body].partner;
    for (size_t at = body + 1; at < end; at++)
        ++*map_slot(&inside, (uintptr_t)tokens->items[at].name);
    for (size_t at = body + 1; at < end; at = token_after(tokens, at)) {
        const struct name *word = tokens->items[at].name;
        if (word && is_mark(&tokens->items[at - 1], "{,") &&
            !occurs_only(word, map_get(&inside, (uintptr_t)word)))
            return true;
    }
    return false;
}

static bool is_unmentioned(const token_list *tokens, const struct entity *entity)
{
    if (!entity->is_private || (entity->kind != ENTITY_ENUMERATOR && !occurs_only(entity->word, 1)))
        return false;
    bool is_enum = entity->kind == ENTITY_ENUMERATOR || entity->kind == ENTITY_TYPE;
    return is_enum ? entity->body && !mentions_enumerator(tokens, entity->body)
                   : entity->kind == ENTITY_VARIABLE;
}

void drop_unmentioned_private_values(const struct header_source *source, struct part *part)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(name_map_deinit) struct name_map uses = {0};
    FOR_EACH (entity, source->outline.entities)
        name_map_entry(&uses, entity->name)->value |=
            is_unmentioned(&source->tokens, entity) ? UNMENTIONED : MENTIONED;

    size_t kept = 0;
    FOR_EACH (constant, part->constants)
        if (!is_value(constant) ||
            name_map_get(&uses, without_arguments(&arena, constant->name)) != UNMENTIONED)
            part->constants.items[kept++] = *constant;
    part->constants.count = kept;

    kept = 0;
    FOR_EACH (root, part->roots) {
        const struct type *type = type_at(&part->table, *root);
        const char *name = NULL;
        if (type->kind == TYPE_ENUM && type->members.count)
            name = has_own_name(type) ? type->name : type->members.items[0].name;
        if (!name || name_map_get(&uses, without_arguments(&arena, name)) != UNMENTIONED)
            part->roots.items[kept++] = *root;
    }
    part->roots.count = kept;
}
