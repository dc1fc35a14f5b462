#include <inttypes.h>

#include "baseline/baseline.h"
#include "baseline/constant_lines.h"
#include "baseline/spell.h"

static void end_line(const struct writer *writer, type_id id)
{
    if (id != NO_TYPE) {
        text_append(writer->out, " : ");
        write_type(writer, id);
    }
    text_append(writer->out, "\n");
}

static void write_value(const struct writer *writer, const char *keyword,
                        const struct member *member)
{
    text_append(writer->out, keyword);
    write_name(writer, member->name);
    text_printf(writer->out, " = %s%" PRIu64 "\n", member->negative ? "-" : "",
                member->negative ? -member->value : member->value);
}

static void write_named(const struct writer *writer, const char *key, const char *name)
{
    if (name) {
        text_printf(writer->out, " %s=", key);
        write_name(writer, name);
    }
}

// For whoever reviews the file.
static void write_source_name(const struct writer *writer, const struct symbol *symbol)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    if (writer->format < 2 || symbol_language(symbol->name) != LANGUAGE_CXX || symbol->is_internal)
        return;
    const char *name = demangle(&arena, symbol->name);
    for (const char *at = name; at && *at; at++)
        if (*at < ' ' || *at > '~')
            return;
    if (name)
        text_printf(writer->out, "# %s\n", name);
}

static bool has_unexpected_language(const struct symbol *symbol)
{
    return symbol->coverage == COVERAGE_TYPED && symbol->language < LANGUAGE_OTHER &&
           symbol->language != symbol_language(symbol->name);
}

static void write_symbol(const struct writer *writer, const struct symbol *symbol)
{
    text_buffer *out = writer->out;
    write_source_name(writer, symbol);
    text_printf(out, "%s ", symbol_kind_name(symbol->kind));
    write_name(writer, symbol->name);
    if (symbol->version) {
        text_append(out, symbol->old_version ? "@" : "@@");
        write_name(writer, symbol->version);
    }
    if (symbol->size)
        text_printf(out, " size=%" PRIu64, symbol->size);
    if (symbol->declared_alignment)
        text_printf(out, " align=%" PRIu32, symbol->declared_alignment);
    text_append(out, symbol->weak ? " weak" : "");
    text_append(out, symbol->protected ? " protected" : "");
    text_append(out, symbol->read_only ? " read-only" : "");
    text_append(out, symbol->forced_public ? " public" : "");
    if (writer->format >= 2) {
        text_append(out, symbol->is_copy ? " copy" : "");
        text_append(out, symbol->is_explicit ? " explicit" : "");
        text_append(out, symbol->is_internal ? " internal" : "");
        text_append(out, symbol->self_bound ? " self-bound" : "");
        text_append(out, symbol->never_returns ? " noreturn" : "");
        write_named(writer, "storage", symbol->storage);
        write_named(writer, "from", symbol->provider);
        if (has_unexpected_language(symbol))
            text_printf(out, " %s", language_words[symbol->language]);
    }
    if (symbol->coverage != COVERAGE_TYPED)
        text_append(out, symbol->coverage == COVERAGE_LOST ? " lost" : " name-only");
    end_line(writer, symbol->type);
}

static void write_field(const struct writer *writer, const struct member *member)
{
    text_buffer *out = writer->out;
    text_append(out, member->name ? "  member " : "  member -");
    if (member->name)
        write_name(writer, member->name);
    text_printf(out, " at=%" PRIu64, member->bit_offset / 8);
    if (member->bit_offset % 8)
        text_printf(out, " bit=%" PRIu64, member->bit_offset % 8);
    if (member->bit_size)
        text_printf(out, " width=%u", member->bit_size);
    if (member->declared_alignment > type_at(&writer->part->table, member->type)->alignment)
        text_printf(out, " align=%u", member->declared_alignment);
    end_line(writer, member->type);
}

static void write_member(const struct writer *writer, const struct member *member)
{
    text_buffer *out = writer->out;
    switch (member->role) {
    case ROLE_FIELD:
        write_field(writer, member);
        return;
    case ROLE_ENUMERATOR:
        write_value(writer, "  enumerator ", member);
        return;
    case ROLE_CONSTANT:
        write_value(writer, "  static ", member);
        return;
    case ROLE_CANDIDATE:
        text_append(out, "  candidate");
        break;
    case ROLE_BASE:
    case ROLE_VPTR:
        text_printf(out, "  %s at=%" PRIu64,
                    member->role == ROLE_VPTR ? "vptr"
                    : member->is_private      ? "inherits private"
                                              : "inherits",
                    member->bit_offset / 8);
        break;
    case ROLE_VIRTUAL_BASE:
        text_append(out, member->is_private ? "  inherits private virtual" : "  inherits virtual");
        break;
    case ROLE_VIRTUAL:
        text_append(out, "  virtual ");
        write_name(writer, member->name);
        if (!member->negative)
            text_printf(out, " slot=%" PRIu64, member->value);
        break;
    case ROLE_ARGUMENT:
        text_append(out, "  reaches");
        break;
    case ROLE_PARAMETER: // write_type spells these out
    case ROLE_OWNER:
    case ROLE_DIMENSION:
    case ROLE_REFERENCE:
        return;
    }
    end_line(writer, member->type);
}

