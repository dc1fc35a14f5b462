#include "compare/registers.h"

#include <elf.h>
#include <sys/param.h>

#include "compare/patterns.h"

// No ABI passes more than this in registers. The step limit is for absurd nesting.
enum { REGISTER_BYTES_LIMIT = 64, STEP_LIMIT = 4096 };

// In the order in which the x86-64 psABI, section 3.2.3, lets one override another.
enum register_class { CLASS_NONE, CLASS_SSEUP, CLASS_SSE, CLASS_X87, CLASS_INTEGER, CLASS_MEMORY };

struct leaf {
    type_id type;
    uint64_t bit_offset, bit_size; // the size is 0 unless it is a bit-field
};

typedef VEC(struct leaf) leaf_list;

// With `patterns`, leaves out the reserved members.
static void list_leaves(const struct type_table *table, type_id record,
                        const struct public_patterns *patterns, leaf_list *leaves)
{
    AUTO_VEC leaf_list pending = {0};
    VEC_PUSH(pending, (struct leaf){.type = record});
    for (size_t steps = 0; pending.count && steps < STEP_LIMIT; steps++) {
        struct leaf leaf = VEC_POP(pending);
        leaf.type = type_at(table, leaf.type)->resolved;
        const struct type *type = type_at(table, leaf.type);
        if (!type->size || type->size > REGISTER_BYTES_LIMIT ||
            leaf.bit_offset / 8 >= REGISTER_BYTES_LIMIT)
            continue;
        if (is_record(type)) {
            FOR_EACH (member, type->members)
                if (!patterns || !member->name || !is_reserved_member(patterns, member->name))
                    VEC_PUSH(pending,
                             (struct leaf){member->type, leaf.bit_offset + member->bit_offset,
                                           member->bit_size});
        } else if (type->kind == TYPE_ARRAY && !(type->flags & FLAG_VECTOR)) {
            for (uint64_t i = 0; i < type->length; i++)
                VEC_PUSH(pending,
                         (struct leaf){type->target,
                                       leaf.bit_offset + 8 * i * type_at(table, type->target)->size,
                                       0});
        } else {
            VEC_PUSH(*leaves, leaf);
        }
    }
}

static bool is_floating(const struct type *type)
{
    return type->flags & FLAG_VECTOR || type->encoding == ENCODING_FLOAT ||
           type->encoding == ENCODING_COMPLEX || type->encoding == ENCODING_DECIMAL;
}

static enum register_class class_of(const struct type *type, const struct leaf *leaf,
                                    bool first_word)
{
    if (!leaf->bit_size && leaf->bit_offset / 8 % type->alignment)
        return CLASS_MEMORY;
    if (!is_floating(type))
        return CLASS_INTEGER;
    if (type->name && (strstr(type->name, "long double") || strstr(type->name, "64x")))
        return CLASS_X87;
    return first_word || type->encoding == ENCODING_COMPLEX ? CLASS_SSE : CLASS_SSEUP;
}

static const char *x86_64_classes(struct arena *arena, const struct type_table *table,
                                  const leaf_list *leaves, uint64_t size)
{
    static const char *const names[] = {"none", "SSEUP", "SSE", "X87", "INTEGER", "MEMORY"};
    enum register_class words[REGISTER_BYTES_LIMIT / 8] = {CLASS_NONE};
    size_t count = (size + 7) / 8;
    FOR_EACH (leaf, *leaves) {
        const struct type *type = type_at(table, leaf->type);
        uint64_t end = leaf->bit_offset + (leaf->bit_size ? leaf->bit_size : 8 * type->size);
        for (uint64_t first = leaf->bit_offset / 64, i = first; i < count && 64 * i < end; i++) {
            enum register_class added = class_of(type, leaf, i == first);
            bool clash =
                MAX(added, words[i]) == CLASS_X87 && words[i] != CLASS_NONE && added != words[i];
            words[i] = clash ? CLASS_MEMORY : MAX(added, words[i]);
        }
    }
    AUTO_VEC text_buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        if (words[i] == CLASS_MEMORY || (count > 2 && words[i] != (i ? CLASS_SSEUP : CLASS_SSE)))
            return names[CLASS_MEMORY];
        if (words[i] == CLASS_SSEUP && (!i || words[i - 1] > CLASS_SSE))
            words[i] = CLASS_SSE;
        text_printf(&text, "%s%s", i ? ", " : "", names[words[i]]);
    }
    return text_take(&text, arena);
}

// Arm and POWER use floating-point registers for a few floats of one type and nothing else.
static bool is_homogeneous(const struct type_table *table, const leaf_list *leaves, uint64_t size,
                           uint64_t most)
{
    uint64_t element = 0;
    FOR_EACH (leaf, *leaves) {
        const struct type *type = type_at(table, leaf->type);
        uint64_t part = type->encoding == ENCODING_COMPLEX ? type->size / 2 : type->size;
        if (!is_floating(type) || (element && part != element))
            return false;
        element = part;
    }
    return element && size <= most * element;
}

const char *register_classes(struct arena *arena, const struct architecture *architecture,
                             const struct type_table *table, type_id record)
{
    uint64_t size = type_at(table, record)->size;
    unsigned machine = architecture->machine;
    if (size > REGISTER_BYTES_LIMIT || machine == EM_386)
        return "MEMORY";
    AUTO_VEC leaf_list leaves = {0};
    list_leaves(table, record, NULL, &leaves);
    if (machine == EM_X86_64)
        return x86_64_classes(arena, table, &leaves, size);
    if (machine == EM_AARCH64 || machine == EM_ARM || machine == EM_PPC64)
        return is_homogeneous(table, &leaves, size, machine == EM_PPC64 ? 8 : 4) ? "floating-point"
                                                                                 : "general";

    // Other ABIs look at the members of a struct of at most two, if one is a float.
    size_t floats = 0;
    FOR_EACH (leaf, leaves)
        floats += is_floating(type_at(table, leaf->type));
    if (!floats || leaves.count > (machine == EM_S390 ? 1 : 2))
        return "general";
    return arena_printf(arena, "%zu floating-point of %zu", floats, leaves.count);
}

bool member_changed_class(const struct differ *differ, type_id older, type_id newer)
{
    AUTO_VEC leaf_list before = {0};
    AUTO_VEC leaf_list after = {0};
    list_leaves(differ->older.table, older, differ->patterns, &before);
    list_leaves(differ->newer.table, newer, NULL, &after);
    CLEANUP(map_deinit) struct map classes_at = {0};
    FOR_EACH (leaf, after)
        *map_slot(&classes_at, leaf->bit_offset) |=
            1U << is_floating(type_at(differ->newer.table, leaf->type));
    FOR_EACH (leaf, before) {
        uint32_t classes = map_get(&classes_at, leaf->bit_offset);
        if (classes && !(classes >> is_floating(type_at(differ->older.table, leaf->type)) & 1))
            return true;
    }
    return false;
}
