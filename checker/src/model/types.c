#include "model/types.h"

const struct kind_traits kind_traits[TYPE_KIND_COUNT] = {
    [TYPE_NONE] = {.keyword = "none"},
    [TYPE_VOID] = {.keyword = "void"},
    [TYPE_BASE] = {.keyword = "base"},
    [TYPE_POINTER] = {"pointer", .has_target = true},
    [TYPE_QUALIFIED] = {"qualified", .is_alias = true, .holds_target = true, .has_target = true},
    [TYPE_ARRAY] = {"array", .holds_target = true, .has_target = true},
    [TYPE_FUNCTION] = {"function", .has_target = true},
    [TYPE_TYPEDEF] = {"typedef", .is_alias = true, .holds_target = true, .has_target = true},
    [TYPE_STRUCT] = {"struct", .is_tag = true, .is_record = true, .name_space = 1},
    [TYPE_UNION] = {"union", .is_tag = true, .is_record = true, .name_space = 3},
    [TYPE_ENUM] = {"enum", .is_tag = true, .name_space = 5},
    [TYPE_MEMBER_POINTER] = {"member-pointer", .has_target = true},
};

void types_init(struct type_table *table)
{
    *table = (struct type_table){0};
    VEC_PUSH(table->types, (struct type){.kind = TYPE_NONE});
    VEC_PUSH(table->types,
             (struct type){.kind = TYPE_VOID, .resolved = VOID_TYPE, .alignment = 1, .hash = 1});
}

void types_deinit(struct type_table *table)
{
    free(table->types.items);
    arena_deinit(&table->arena);
    name_map_deinit(&table->strings);
    map_deinit(&table->by_hash);
    *table = (struct type_table){0};
}

const char *types_intern(struct type_table *table, const char *text)
{
    if (!text || table->borrows_names)
        return text;
    struct name_entry *entry = name_map_entry(&table->strings, text);
    if (!entry->value)
        *entry = (struct name_entry){arena_string(&table->arena, text), 1};
    return entry->name;
}

static uint64_t hash_type(const struct type_table *table, const struct type *type)
{
    uint64_t hash = hash_mix(hash_string(type->name), type->kind | (uint64_t)type->flags << 8);
    hash = hash_mix(hash, type->size ^ type->length << 20 ^ (uint64_t)type->variant << 40);
    hash = hash_mix(hash, type_at(table, type->target)->hash);
    FOR_EACH (member, members_and_features(type)) {
        hash = hash_mix(hash, hash_string(member->name) + member->value);
        hash = hash_mix(hash, type_at(table, member->type)->hash + member->bit_size);
    }
    return hash;
}

static bool same_member(const struct member *a, const struct member *b)
{
    return a->role == b->role && a->type == b->type && a->value == b->value &&
           a->bit_size == b->bit_size && a->negative == b->negative &&
           a->is_private == b->is_private && a->declared_alignment == b->declared_alignment &&
           same_text(a->name, b->name);
}

static bool same_type(const struct type *a, const struct type *b)
{
    if (a->kind != b->kind || a->encoding != b->encoding || a->flags != b->flags ||
        a->target != b->target || a->size != b->size || a->length != b->length ||
        a->index_shift != b->index_shift || a->members.count != b->members.count ||
        a->feature_count != b->feature_count || a->declared_alignment != b->declared_alignment ||
        a->convention != b->convention || a->variant != b->variant || !same_text(a->name, b->name))
        return false;
    for (size_t i = 0; i < members_and_features(a).count; i++)
        if (!same_member(&a->members.items[i], &b->members.items[i]))
            return false;
    return true;
}

static struct type own_copy(struct type_table *table, const struct type *type, uint64_t hash)
{
    struct type copy = *type;
    copy.hash = hash;
    copy.name = types_intern(table, type->name);
    copy.members.items = arena_copy(&table->arena, type->members.items,
                                    members_and_features(type).count, sizeof(struct member));
    FOR_EACH (member, members_and_features(&copy))
        member->name = types_intern(table, member->name);
    return copy;
}

// Reads no member's name and no other type, which is where hash_type's time goes.
static uint64_t quick_key(const struct type *type)
{
    uint64_t key = hash_mix(hash_string(type->name), type->kind | (uint64_t)type->flags << 8);
    key = hash_mix(key, key_of_pair(type->target, type->variant) + type->length);
    FOR_EACH (member, type->members)
        key = hash_mix(key, member->type);
    return key;
}

// Nearly every type has been seen in an earlier unit. The first to have a quick key is under that
// key, and the rest are under their hashes.
static type_id add_unless_present(struct type_table *table, const struct type *type)
{
    uint64_t key = quick_key(type);
    type_id id = map_get(&table->by_hash, key);
    if (id && same_type(type_at(table, id), type))
        return id;
    uint64_t hash = hash_type(table, type);
    if (id)
        for (key = hash; (id = map_get(&table->by_hash, key)); key++)
            if (same_type(type_at(table, id), type))
                return id;
    struct type copy = own_copy(table, type, hash);
    VEC_PUSH(table->types, copy);
    return *map_slot(&table->by_hash, key) = (type_id)table->types.count - 1;
}

// In C it is the elements of an array that are qualified; compilers say so in either place or both.
static type_id add_qualified(struct type_table *table, struct type qualified)
{
    // gcc's way to say noreturn or const of a function, which C does not count as its type.
    if (type_at(table, qualified.target)->kind == TYPE_FUNCTION)
        return qualified.target;
    AUTO_VEC type_list arrays = {0};
    const struct type *target;
    while (is_plain_array(target = type_at(table, qualified.target))) {
        VEC_PUSH(arrays, qualified.target);
        qualified.target = target->target;
    }
    if (target->kind == TYPE_QUALIFIED) {
        qualified.flags |= target->flags;
        qualified.target = target->target;
    }
    type_id id = add_unless_present(table, &qualified);
    while (arrays.count) {
        struct type array = *type_at(table, VEC_POP(arrays));
        array.target = id;
        id = add_unless_present(table, &array);
    }
    return id;
}

type_id types_add(struct type_table *table, const struct type *type)
{
    return type->kind == TYPE_QUALIFIED ? add_qualified(table, *type)
                                        : add_unless_present(table, type);
}

type_id types_reserve(struct type_table *table)
{
    VEC_PUSH(table->types, (struct type){.hash = hash_mix(1, table->types.count)});
    return (type_id)table->types.count - 1;
}

void types_define(struct type_table *table, type_id id, const struct type *type)
{
    table->types.items[id] = own_copy(table, type, type_at(table, id)->hash);
}

type_id without_aliases(const struct type_table *table, type_id id)
{
    const struct type *type;
    while (is_alias(type = type_at(table, id)))
        id = type->resolved ? type->resolved : type->target;
    return id;
}

type_id element_of(const struct type_table *table, type_id id)
{
    id = without_aliases(table, id);
    while (type_at(table, id)->kind == TYPE_ARRAY)
        id = without_aliases(table, type_at(table, id)->target);
    return id;
}

type_id innermost_type(const struct type_table *table, type_id id)
{
    id = element_of(table, id);
    while (type_at(table, id)->kind == TYPE_POINTER)
        id = element_of(table, type_at(table, id)->target);
    return id;
}
