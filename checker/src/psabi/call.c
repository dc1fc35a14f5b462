#include "psabi/call.h"

#include <elf.h>

struct register_list {
    uint8_t count, numbers[13];
};

struct registers {
    struct register_list files[FILE_COUNT];
};

struct placer {
    const struct abi *abi;
    struct registers registers;
    unsigned used[FILE_COUNT];
    int64_t stack_offset;
    bool is_lost;
};

static bool takes_only_words(uint32_t convention)
{
    return convention_code(convention) == CONVENTION_FASTCALL ||
           convention_code(convention) == CONVENTION_THISCALL;
}

static struct registers registers_for(const struct abi *abi, const struct type *function)
{
    static const struct registers
        x86_64 = {{{6, {5, 4, 1, 2, 8, 9}}, {8, {17, 18, 19, 20, 21, 22, 23, 24}}}},
        win64 = {{{4, {2, 1, 8, 9}}, {4, {17, 18, 19, 20}}}},
        regparm = {{{3, {0, 2, 1}}, {3, {21, 22, 23}}, {3, {29, 30, 31}}}},
        fastcall = {{{2, {1, 2}}, {3, {21, 22, 23}}, {3, {29, 30, 31}}}},
        aarch64 = {{{8, {0, 1, 2, 3, 4, 5, 6, 7}}, {8, {64, 65, 66, 67, 68, 69, 70, 71}}}},
        ppc64 = {{{8, {3, 4, 5, 6, 7, 8, 9, 10}},
                  {13, {33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45}},
                  {1, {79}}}},
        riscv = {{{8, {10, 11, 12, 13, 14, 15, 16, 17}}, {8, {42, 43, 44, 45, 46, 47, 48, 49}}}},
        s390 = {
            {{5, {2, 3, 4, 5, 6}}, {4, {16, 17, 18, 19}}, {8, {76, 77, 78, 79, 80, 81, 82, 83}}}};
    struct registers registers = {0};
    switch (abi->architecture->machine) {
    case EM_X86_64:
        return convention_code(abi->convention) == CONVENTION_WIN64 ? win64 : x86_64;
    case EM_386:
        if (function->flags & FLAG_VARIADIC)
            return registers;
        registers = takes_only_words(abi->convention) ? fastcall : regparm;
        registers.files[FILE_GENERAL].count = (uint8_t)argument_registers(abi->convention);
        return registers;
    case EM_AARCH64:
        return aarch64;
    case EM_PPC64:
        return ppc64;
    case EM_RISCV:
        return riscv;
    case EM_S390:
        return abi->architecture->bits == 64 ? s390 : registers;
    default:
        return registers;
    }
}

// All of its registers, or none.
static bool take_registers(struct placer *placer, struct place *place)
{
    unsigned used[FILE_COUNT];
    memcpy(used, placer->used, sizeof used);
    for (size_t i = 0; i < place->route.count; i++) {
        unsigned file = place->route.pieces[i].file;
        if (used[file] >= placer->registers.files[file].count)
            return false;
        place->registers[i] = placer->registers.files[file].numbers[used[file]++];
    }
    memcpy(placer->used, used, sizeof used);
    return place->route.way == WAY_REGISTERS;
}

static void take_stack(struct placer *placer, struct place *place, uint64_t size)
{
    if (place->route.is_realigned || size > REGISTER_BYTES_LIMIT)
        placer->stack_offset = NO_STACK_OFFSET;
    *place = (struct place){.route.way = WAY_STACK, .stack_offset = (int32_t)placer->stack_offset};
    if (placer->stack_offset != NO_STACK_OFFSET)
        placer->stack_offset += (int64_t)(size + 3) / 4 * 4;
}

// Each parameter has a slot: one register of either file, and eight bytes of the stack.
static void place_on_win64(struct placer *placer, struct place *place)
{
    unsigned slot = placer->used[FILE_GENERAL];
    if (!take_registers(placer, place))
        place->route = (struct route){.way = WAY_STACK};
    place->stack_offset = (int32_t)(8 * slot);
    placer->used[FILE_GENERAL] = placer->used[FILE_FLOAT] = slot + 1;
}

// What could have had general registers uses them up, even if it goes on the stack.
static void place_on_i386(struct placer *placer, struct place *place, const struct type *type,
                          uint64_t size)
{
    bool is_general = place->route.count ? place->route.pieces[0].file == FILE_GENERAL
                                         : is_record(type) || type->encoding == ENCODING_SIGNED ||
                                               type->encoding == ENCODING_UNSIGNED;
    bool has_room = placer->used[FILE_GENERAL] < placer->registers.files[FILE_GENERAL].count;
    bool is_barred =
        is_general && takes_only_words(placer->abi->convention) && (is_record(type) || size > 4);
    // Whether a struct does depends on the compiler.
    placer->is_lost = has_room && is_record(type);
    if (!is_barred && take_registers(placer, place))
        return;
    // clang may give a register to a part of these, where gcc gives none.
    if (has_room &&
        (is_barred || type->encoding == ENCODING_COMPLEX || type->flags & FLAG_VECTOR)) {
        placer->is_lost = true;
        place->route.way = WAY_UNKNOWN;
        return;
    }
    placer->used[FILE_GENERAL] += is_general ? (unsigned)(size + 3) / 4 : 0;
    take_stack(placer, place, size);
}

