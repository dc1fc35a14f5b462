#include "model/measure.h"

#include <elf.h>
#include <sys/param.h>

#include "model/classes.h"

static const uint64_t size_limit = 1ULL << TYPE_SIZE_LIMIT_LOG2;

struct declaration {
    uint32_t depth, size;
};

struct measurer {
    struct type_table *table;
    const struct architecture *architecture;
    struct declaration *declarations; // by type id
    struct error *error;
};

struct pass {
    bool (*depends_on)(const struct type *type, size_t edge);
    bool (*derive)(struct measurer *measurer, type_id id);
};

// Runs the pass on each type after those that it depends on.
static bool run_pass(struct measurer *measurer, const type_list *reachable, struct pass pass)
{
    enum { UNSEEN, OPEN, DONE };
    struct frame {
        type_id id;
        size_t next_edge;
    };
    AUTO_FREE uint8_t *states = allocate(measurer->table->types.count, 1);
    states[NO_TYPE] = states[VOID_TYPE] = DONE;
    AUTO_VEC VEC(struct frame) stack = {0};
    FOR_EACH (start, *reachable) {
        if (states[*start] == UNSEEN)
            VEC_PUSH(stack, (struct frame){*start, 0});
        while (stack.count) {
            struct frame *frame = &VEC_LAST(stack);
            const struct type *type = type_at(measurer->table, frame->id);
            states[frame->id] = OPEN;
            if (frame->next_edge == edge_count(type)) {
                states[frame->id] = DONE;
                if (!pass.derive(measurer, VEC_POP(stack).id))
                    return false;
                continue;
            }
            size_t edge = frame->next_edge++;
            type_id next = pass.depends_on(type, edge) ? edge_at(type, edge) : NO_TYPE;
            if (states[next] == OPEN)
                return FAIL(measurer->error, "%s %s is defined in terms of itself",
                            kind_keyword(type->kind), type->name ? type->name : "type");
            if (states[next] == UNSEEN)
                VEC_PUSH(stack, (struct frame){next, 0});
        }
    }
    return true;
}

static bool is_spelled_with(const struct type *type, size_t edge)
{
    (void)edge;
    return !is_tagged(type);
}

static bool derive_declaration(struct measurer *measurer, type_id id)
{
    struct type *type = &measurer->table->types.items[id];
    const struct type *target = type_at(measurer->table, type->target);
    bool transparent = is_alias(type);
    type->resolved = transparent ? target->resolved : id;
    type->total_qualifiers = transparent ? target->total_qualifiers | type->flags : 0;
    if (is_tagged(type) || type->kind == TYPE_TYPEDEF)
        return true;

    uint64_t depth = 0, size = 1;
    for (size_t edge = 0; edge < edge_count(type); edge++) {
        const struct declaration *inner = &measurer->declarations[edge_at(type, edge)];
        depth = MAX(depth, inner->depth + 1);
        size += MAX(inner->size, 1);
    }
    if (depth > DECLARATION_DEPTH_LIMIT || size > DECLARATION_SIZE_LIMIT)
        return FAIL(measurer->error, "a declaration is past the limit of %d levels or %d parts",
                    DECLARATION_DEPTH_LIMIT, DECLARATION_SIZE_LIMIT);
    measurer->declarations[id] = (struct declaration){(uint32_t)depth, (uint32_t)size};
    return true;
}

static bool holds_by_value(const struct type *type, size_t edge)
{
    if (!edge)
        return kind_traits[type->kind].holds_target && !(type->flags & FLAG_DESCRIPTOR);
    return is_complete_record(type) &&
           (edge <= type->members.count || is_base(&type->members.items[edge - 1]));
}

// The largest power of two, up to `most`, that divides `value`.
static uint32_t alignment_within(uint64_t value, uint32_t most)
{
    value |= most;
    return (uint32_t)(value & -value);
}

static uint32_t scalar_alignment(const struct architecture *architecture, const struct type *type)
{
    uint64_t size = type->encoding == ENCODING_COMPLEX ? type->size / 2 : type->size;
    uint32_t most = 16;
    if (architecture->machine == EM_386 && size != 16)
        most = 4;
    else if (architecture->machine == EM_S390 || architecture->machine == EM_ARM)
        most = 8;
    return size ? alignment_within(size, most) : 1;
}

static bool is_built_in(const struct type_table *table, const struct type *type)
{
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_QUALIFIED)
        type = type_at(table, type->target);
    return type->kind == TYPE_BASE || type->kind == TYPE_POINTER;
}

static bool holds_record(const struct type_table *table, const struct type *type)
{
    type = type_at(table, type->resolved);
    if (type->kind == TYPE_ARRAY)
        type = type_resolved(table, type->target);
    return is_record(type);
}

