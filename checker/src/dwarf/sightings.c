#include "dwarf/sightings.h"

#include <dwarf.h>
#include <elf.h>
#include <sys/param.h>

#include "dwarf/entry_location.h"

enum { I386_EBP = 5, I386_ESP = 4, X86_64_RSP = 7, NO_FRAME = -1 };

struct frame_rules {
    int64_t first_argument; // its offset from the frame base, or NO_FRAME
    uint64_t stack_pointer;
    bool trusts_registers, trusts_own_frame;
};

// Only x86 keeps the caller's frame for what is passed on the stack, and for nothing else.
static int64_t first_argument_offset(const struct die *function, uint16_t machine)
{
    struct cursor base;
    if ((machine != EM_X86_64 && machine != EM_386) || !die_block(function, ATTR_FRAME_BASE, &base))
        return NO_FRAME;
    uint64_t operation = read_fixed(&base, 1);
    if (operation == DW_OP_call_frame_cfa)
        return 0;
    // Above the saved frame pointer and the return address.
    return machine == EM_386 && operation == DW_OP_reg0 + I386_EBP ? 8 : NO_FRAME;
}

// Stops at the first piece that is neither a register nor left out.
static void read_registers(struct cursor expression, struct sighting *sighting)
{
    for (uint64_t offset = 0; expression.at != expression.end && sighting->count < PIECE_LIMIT;) {
        uint64_t operation = read_fixed(&expression, 1);
        if (operation == DW_OP_regx || (operation >= DW_OP_reg0 && operation <= DW_OP_reg31)) {
            sighting->registers[sighting->count].offset = offset;
            sighting->registers[sighting->count++].number =
                operation == DW_OP_regx ? read_uleb(&expression) : operation - DW_OP_reg0;
            operation = read_fixed(&expression, 1);
        }
        if (operation != DW_OP_piece)
            return;
        offset += read_uleb(&expression);
    }
}

static struct sighting read_sighting(struct cursor expression, const struct frame_rules *rules)
{
    struct sighting sighting = {.where = SEEN_IN_MEMORY};
    if (rules->trusts_registers)
        read_registers(expression, &sighting);
    if (sighting.count) {
        sighting.where = SEEN_IN_REGISTERS;
        return sighting;
    }
    uint64_t operation = read_fixed(&expression, 1);
    int64_t offset = (int64_t)read_leb128(&expression, true);
    if (expression.at != expression.end || rules->first_argument == NO_FRAME)
        return sighting;
    if (operation == DW_OP_fbreg && offset >= rules->first_argument) {
        sighting.where = SEEN_IN_CALLERS_FRAME;
        sighting.stack_offset = offset - rules->first_argument;
    } else if (rules->trusts_own_frame &&
               (operation == DW_OP_fbreg || operation == DW_OP_breg0 + rules->stack_pointer)) {
        sighting.where = SEEN_IN_OWN_FRAME;
    }
    return sighting;
}

// The entry with the code may list the parameters in another order, or leave some out.
static size_t index_of(struct die parameter, const uint8_t *const *declared, size_t count)
{
    for (int hops = 0; hops < REFERENCE_CHAIN_LIMIT; hops++) {
        for (size_t i = 0; i < count; i++)
            if (declared[i] == parameter.ref.at)
                return i;
        if (!die_follow(&parameter, ATTR_ORIGIN))
            break;
    }
    return count;
}