// Other targets split or realign what does not fit, which is not followed.
static void place_elsewhere(struct placer *placer, struct place *place, const struct type *type,
                            uint64_t size)
{
    unsigned general = placer->used[FILE_GENERAL];
    bool may_be_realigned = size >= 16 && place->route.pieces[0].file == FILE_GENERAL &&
                            (general % 2 || size > 8 * PIECE_LIMIT);
    if (may_be_realigned || !take_registers(placer, place)) {
        placer->is_lost = true;
        place->route.way = WAY_UNKNOWN;
    }
    if (placer->abi->architecture->machine != EM_PPC64)
        return;
    // On POWER, floats use up general registers as well, and a vector realigns them.
    placer->used[FILE_GENERAL] =
        general + (type->encoding == ENCODING_COMPLEX ? place->route.count : (size + 7) / 8);
    placer->is_lost |= placer->used[FILE_VECTOR];
}

static void place_value(struct placer *placer, struct place *place, type_id id)
{
    const struct abi *abi = placer->abi;
    const struct type *type = type_at(abi->table, without_aliases(abi->table, id));
    uint64_t size = value_size(abi, id);
    bool by_reference = place->route.way == WAY_REFERENCE;
    if (by_reference) {
        size = abi->architecture->bits / 8;
        place->route =
            (struct route){WAY_REGISTERS, 1, .pieces = {{FILE_GENERAL, 0, (uint8_t)size}}};
        type = type_at(abi->table, VOID_TYPE);
    }
    if (abi->architecture->machine == EM_386)
        place_on_i386(placer, place, type, size);
    else if (abi->architecture->machine != EM_X86_64)
        place_elsewhere(placer, place, type, size);
    else if (convention_code(abi->convention) == CONVENTION_WIN64)
        place_on_win64(placer, place);
    else if (!take_registers(placer, place))
        place->route = (struct route){.way = WAY_STACK};
    if (by_reference)
        place->route.way = WAY_REFERENCE;
}

static struct place start_place(const struct abi *abi, type_id id, bool is_result,
                                struct supposition supposition)
{
    const struct type *type = type_at(abi->table, without_aliases(abi->table, id));
    uint32_t unnamed_bits =
        type == supposition.record ? supposition.unnamed_bits : type->flags & UNNAMED_BITS;
    struct place place = {.stack_offset = NO_STACK_OFFSET};
    if (!is_record(type) || (is_complete_record(type) && !(type->flags & FLAG_STANDARD)))
        place.route = route_of(abi, id, is_result, unnamed_bits);
    return place;
}

static bool is_uncertain(const struct route *route)
{
    return route->way == WAY_UNKNOWN || route->is_disputed;
}

void place_parameters(const struct abi *abi, const struct type *function,
                      struct supposition supposition, struct call *call)
{
    struct place result = start_place(abi, function->target, true, supposition);
    struct placer placer = {abi, registers_for(abi, function),
                            .is_lost = is_uncertain(&result.route)};
    // AArch64 has a register apart for the hidden pointer.
    call->result_pointer = (struct place){0};
    if (result.route.way == WAY_REFERENCE && abi->architecture->machine != EM_AARCH64) {
        place_value(&placer, &result, function->target);
        call->result_pointer = result;
    }
    call->count = 0;
    FOR_EACH (parameter, function->members) {
        struct place place = start_place(abi, parameter->type, false, supposition);
        if (placer.is_lost || is_uncertain(&place.route) || call->count == PLACED_PARAMETER_LIMIT)
            break;
        place_value(&placer, &place, parameter->type);
        if (place.route.way != WAY_UNKNOWN)
            call->parameters[call->count++] = place;
    }
}

// A struct with such a member shows the change in its own layout or alignment.
static bool points_at_double_word(const struct type_table *table, type_id id)
{
    const struct type *target = type_at(table, innermost_type(table, id));
    return type_at(table, without_aliases(table, id))->kind == TYPE_POINTER &&
           target->kind == TYPE_BASE &&
           target->size == (target->encoding == ENCODING_COMPLEX ? 16 : 8);
}

bool travels_alike(const struct abi *abi, const struct type *function, uint32_t other_convention)
{
    struct abi other = *abi;
    other.convention = other_convention;
    for (size_t edge = 0; edge <= function->members.count; edge++) {
        type_id id = edge_at(function, edge);
        struct route a = route_of(abi, id, !edge, 0), b = route_of(&other, id, !edge, 0);
        if (!same_route(&a, &b) || ((abi->convention ^ other_convention) & OPTION_ALIGNED_DOUBLES &&
                                    points_at_double_word(abi->table, id)))
            return false;
    }
    return true;
}
