#include "dwarf/tags.h"

#include <dwarf.h>

const char *name_of(struct converter *converter, const struct die *die)
{
    if (converter->language != LANGUAGE_CXX) {
        const char *name = die_string(die, ATTR_NAME);
        return name && *name ? name : NULL;
    }
    const char *name = qualified_name(converter->index, die);
    // Which of these a compiler goes through is its own affair.
    bool is_incidental =
        name && die->tag == DW_TAG_typedef && (is_standard_name(name) || strchr(name, '<'));
    return is_incidental ? NULL : name;
}

static void queue_definition(struct converter *converter, type_id tag)
{
    uint32_t number = map_get(&converter->use_by_tag, tag);
    if (number && !converter->uses.items[number - 1].queued) {
        converter->uses.items[number - 1].queued = true;
        VEC_PUSH(converter->queue, number - 1);
    }
}

void queue_if_held_by_value(struct converter *converter, type_id id)
{
    const struct type *type = type_at(&converter->table, id);
    while (kind_traits[type->kind].holds_target)
        type = type_at(&converter->table, id = type->target);
    if (type->flags & FLAG_INCOMPLETE)
        queue_definition(converter, id);
}

static type_id add_use(struct converter *converter, const struct type *tag,
                       struct die_ref definition)
{
    type_id id = types_add(&converter->table, tag);
    VEC_PUSH(converter->uses, (struct tag_use){id, definition, false});
    *map_slot(&converter->use_by_tag, id) = (uint32_t)converter->uses.count;
    if (!converter->request->stop_at_pointers)
        queue_definition(converter, id);
    return id;
}

// Types of one name can differ: in source files, under macros, and under ABI tags and in Fortran
// modules, which DWARF does not give.
static uint64_t identity_of(struct converter *converter, const struct die *definition, type_id tag)
{
    uint64_t identity = hash_mix(hash_mix(1, tag), die_number(definition, ATTR_BYTE_SIZE));
    // Which typedef a template's member goes by depends on where it was instantiated.
    if (!strchr(type_at(&converter->table, tag)->name, '<'))
        identity = hash_mix(identity, hash_members(definition));
    if (converter->language == LANGUAGE_FORTRAN)
        return identity;
    struct source_file file = declaring_file_of(&converter->files, definition);
    return file.origin == ORIGIN_SOURCE ? hash_mix(identity, hash_string(file.path)) : identity;
}

static type_id use_definition(struct converter *converter, const struct die *definition,
                              struct type tag)
{
    type_id first = types_add(&converter->table, &tag);
    type_id *id = map_slot(&converter->tag_by_identity, identity_of(converter, definition, first));
    if (!*id) {
        tag.variant = (*map_slot(&converter->tag_counts, first))++;
        *id = add_use(converter, &tag, definition->ref);
    }
    return *id;
}

// clang defines std::vector<Item> only where it is constructed. Elsewhere its name alone leads to
// Item.
static void find_arguments(struct converter *converter, type_id tag, const char *name)
{
    AUTO_VEC string_list names = {0};
    AUTO_VEC VEC(struct member) arguments = {0};
    if (converter->request->stop_at_pointers || !strchr(name, '<') ||
        map_get(&converter->arguments_by_tag, tag))
        return;
    list_argument_names(&converter->index->arena, name, &names);
    FOR_EACH (argument, names) {
        struct die_ref found = is_standard_name(*argument)
                                   ? (struct die_ref){0}
                                   : find_definition_by_name(converter->index, *argument);
        struct die definition;
        if (!found.at || !die_read(&definition, found, &converter->fault) ||
            declaring_file_of(&converter->files, &definition).origin == ORIGIN_SYSTEM)
            continue;
        struct type inner = {
            .kind = named_kind_of(&definition), .flags = FLAG_INCOMPLETE, .name = *argument};
        VEC_PUSH(arguments, (struct member){.role = ROLE_ARGUMENT,
                                            .type = use_definition(converter, &definition, inner)});
    }
    struct type holder = {.kind = TYPE_STRUCT,
                          .members.items = arguments.items,
                          .feature_count = (uint32_t)arguments.count};
    *map_slot(&converter->arguments_by_tag, tag) = types_add(&converter->table, &holder);
}

