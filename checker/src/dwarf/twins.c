#include "dwarf/twins.h"

#include <dwarf.h>

#include "dwarf/members.h"

// 0 unless it is a Fortran procedure.
static uint64_t hash_signature(const struct definition *definition, bool *has_code)
{
    struct fault unreadable = {0};
    struct die procedure, child;
    if (!definition->entry.at || definition->scope->language != LANGUAGE_FORTRAN ||
        !die_read(&procedure, definition->entry, &unreadable) || procedure.tag != DW_TAG_subprogram)
        return 0;
    *has_code = die_has(&procedure, ATTR_LOW_PC) || die_has(&procedure, ATTR_RANGES);
    uint64_t hash = hash_mix(hash_mix(1, definition->scope->index), hash_type_of(&procedure));
    FOR_EACH_CHILD (&child, &procedure)
        if (child.tag == DW_TAG_formal_parameter)
            hash = hash_mix(hash, hash_type_of(&child));
    return hash | 1;
}

void borrow_folded_entries(const struct part *part, struct definitions *definitions)
{
    CLEANUP(map_deinit) struct map twins = {0};
    bool has_code;
    for (uint32_t i = 0; i < part->symbols.count; i++) {
        uint64_t hash = hash_signature(&definitions->by_symbol[i], &has_code);
        if (hash && has_code && !map_get(&twins, hash))
            *map_slot(&twins, hash) = i + 1;
    }
    for (size_t i = 0; twins.count && i < part->symbols.count; i++) {
        uint64_t hash = hash_signature(&definitions->by_symbol[i], &has_code);
        uint32_t twin = hash && !has_code ? map_get(&twins, hash) : 0;
        if (twin)
            definitions->by_symbol[i].entry = definitions->by_symbol[twin - 1].entry;
    }
}
