#include "dwarf/cxx_roots.h"

#include <dwarf.h>

#include "dwarf/classes.h"
#include "dwarf/file_scope.h"

struct gatherer {
    struct converter *converter;
    struct scope *scope;
    struct part *part;
    struct name_map constants;
};

static void take_in_constant(struct gatherer *gatherer, const struct die *die)
{
    struct converter *converter = gatherer->converter;
    struct constant constant;
    if (!converter->request->owns_file || !integer_value(die, &constant) ||
        !declaring_file_of(&converter->files, die).is_owned)
        return;
    constant.name = types_intern(&gatherer->part->table, qualified_name(converter->index, die));
    if (constant.name && !name_map_entry(&gatherer->constants, constant.name)->value++)
        VEC_PUSH(gatherer->part->constants, constant);
}

static void take_in_classes(struct gatherer *gatherer)
{
    struct converter *converter = gatherer->converter;
    struct die die, child;
    FOR_EACH (listed, converter->index->definitions) {
        if (!die_read(&die, listed->entry, &converter->fault))
            return;
        converter_take_in(converter, &die, gatherer->scope);
        if (!converter->request->owns_file || die.tag == DW_TAG_enumeration_type)
            continue;
        FOR_EACH_CHILD (&child, &die) {
            if (child.tag == DW_TAG_member || child.tag == DW_TAG_variable)
                take_in_constant(gatherer, &child);
            else if (child.tag == DW_TAG_enumeration_type && !die_has(&child, ATTR_NAME))
                converter_take_in(converter, &child, gatherer->scope);
        }
    }
}

// The index has the C++ types that have a tag.
static void take_in_unit(struct gatherer *gatherer, const struct unit *unit)
{
    struct converter *converter = gatherer->converter;
    CLEANUP(file_scope_deinit) struct file_scope entries;
    file_scope_init(&entries, unit, true, &converter->fault);
    while (file_scope_next(&entries)) {
        const struct die *die = &entries.die;
        if (die->tag == DW_TAG_variable)
            take_in_constant(gatherer, die);
        else if (unit->language == LANGUAGE_FORTRAN || die->tag == DW_TAG_typedef ||
                 !die_has(die, ATTR_NAME))
            converter_take_in(converter, die, gatherer->scope);
    }
}

void take_in_roots(struct converter *converter, struct scope *scope, struct part *part)
{
    struct gatherer gatherer = {.converter = converter, .scope = scope, .part = part};
    size_t root_count = scope->roots.count;
    if (!converter->request->wants && !converter->request->owns_file)
        return;
    if (converter->language == LANGUAGE_CXX)
        take_in_classes(&gatherer);
    FOR_EACH (unit, converter->index->info->units)
        if ((*unit)->role == UNIT_COMPILE && (*unit)->language == converter->language)
            take_in_unit(&gatherer, *unit);
    if (scope->roots.count > root_count || converter->request->owns_file)
        part->measured |= converter->language == LANGUAGE_CXX ? MEASURED_CXX : 0;
    name_map_deinit(&gatherer.constants);
}

void define_c_tags(struct converter *converter, const struct scope *scopes, size_t scope_count)
{
    if (!converter->index->definitions.count || converter->request->stop_at_pointers)
        return;
    size_t count = converter->table.types.count;
    AUTO_FREE bool *is_defined = allocate(count, sizeof *is_defined);
    for (size_t i = 0; i < scope_count; i++)
        FOR_EACH (meaning, scopes[i].meanings)
            is_defined[meaning->tag] = true;
    // By name, since ids depend on which thread read which unit.
    AUTO_VEC string_list names = {0};
    for (type_id id = 0; id < count; id++) {
        const struct type *type = type_at(&converter->table, id);
        if (type->flags & FLAG_INCOMPLETE && type->name && !is_defined[id])
            VEC_PUSH(names, type->name);
    }
    VEC_SORT(names, compare_text_pointers);
    FOR_EACH (name, names) {
        struct die_ref definition = find_definition_by_name(converter->index, *name);
        if (definition.at)
            convert_symbol(converter, definition);
    }
}