static type_id convert_shared_tag(struct converter *converter, const struct die *die,
                                  struct type tag)
{
    if (!die_flag(die, ATTR_DECLARATION))
        return use_definition(converter, die, tag);
    struct die_ref found = converter->language == LANGUAGE_CXX
                               ? find_definition(converter->index, die)
                               : (struct die_ref){0};
    struct die definition;
    if (found.at && die_read(&definition, found, die->fault) &&
        named_kind_of(&definition) == tag.kind)
        return use_definition(converter, &definition, tag);
    type_id id = types_add(&converter->table, &tag);
    if (converter->language == LANGUAGE_CXX)
        find_arguments(converter, id, tag.name);
    return id;
}

type_id convert_tag(struct converter *converter, const struct die *die, const char *name)
{
    struct type tag = {.kind = named_kind_of(die), .flags = FLAG_INCOMPLETE, .name = name};
    if (!converter->unit)
        return convert_shared_tag(converter, die, tag);
    type_id id = types_add(&converter->table, &tag);
    // A type unit that followed its references would read most of the others again.
    bool lazy = converter->request->stop_at_pointers;
    if (die_flag(die, ATTR_DECLARATION) ||
        (!lazy && converter->unit->role == UNIT_TYPE && die->ref.unit != converter->unit))
        return id;
    // A second definition in one unit, from an inner scope, gets a tag of its own.
    if (map_get(&converter->use_by_tag, id))
        tag.variant = (uint32_t)converter->uses.count;
    return add_use(converter, &tag, die->ref);
}

static bool shows_own_header(struct converter *converter, const struct die *die)
{
    struct die owner;
    return declaring_file_of(&converter->files, die).origin == ORIGIN_HEADER ||
           (read_enclosing(converter->index, die, &owner) &&
            declaring_file_of(&converter->files, &owner).origin == ORIGIN_HEADER);
}

uint32_t origin_flags(struct converter *converter, const struct die *die, const char *name)
{
    enum type_kind kind = named_kind_of(die);
    if (converter->language == LANGUAGE_CXX && kind != TYPE_NONE && !converter->saw_own_header)
        converter->saw_own_header = shows_own_header(converter, die);
    if (!kind_traits[kind].is_record || converter->request->stop_at_pointers ||
        converter->language == LANGUAGE_FORTRAN)
        return 0;
    enum origin origin = declaring_file_of(&converter->files, die).origin;
    if (converter->language == LANGUAGE_C)
        return origin == ORIGIN_SYSTEM ? FLAG_SYSTEM : 0;
    // clang gives no file for an instance of a template that was only declared at first.
    if (origin == ORIGIN_UNKNOWN && name && is_standard_name(name))
        origin = ORIGIN_SYSTEM;
    if (origin == ORIGIN_SYSTEM)
        return name && strpbrk(name, ":<") ? FLAG_SYSTEM | FLAG_STANDARD : FLAG_SYSTEM;
    return origin == ORIGIN_SOURCE ? FLAG_IN_SOURCE : 0;
}

void name_members(struct converter *converter, const struct die *die, const char *name,
                  size_t first)
{
    struct arena *arena = &converter->index->arena;
    for (size_t i = first; i < converter->stack.members.count; i++) {
        struct member *member = &converter->stack.members.items[i];
        if (member->role == ROLE_VIRTUAL)
            member->name = name_split(source_name_of(arena, member->name)).last;
        if (member->role != ROLE_ENUMERATOR || !member->name)
            continue;
        const char *scope =
            name && die_flag(die, ATTR_ENUM_CLASS) ? name : enclosing_name(converter->index, die);
        if (*scope)
            member->name = arena_printf(arena, "%s::%s", scope, member->name);
    }
}
