#include "dwarf/scopes.h"

#include <dwarf.h>

#include "util/parallel.h"

enum { SCOPE_DEPTH_LIMIT = 256 };

static bool is_container(unsigned tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type;
}

static const char *own_name_of(const struct die *die)
{
    struct die room;
    const struct die *named = die_find_attribute(die, ATTR_NAME, &room);
    const char *name = named ? die_string(named, ATTR_NAME) : NULL;
    if (name && same_text(name, "typedef __va_list_tag __va_list_tag")) // as g++ has it
        return "__va_list_tag";
    return name && *name ? name : NULL;
}

static uint32_t hash_name(const char *name, size_t length)
{
    return (uint32_t)hash_bytes(name, length) | 1;
}

static struct container container_for(const struct die *die, const container_list *list,
                                      uint32_t parent)
{
    struct container container = {.at = die->ref.at, .end = die->after, .parent = parent};
    const char *name = own_name_of(die);
    uint64_t hash = name ? hash_string(name) : 0;
    container.path = hash_mix(parent ? list->items[parent - 1].path : 0, hash);
    // Its place here does not show its scopes.
    if (!name || die_has(die, ATTR_SPECIFICATION) || die_has(die, ATTR_SIGNATURE))
        container.path = hash_mix(1, (uintptr_t)die->ref.at);
    if (name && die->tag != DW_TAG_namespace && !die_flag(die, ATTR_DECLARATION) &&
        !die_has(die, ATTR_SIGNATURE)) {
        container.path = hash_mix(container.path, die_number(die, ATTR_BYTE_SIZE));
        container.own_name = (uint32_t)hash | 1;
        container.stem = hash_name(name, strcspn(name, "<"));
    }
    return container;
}

bool may_be_cxx(const struct scope_index *index, const struct unit *unit)
{
    return index->by_unit && (unit->language == LANGUAGE_CXX ||
                              (unit->role == UNIT_PARTIAL && unit->language == LANGUAGE_OTHER));
}

static bool index_unit(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)worker;
    const struct scope_index *index = context;
    const struct unit *unit = index->info->units.items[item];
    container_list *list = &index->by_unit[item];
    struct fault fault = {0};
    struct die die;
    if (!may_be_cxx(index, unit) || !die_read(&die, (struct die_ref){unit, unit->root}, &fault))
        return fault_check(&fault, error);
    uint32_t open = 0;
    for (const uint8_t *at = die.after; at < unit->end;) {
        if (!die_read(&die, (struct die_ref){unit, at}, &fault)) {
            if (open) {
                list->items[open - 1].end = at;
                open = list->items[open - 1].parent;
            }
        } else if (!is_container(die.tag)) {
            at = die_end(&die);
            continue;
        } else if (die.has_children || !die_flag(&die, ATTR_DECLARATION)) {
            struct container container = container_for(&die, list, open);
            VEC_PUSH(*list, container);
            open = die.has_children ? (uint32_t)list->count : open;
        }
        at = die.after;
    }
    return fault_check(&fault, error);
}

static void list_definitions(struct scope_index *index)
{
    CLEANUP(map_deinit) struct map listed = {0};
    AUTO_VEC VEC(const struct container *) containers = {0};
    for (size_t i = 0; i < index->info->units.count; i++) {
        FOR_EACH (container, index->by_unit[i]) {
            if (!container->stem || (*map_slot(&listed, container->path))++)
                continue;
            VEC_PUSH(
                index->definitions,
                (struct listed_definition){.entry = {index->info->units.items[i], container->at}});
            VEC_PUSH(containers, container);
        }
    }
    for (uint32_t number = (uint32_t)containers.count; number; number--) {
        uint32_t *of_name = map_slot(&index->first_of_name, containers.items[number - 1]->own_name);
        uint32_t *of_stem = map_slot(&index->first_of_stem, containers.items[number - 1]->stem);
        index->definitions.items[number - 1].next_of_name = *of_name;
        index->definitions.items[number - 1].next_of_stem = *of_stem;
        *of_name = *of_stem = number;
    }
}

bool scope_index_init(struct scope_index *index, const struct debug_info *info, unsigned jobs,
                      struct error *error)
{
    *index = (struct scope_index){.info = info};
    FOR_EACH (unit, info->units)
        if ((*unit)->language == LANGUAGE_CXX && !index->by_unit)
            index->by_unit = allocate(info->units.count, sizeof *index->by_unit);
    if (!index->by_unit)
        return true;
    if (!parallel_for(info->units.count, jobs, index_unit, index, error))
        return false;
    list_definitions(index);
    return true;
}

void scope_index_deinit(struct scope_index *index)
{
    for (size_t i = 0; index->by_unit && i < index->info->units.count; i++)
        free(index->by_unit[i].items);
    free(index->by_unit);
    free(index->definitions.items);
    map_deinit(&index->first_of_name);
    map_deinit(&index->first_of_stem);
    arena_deinit(&index->arena);
    map_deinit(&index->name_numbers);
    free(index->names.items);
    name_map_deinit(&index->by_canonical_name);
}