// DWARF does not record packing, but a member or size that is out of line gives it away.
static bool derive_record(struct measurer *measurer, struct type *record)
{
    uint32_t natural = 1, asked = MAX(record->declared_alignment, 1);
    uint32_t packing = alignment_within(record->size, 1U << 31);
    FOR_EACH (member, record->members) {
        const struct type *type = type_at(measurer->table, member->type);
        if (member->bit_offset / 8 > size_limit)
            return FAIL(measurer->error, "a member's offset is past the limit of 2^%d bytes",
                        TYPE_SIZE_LIMIT_LOG2);
        // Compilers disagree on whether a bit-field as wide as its type is one.
        if (member->bit_size == 8 * type->size && member->bit_offset % 8 == 0)
            member->bit_size = 0;
        // Compilers repeat a type's declared alignment on the member, where it asks for nothing
        // new. clang records what was asked for even where #pragma pack overrules it.
        if (member->declared_alignment &&
            (member->declared_alignment > type->alignment || is_built_in(measurer->table, type)))
            asked = MAX(asked, alignment_within(member->bit_offset / 8 | record->size,
                                                member->declared_alignment));
        uint32_t room = member->bit_size
                            ? type->alignment
                            : alignment_within(member->bit_offset / 8, type->alignment);
        natural = MAX(natural, room);
        // A struct that is out of line may be packed itself, which says nothing of its neighbours.
        if (room < type->alignment && !holds_record(measurer->table, type))
            packing = MIN(packing, room);
    }
    FOR_EACH (feature, features_of(record)) {
        if (is_base(feature))
            natural = MAX(natural, type_at(measurer->table, feature->type)->alignment);
        if (feature->role == ROLE_VIRTUAL && feature->value >= VTABLE_SLOT_LIMIT)
            return FAIL(measurer->error, "a vtable is past the limit of %d slots",
                        VTABLE_SLOT_LIMIT);
    }
    record->alignment = record->flags & FLAG_EXACT_ALIGNMENT ? MAX(record->declared_alignment, 1)
                                                             : MAX(asked, MIN(natural, packing));
    derive_class(measurer->table, record);
    return true;
}

// gfortran's has an address, an offset, an element size, 8 bytes of type and a span, and then a
// stride and two bounds for each dimension.
static uint64_t descriptor_size(uint32_t word, uint64_t rank)
{
    return (4 + 3 * MIN(rank, FORTRAN_RANK_LIMIT)) * word + 8;
}

static bool derive_size(struct measurer *measurer, type_id id)
{
    struct type *type = &measurer->table->types.items[id];
    const struct type *target = type_at(measurer->table, type->target);
    uint32_t word = measurer->architecture->bits / 8;
    if (type->kind == TYPE_MEMBER_POINTER || type->flags & FLAG_DESCRIPTOR) {
        type->alignment = word;
        type->size = type->flags & FLAG_DESCRIPTOR ? descriptor_size(word, type->length)
                     : type_at(measurer->table, target->resolved)->kind == TYPE_FUNCTION ? 2 * word
                                                                                         : word;
        return true;
    }
    if (type->kind == TYPE_POINTER)
        type->size = word;
    else if (is_alias(type))
        type->size = target->size;
    else if (type->kind == TYPE_ARRAY &&
             __builtin_mul_overflow(type->length, target->size, &type->size))
        type->size = UINT64_MAX;
    if (type->size > size_limit)
        return FAIL(measurer->error, "a type is past the limit of 2^%d bytes",
                    TYPE_SIZE_LIMIT_LOG2);

    if (is_complete_record(type))
        return derive_record(measurer, type);
    if (type->flags & FLAG_VECTOR) {
        // A vector of three takes the room of four.
        if (type->size > 1)
            type->size = 1ULL << (64 - __builtin_clzll(type->size - 1));
        type->alignment = alignment_within(type->size, 64);
    } else if (holds_by_value(type, 0)) {
        type->alignment = target->alignment;
    } else {
        type->alignment = scalar_alignment(measurer->architecture, type);
    }
    // gcc repeats a struct's alignment on its typedefs.
    if (type->kind == TYPE_TYPEDEF && type->declared_alignment == target->alignment)
        type->declared_alignment = 0;
    if (type->declared_alignment)
        type->alignment = type->declared_alignment;
    return true;
}

bool measure_types(struct type_table *table, const type_list *reachable,
                   const struct architecture *architecture, struct error *error)
{
    AUTO_FREE struct declaration *declarations = allocate(table->types.count, sizeof *declarations);
    struct measurer measurer = {table, architecture, declarations, error};
    return run_pass(&measurer, reachable, (struct pass){is_spelled_with, derive_declaration}) &&
           run_pass(&measurer, reachable, (struct pass){holds_by_value, derive_size});
}
