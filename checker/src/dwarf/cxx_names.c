#include "dwarf/cxx_names.h"

#include <dwarf.h>

// Bounds the memory that names take, which would otherwise grow with the square of the nesting.
enum { OWNER_LENGTH_LIMIT = 1024 };

void cxx_names_deinit(struct cxx_names *names)
{
    map_deinit(&names->indexed_units);
    map_deinit(&names->owner_by_entry);
    free(names->owners.items);
    arena_deinit(&names->arena);
}

static bool can_own_types(unsigned tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
           tag == DW_TAG_union_type;
}

static uint32_t add_owner(struct cxx_names *names, uint32_t outer, const struct die *die)
{
    const char *name = die_string(die, ATTR_NAME);
    const char *prefix = outer ? names->owners.items[outer - 1] : "";
    if (!name || strlen(prefix) > OWNER_LENGTH_LIMIT)
        return outer;
    VEC_PUSH(names->owners, arena_printf(&names->arena, "%s%s::", prefix, name));
    return (uint32_t)names->owners.count;
}

static void index_unit(struct cxx_names *names, const struct unit *unit, struct fault *fault)
{
    AUTO_VEC VEC(uint32_t) open = {0};
    struct die die;
    for (const uint8_t *at = unit->root; at < unit->end;) {
        if (!die_read(&die, (struct die_ref){unit, at}, fault)) {
            open.count -= open.count > 0;
            at = die.after;
            continue;
        }
        uint32_t owner = open.count ? VEC_LAST(open) : 0;
        if (owner && (can_own_types(die.tag) || die.tag == DW_TAG_enumeration_type ||
                      die.tag == DW_TAG_typedef))
            *map_slot(&names->owner_by_entry, (uintptr_t)at) = owner;
        bool enters = die.has_children && (at == unit->root || can_own_types(die.tag));
        if (enters)
            VEC_PUSH(open, at == unit->root ? 0 : add_owner(names, owner, &die));
        at = enters ? die.after : die_end(&die);
    }
}

const char *cxx_qualified_name(struct cxx_names *names, const struct die *die, const char *name)
{
    // A definition outside its owner points at its declaration inside.
    struct die_ref place =
        die_has(die, ATTR_SPECIFICATION) ? die_reference(die, ATTR_SPECIFICATION) : die->ref;
    if (!place.at)
        return name;
    if (!(*map_slot(&names->indexed_units, place.unit->index))++)
        index_unit(names, place.unit, die->fault);
    uint32_t owner = map_get(&names->owner_by_entry, (uintptr_t)place.at);
    return owner ? arena_printf(&names->arena, "%s%s", names->owners.items[owner - 1], name) : name;
}