static const struct container *container_around(const struct scope_index *index,
                                                struct die_ref entry)
{
    if (!index->by_unit)
        return NULL;
    const container_list *list = &index->by_unit[entry.unit->index];
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].at < entry.at)
            low = middle + 1;
        else
            high = middle;
    }
    while (low && list->items[low - 1].end <= entry.at)
        low = list->items[low - 1].parent;
    return low ? &list->items[low - 1] : NULL;
}

bool read_enclosing(const struct scope_index *index, const struct die *die, struct die *owner)
{
    // A definition outside its owner points at its declaration inside.
    struct die_ref place =
        die_has(die, ATTR_SPECIFICATION) ? die_reference(die, ATTR_SPECIFICATION) : die->ref;
    const struct container *container = place.at ? container_around(index, place) : NULL;
    return container && die_read(owner, (struct die_ref){place.unit, container->at}, die->fault);
}

// NOLINTBEGIN(misc-no-recursion): the depth is checked
static const char *name_within(struct scope_index *index, const struct die *die, unsigned depth);

static const char *enclosing_within(struct scope_index *index, const struct die *die,
                                    unsigned depth)
{
    struct die owner;
    if (!read_enclosing(index, die, &owner))
        return "";
    if (depth == SCOPE_DEPTH_LIMIT) {
        fault_set_limit(die->fault, die->ref, "a name is past the limit of 256 scopes");
        return "";
    }
    const char *name = name_within(index, &owner, depth + 1);
    return name ? name : enclosing_within(index, &owner, depth + 1);
}

static const char *name_within(struct scope_index *index, const struct die *die, unsigned depth)
{
    uint32_t number = map_get(&index->name_numbers, (uintptr_t)die->ref.at);
    if (number)
        return index->names.items[number - 1];
    if (die_has(die, ATTR_SIGNATURE)) {
        struct die definition = *die;
        bool found =
            die_follow(&definition, ATTR_SIGNATURE) && !die_has(&definition, ATTR_SIGNATURE);
        return found ? name_within(index, &definition, depth) : NULL;
    }
    const char *name = own_name_of(die);
    if (!name && die->tag != DW_TAG_namespace)
        return NULL;
    const char *scope = enclosing_within(index, die, depth);
    name = name ? canonical_name(&index->arena, name) : "(anonymous namespace)";
    if (strlen(scope) + strlen(name) > NAME_LENGTH_LIMIT)
        fault_set_limit(die->fault, die->ref,
                        "a type's name is past the limit of 65536 characters");
    else if (*scope)
        name = arena_printf(&index->arena, "%s::%s", scope, name);
    VEC_PUSH(index->names, name);
    *map_slot(&index->name_numbers, (uintptr_t)die->ref.at) = (uint32_t)index->names.count;
    return name;
}
// NOLINTEND(misc-no-recursion)

const char *qualified_name(struct scope_index *index, const struct die *die)
{
    return name_within(index, die, 0);
}

const char *enclosing_name(struct scope_index *index, const struct die *die)
{
    return enclosing_within(index, die, 0);
}

// NULL for one that cannot be read, which then is nobody's definition.
static const char *name_of_listed(struct scope_index *index, const struct listed_definition *listed)
{
    struct fault fault = {0};
    struct die die;
    const char *name = die_read(&die, listed->entry, &fault) ? qualified_name(index, &die) : NULL;
    return fault.cause ? NULL : name;
}

struct die_ref find_definition(struct scope_index *index, const struct die *declaration)
{
    const char *own_name = own_name_of(declaration), *name = qualified_name(index, declaration);
    uint32_t number =
        own_name ? map_get(&index->first_of_name, (uint32_t)hash_string(own_name) | 1) : 0;
    while (number) {
        const struct listed_definition *listed = &index->definitions.items[number - 1];
        if (same_text(name_of_listed(index, listed), name))
            return listed->entry;
        number = listed->next_of_name;
    }
    return (struct die_ref){0};
}

struct die_ref find_definition_by_name(struct scope_index *index, const char *name)
{
    struct qualified_name split = name_split(name);
    uint32_t *first = map_slot(&index->first_of_stem, hash_name(split.last, split.stem_length));
    for (; *first; *first = index->definitions.items[*first - 1].next_of_stem) {
        const char *candidate = name_of_listed(index, &index->definitions.items[*first - 1]);
        if (candidate && !name_map_get(&index->by_canonical_name, candidate))
            name_map_entry(&index->by_canonical_name, candidate)->value = *first;
    }
    uint32_t number = name_map_get(&index->by_canonical_name, name);
    return number ? index->definitions.items[number - 1].entry : (struct die_ref){0};
}
