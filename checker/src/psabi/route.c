#include "psabi/route.h"

#include <elf.h>
#include <sys/param.h>

#include "psabi/targets.h"

struct route in_registers(enum register_file file, uint64_t size, uint64_t step)
{
    struct route route = {.way = WAY_REGISTERS};
    for (uint64_t at = 0; at < size && route.count < PIECE_LIMIT; at += step)
        route.pieces[route.count++] = (struct piece){file, (uint8_t)at, (uint8_t)step};
    return route;
}

static struct route route_on_target(const struct value *value)
{
    const struct architecture *architecture = value->abi->architecture;
    switch (architecture->machine) {
    case EM_X86_64:
        return route_on_x86_64(value);
    case EM_386:
        return route_on_i386(value);
    case EM_AARCH64:
        return route_on_aarch64(value);
    case EM_ARM:
        return route_on_arm(value);
    case EM_PPC64:
        // The first ELF ABI has other rules.
        return architecture->big_endian && !architecture->abi_flags ? not_in_registers(WAY_UNKNOWN)
                                                                    : route_on_ppc64(value);
    case EM_RISCV:
        return route_on_riscv(value);
    case EM_S390:
        return route_on_s390(value);
    default:
        return not_in_registers(WAY_UNKNOWN);
    }
}

struct route route_of(const struct abi *abi, type_id id, bool is_result, uint32_t unnamed_bits)
{
    struct value value = {.abi = abi, .is_result = is_result, .unnamed_bits = unnamed_bits};
    leaves_init(&value.leaves, abi, id);
    const struct type *type = value.leaves.type;
    struct route route = type->kind == TYPE_VOID           ? in_registers(FILE_GENERAL, 0, 1)
                         : type->flags & FLAG_BY_REFERENCE ? not_in_registers(WAY_REFERENCE)
                                                           : route_on_target(&value);
    leaves_deinit(&value.leaves);
    return route;
}

static bool has_room(const struct abi *abi, const struct leaves *leaves, uint32_t unnamed_bits)
{
    unsigned machine = abi->architecture->machine;
    uint32_t end = (uint32_t)(8 * leaves->size);
    // There, some compilers count even one of no width.
    if (leaves->has_union || machine == EM_PPC64 || machine == EM_S390 || machine == EM_RISCV ||
        machine == EM_AARCH64)
        return true;
    if (machine != EM_X86_64)
        return has_gap(leaves, 0, end);
    return unnamed_bits == FLAG_UNNAMED_BITS_LOW ? has_gap(leaves, 0, MIN(end, 64))
                                                 : has_gap(leaves, 64, end);
}

bool could_hide_bits(const struct abi *abi, type_id id)
{
    const struct type *type = type_at(abi->table, without_aliases(abi->table, id));
    if (!is_complete_record(type) || !type->members.count || type->size > REGISTER_BYTES_LIMIT ||
        type->flags & FLAG_STANDARD)
        return false;
    CLEANUP(leaves_deinit) struct leaves leaves;
    leaves_init(&leaves, abi, id);
    static const uint32_t places[] = {FLAG_UNNAMED_BITS_LOW, FLAG_UNNAMED_BITS_HIGH};
    struct route plain = route_of(abi, id, false, 0);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct route route = route_of(abi, id, false, places[i]);
        if (!same_route(&plain, &route) && has_room(abi, &leaves, places[i]))
            return true;
    }
    return false;
}

static const char *spell_eightbytes(struct arena *arena, const struct route *route, uint64_t size)
{
    static const char *const names[] = {"INTEGER", "SSE", "SSE", "X87"};
    AUTO_VEC text_buffer text = {0};
    for (uint64_t at = 0; at < MAX(size, 1); at += 8) {
        const char *name = "none";
        for (const struct piece *piece = route->pieces; piece < route->pieces + route->count;
             piece++)
            if (piece->offset <= at && at < piece->offset + piece->size)
                name = at > piece->offset && piece->file != FILE_X87 ? "SSEUP" : names[piece->file];
        text_printf(&text, "%s%s", at ? ", " : "", name);
    }
    return text_take(&text, arena);
}

const char *spell_classes(struct arena *arena, const struct abi *abi, const struct route *route,
                          uint64_t size)
{
    unsigned machine = abi->architecture->machine, floats = 0;
    if ((machine == EM_X86_64 || machine == EM_386) && route->way != WAY_REGISTERS)
        return "MEMORY";
    if (machine == EM_X86_64)
        return spell_eightbytes(arena, route, size);
    for (size_t i = 0; i < route->count; i++)
        floats += route->pieces[i].file != FILE_GENERAL;
    if (floats && (machine == EM_RISCV || machine == EM_S390))
        return arena_printf(arena, "%u floating-point of %u", floats, route->count);
    return floats ? "floating-point" : "general";
}

const char *spell_route(struct arena *arena, const struct route *route)
{
    static const char *const ways[] = {"unknown", "registers", "on the stack", "by reference"};
    static const char *const files[] = {"general", "floating-point", "vector", "x87"};
    AUTO_VEC text_buffer text = {0};
    text_append(&text, ways[route->way]);
    for (const struct piece *piece = route->pieces; piece < route->pieces + route->count; piece++)
        text_printf(&text, "%s %s for bytes %u-%u", piece == route->pieces ? ":" : ",",
                    files[piece->file], piece->offset, piece->offset + piece->size - 1);
    text_append(&text, route->is_realigned ? ", aligned" : "");
    text_append(&text, route->is_disputed ? ", or as the compiler chooses" : "");
    return text_take(&text, arena);
}