void find_sightings(const struct definition *function, uint64_t address, size_t parameter_count,
                    const struct switches *switches, uint16_t machine, struct sightings *found)
{
    found->count = 0;
    found->any_register = false;
    struct fault unreadable = {0};
    struct die entry, code, child;
    if (!function->by_address || !parameter_count ||
        !die_read(&entry, function->entry, &unreadable) ||
        !die_read(&code, function->code, &unreadable))
        return;
    const uint8_t *declared[PLACED_PARAMETER_LIMIT];
    size_t count = 0;
    FOR_EACH_CHILD (&child, &entry)
        if (child.tag == DW_TAG_formal_parameter && count++ < PLACED_PARAMETER_LIMIT)
            declared[count - 1] = child.ref.at;
    if (count != parameter_count)
        return;
    found->count = MIN(count, PLACED_PARAMETER_LIMIT);
    memset(found->parameters, 0, found->count * sizeof *found->parameters);

    bool by_clang = function->code.unit->is_from_clang;
    struct frame_rules rules = {.first_argument = first_argument_offset(&code, machine),
                                .stack_pointer = machine == EM_386 ? I386_ESP : X86_64_RSP,
                                .trusts_registers = switches->tracks_variables,
                                .trusts_own_frame = !switches->optimised &&
                                                    !switches->copies_parameters &&
                                                    (by_clang || switches->recorded)};
    FOR_EACH_CHILD (&child, &code) {
        struct cursor expression;
        if (child.tag != DW_TAG_formal_parameter)
            continue;
        size_t index = index_of(child, declared, found->count);
        if (index == found->count || !location_from(&child, address, &expression))
            continue;
        found->parameters[index] = read_sighting(expression, &rules);
        found->any_register |= found->parameters[index].count;
    }
}

// clang lists the halves of POWER's long double in the wrong order.
static bool are_in_any_order(const struct sighting *sighting, const struct place *place)
{
    for (size_t i = 0; i < sighting->count; i++)
        if (!memchr(place->registers, (int)sighting->registers[i].number, place->route.count))
            return false;
    return true;
}

static bool registers_agree(const struct sighting *sighting, const struct place *place)
{
    for (size_t i = 0; i < sighting->count; i++) {
        uint64_t offset = sighting->registers[i].offset;
        // What starts within a register is described in too many ways.
        bool agrees = offset % 4;
        for (size_t j = 0; j < place->route.count; j++) {
            const struct piece *piece = &place->route.pieces[j];
            if (piece->offset <= offset && offset < piece->offset + piece->size)
                agrees =
                    offset > piece->offset || place->registers[j] == sighting->registers[i].number;
        }
        if (!agrees)
            return false;
    }
    return true;
}

// Without optimisation, a whole word stays in its slot on the stack, and so does a wide vector.
static bool would_stay_on_stack(const struct abi *abi, type_id id, const struct place *place)
{
    const struct type *type = type_at(abi->table, without_aliases(abi->table, id));
    uint64_t size = value_size(abi, id);
    if (type->flags & FLAG_VECTOR)
        return place->route.way == WAY_STACK && abi->architecture->machine == EM_X86_64;
    return place->stack_offset != NO_STACK_OFFSET && !is_record(type) && size >= 4 &&
           8 * size <= abi->architecture->bits;
}

static bool sighting_agrees(const struct sighting *sighting, const struct abi *abi, type_id id,
                            const struct place *place)
{
    if (place->route.way == WAY_UNKNOWN || place->route.way == WAY_REFERENCE)
        return true;
    switch (sighting->where) {
    case SEEN_IN_REGISTERS:
        return abi->architecture->machine == EM_PPC64 ? are_in_any_order(sighting, place)
                                                      : registers_agree(sighting, place);
    case SEEN_IN_CALLERS_FRAME:
        return place->stack_offset == NO_STACK_OFFSET
                   ? place->route.way == WAY_STACK
                   : place->stack_offset == sighting->stack_offset;
    case SEEN_IN_OWN_FRAME:
        return !would_stay_on_stack(abi, id, place);
    case SEEN_IN_MEMORY:
    case SEEN_NOWHERE:
        break;
    }
    return true;
}

bool agrees_with(const struct sightings *sightings, const struct abi *abi,
                 const struct type *function, struct supposition supposition)
{
    struct call call;
    if (!sightings->count)
        return true;
    place_parameters(abi, function, supposition, &call);
    for (size_t i = 0; i < MIN(call.count, sightings->count); i++)
        if (!sighting_agrees(&sightings->parameters[i], abi, function->members.items[i].type,
                             &call.parameters[i]))
            return false;
    return true;
}