// The others follow from its members.
static unsigned stated_flags(const struct type *type)
{
    return type->flags & FLAG_STANDARD ? type->flags
                                       : type->flags & ~(FLAG_DYNAMIC | FLAG_PARTLY_KNOWN);
}

static void write_definition(const struct writer *writer, const struct type *type, bool is_root)
{
    text_buffer *out = writer->out;
    text_printf(out, "%s ", kind_keyword(type->kind));
    write_type_name(writer, type);
    if (type->kind == TYPE_BASE)
        text_printf(out, " : %s", encoding_words[type->encoding]);
    if (type->flags & FLAG_INCOMPLETE)
        text_append(out, " incomplete");
    else if (type->kind != TYPE_TYPEDEF)
        text_printf(out, " size=%" PRIu64, type->size);
    if (type->declared_alignment)
        text_printf(out, " %s=%u", type->flags & FLAG_EXACT_ALIGNMENT ? "alignof" : "align",
                    type->declared_alignment);
    write_flags(writer, stated_flags(type), record_words, COUNT_OF(record_words));
    if (type->flags & FLAG_STANDARD && type->data_size != type->size)
        text_printf(out, " data=%" PRIu64, type->data_size);
    if (type->flags & FLAG_STANDARD && type->slot_count)
        text_printf(out, " slots=%" PRIu32, type->slot_count);
    text_append(out, is_root ? " root" : "");
    end_line(writer, type->target);

    FOR_EACH (member, members_and_features(type))
        write_member(writer, member);
}

static void write_properties(const struct writer *writer)
{
    text_buffer *out = writer->out;
    const struct part *part = writer->part;
    for (size_t i = 0; i < COUNT_OF(unknown_words); i++)
        if (part->unknown & unknown_words[i].flag)
            text_printf(out, "unknown %s\n", unknown_words[i].word);
    if (part->measured) {
        text_append(out, MEASURED_MARK);
        write_flags(writer, part->measured, capability_words, COUNT_OF(capability_words));
        text_append(out, "\n");
    }
    if (part->units_missing)
        text_append(out, "units-missing\n");
    if (part->soname) {
        text_append(out, "soname ");
        write_name(writer, part->soname);
        text_append(out, "\n");
    }
    FOR_EACH (version, part->versions) {
        text_append(out, "version ");
        write_name(writer, *version);
        text_append(out, same_text(*version, part->first_version) ? " first\n" : "\n");
    }
}

static void write_part(const struct writer *writer)
{
    const struct part *part = writer->part;
    write_properties(writer);
    FOR_EACH (constant, part->constants) {
        text_printf(writer->out, "%s ", constant_word(constant));
        write_name(writer, constant->name);
        write_constant_rest(writer->out, constant);
    }
    FOR_EACH (symbol, part->symbols)
        write_symbol(writer, symbol);
    FOR_EACH (name, part->hidden_state) {
        text_append(writer->out, "hidden ");
        write_name(writer, *name);
        text_append(writer->out, "\n");
    }
    size_t next_root = 0;
    FOR_EACH (id, part->named) {
        bool is_root = next_root < part->roots.count && part->roots.items[next_root] == *id;
        next_root += is_root;
        write_definition(writer, type_at(&part->table, *id), is_root);
    }
}

static bool type_needs_format_2(const struct type *type)
{
    unsigned flags = FLAG_REFERENCE | FLAG_METHOD | FLAG_DESCRIPTOR;
    for (size_t i = 0; i < COUNT_OF(record_words); i++)
        flags |= record_words[i].flag;
    return stated_flags(type) & flags || type->kind == TYPE_MEMBER_POINTER || type->feature_count ||
           type->index_shift;
}

static bool needs_format_2(const struct part *part)
{
    if (part->measured & (MEASURED_CXX | MEASURED_FORTRAN) || part->unknown & UNKNOWN_ABSTRACT ||
        part->hidden_state.count || constants_need_format_2(part))
        return true;
    FOR_EACH (symbol, part->symbols)
        if (symbol->self_bound || symbol->never_returns || symbol->storage || symbol->provider)
            return true;
    // A type that nothing reaches has not been measured.
    FOR_EACH (type, part->table.types)
        if (type->resolved && type_needs_format_2(type))
            return true;
    return false;
}

void baseline_write(const struct model *model, text_buffer *text)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    int format = 1;
    for (enum part_kind kind = 0; kind < PART_COUNT; kind++)
        if (needs_format_2(&model->parts[kind]))
            format = 2;
    text_printf(text, BASELINE_MAGIC " %d\narchitecture %s\n", format,
                architecture_name(&arena, &model->architecture));
    for (enum part_kind kind = 0; kind < PART_COUNT; kind++) {
        if (model->parts[kind].present) {
            text_printf(text, "\npart %s\n", part_name(kind));
            write_part(&(struct writer){text, &model->parts[kind], format});
        }
    }
    text_append(text, "\nend\n");
}
