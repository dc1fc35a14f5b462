#include "model/spelling.h"

#include <inttypes.h>

static void append_qualifiers(text_buffer *out, unsigned flags)
{
    text_append(out, flags & FLAG_CONST ? "const " : "");
    text_append(out, flags & FLAG_VOLATILE ? "volatile " : "");
    text_append(out, flags & FLAG_ATOMIC ? "_Atomic " : "");
}

static bool binds_tighter_than_pointer(const struct type *type)
{
    return is_plain_array(type) || type->kind == TYPE_FUNCTION;
}

static bool is_any_pointer(const struct type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_MEMBER_POINTER;
}

const char *pointer_mark(const struct type *pointer)
{
    return pointer->flags & FLAG_RVALUE ? "&&" : pointer->flags & FLAG_REFERENCE ? "&" : "*";
}

const char *tag_keyword(const struct type *type)
{
    return type->flags & FLAG_CLASS ? "class" : kind_keyword(type->kind);
}

static const char *owner_name(const struct type_table *table, const struct type *member_pointer)
{
    const char *name = type_at(table, member_pointer->members.items[0].type)->name;
    return name ? name : "{...}";
}

static void append_rank(text_buffer *out, const struct type *descriptor)
{
    text_append(out, descriptor->flags & FLAG_UNBOUNDED ? "(.." : "(:");
    for (uint64_t i = 1; i < descriptor->length && i < FORTRAN_RANK_LIMIT; i++)
        text_append(out, ",:");
    text_append(out, ")");
}

// A declaration is what stands before the name, the name, and what stands after it.
// NOLINTBEGIN(misc-no-recursion): part_finish bounds the depth
static void append_before(text_buffer *out, const struct type_table *table, type_id id)
{
    const struct type *type = type_at(table, id), *target = type_at(table, type->target);
    if (type->kind == TYPE_QUALIFIED && !is_any_pointer(target)) {
        append_qualifiers(out, type->flags);
        append_before(out, table, type->target);
    } else if (type->target && type->kind != TYPE_TYPEDEF) {
        append_before(out, table, type->target);
        if (type->kind == TYPE_QUALIFIED)
            append_qualifiers(out, type->flags);
        else if (type->kind == TYPE_POINTER)
            text_printf(out, "%s%s", binds_tighter_than_pointer(target) ? "(" : "",
                        pointer_mark(type));
        else if (type->kind == TYPE_MEMBER_POINTER)
            text_printf(out, "%s%s::*", binds_tighter_than_pointer(target) ? "(" : "",
                        owner_name(table, type));
        else if (type->flags & (FLAG_ALLOCATABLE | FLAG_ARRAY_POINTER))
            text_append(out, type->flags & FLAG_ALLOCATABLE ? "allocatable " : "pointer ");
        else if (type->flags & FLAG_VECTOR)
            text_printf(out, "__attribute__((vector_size(%" PRIu64 "))) ", type->size);
    } else if (is_tagged(type)) {
        bool anonymous = !type->name || type->flags & FLAG_ANONYMOUS;
        text_printf(out, "%s %s ", tag_keyword(type), anonymous ? "{...}" : type->name);
    } else {
        text_printf(out, "%s ", type->name ? type->name : kind_keyword(type->kind));
    }
}

static void append_declaration(text_buffer *out, const struct type_table *table, type_id id,
                               const char *name);

static void append_parameters(text_buffer *out, const struct type_table *table,
                              const struct type *function)
{
    bool variadic = function->flags & FLAG_VARIADIC;
    struct member_range parameters = function->members;
    if (function->flags & FLAG_METHOD && parameters.count)
        parameters = (struct member_range){parameters.items + 1, parameters.count - 1};
    text_append(out, "(");
    FOR_EACH (parameter, parameters) {
        text_append(out, parameter == parameters.items ? "" : ", ");
        append_declaration(out, table, parameter->type, NULL);
    }
    if (parameters.count)
        text_append(out, variadic ? ", ...)" : ")");
    else
        text_append(out, variadic ? ")" : "void)");
}

static void append_declaration(text_buffer *out, const struct type_table *table, type_id id,
                               const char *name)
{
    append_before(out, table, id);
    if (name)
        text_append(out, name);
    else if (VEC_LAST(*out) == ' ')
        out->items[--out->count] = '\0';

    for (const struct type *type = type_at(table, id); type->target && type->kind != TYPE_TYPEDEF;
         type = type_at(table, type->target)) {
        if (is_any_pointer(type) && binds_tighter_than_pointer(type_at(table, type->target)))
            text_append(out, ")");
        else if (type->kind == TYPE_FUNCTION)
            append_parameters(out, table, type);
        else if (type->flags & FLAG_DESCRIPTOR)
            append_rank(out, type);
        else if (type->flags & FLAG_UNBOUNDED)
            text_append(out, "[]");
        else if (type->index_shift)
            text_printf(out, "[%" PRId64 ":%" PRId64 "]", (int64_t)type->index_shift + 1,
                        (int64_t)(type->length + type->index_shift));
        else if (is_plain_array(type))
            text_printf(out, "[%" PRIu64 "]", type->length);
    }
}
// NOLINTEND(misc-no-recursion)

const char *spell_declaration(struct arena *arena, const struct type_table *table, type_id id,
                              const char *name)
{
    AUTO_VEC text_buffer text = {0};
    append_declaration(&text, table, id, name);
    return text_take(&text, arena);
}

const char *spell_type(struct arena *arena, const struct type_table *table, type_id id)
{
    return spell_declaration(arena, table, id, NULL);
}

const char *spell_symbol(struct arena *arena, const struct symbol *symbol)
{
    if (!symbol->version)
        return symbol->name;
    return arena_printf(arena, "%s%s%s", symbol->name, symbol->old_version ? "@" : "@@",
                        symbol->version);
}

const char *spell_integer(struct arena *arena, uint64_t value, bool negative)
{
    return arena_printf(arena, "%s%" PRIu64, negative ? "-" : "", negative ? -value : value);
}
