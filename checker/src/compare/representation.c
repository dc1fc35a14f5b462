#include "compare/representation.h"

#include <elf.h>

#include "compare/conventions.h"
#include "psabi/convention.h"

bool formats_differ(const struct differ *differ, const struct type *older, const struct type *newer)
{
    // The first release called it long double whatever its format.
    if (!both_measured_passing(differ) && strstr(older->name, "long double") &&
        strstr(newer->name, "long double"))
        return false;
    uint16_t machine = differ->architecture ? differ->architecture->machine : EM_NONE;
    return float_format_of(machine, older) != float_format_of(machine, newer);
}

// A C enum is unsigned unless it needs a sign.
static bool is_signed(const struct type *type)
{
    FOR_EACH (enumerator, type->members)
        if (enumerator->negative)
            return true;
    return type->encoding == ENCODING_SIGNED;
}

static bool can_set_top_bit(const struct type *type, uint64_t width)
{
    FOR_EACH (enumerator, type->members)
        if (enumerator->negative || (width <= 64 && enumerator->value >> (width - 1)))
            return true;
    return !type->members.count;
}

bool bit_field_changes_sign(const struct differ *differ, type_id old_id, type_id new_id,
                            uint64_t width)
{
    const struct type *older = type_resolved(differ->older.table, old_id),
                      *newer = type_resolved(differ->newer.table, new_id);
    return width && is_signed(older) != is_signed(newer) && can_set_top_bit(older, width);
}
