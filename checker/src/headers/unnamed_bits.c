#include "headers/unnamed_bits.h"

#include <elf.h>

#include "dwarf/reader.h"
#include "psabi/route.h"

#define FUNCTION_PREFIX "abigate_takes_"

// The tag, or else the last typedef on the way to it. NULL if it has neither.
static const char *spell_record(struct arena *arena, const struct type_table *table, type_id id)
{
    const char *name = NULL;
    const struct type *type = type_at(table, id);
    for (; is_alias(type); type = type_at(table, type->target))
        name = type->name ? type->name : name;
    return type->name ? arena_printf(arena, "%s %s", kind_keyword(type->kind), type->name) : name;
}

// The registers that are left for the two scalars show which ones the record took.
static void write_function(text_buffer *text, type_id record, const char *suffix, const char *type)
{
    text_printf(text,
                "void " FUNCTION_PREFIX
                "%u%s(%s abigate_record, long abigate_a, double abigate_b) {}\n",
                record, suffix, type);
}

static void write_functions(const struct abi *abi, text_buffer *text)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(map_deinit) struct map seen = {0};
    FOR_EACH (function, abi->table->types) {
        for (size_t edge = 0; function->kind == TYPE_FUNCTION && edge < edge_count(function);
             edge++) {
            type_id id = edge_at(function, edge), record = without_aliases(abi->table, id);
            if ((*map_slot(&seen, record))++ || !could_hide_bits(abi, record))
                continue;
            const char *name = spell_record(&arena, abi->table, id);
            if (!name)
                continue;
            write_function(text, record, "", name);
            // gcc passes a struct of one float as that float, whether or not it would return it so.
            if (abi->architecture->machine == EM_PPC64) {
                text_printf(text, "struct abigate_two_%u { %s each[2]; };\n", record, name);
                write_function(text, record, "_twice",
                               arena_printf(&arena, "struct abigate_two_%u", record));
            }
        }
    }
}

static void take_flags(const struct part *answers, struct type_table *table)
{
    FOR_EACH (symbol, answers->symbols) {
        const struct type *function = type_at(&answers->table, symbol->type);
        if (!starts_with(symbol->name, FUNCTION_PREFIX) || !function->members.count)
            continue;
        size_t id = strtoul(symbol->name + strlen(FUNCTION_PREFIX), NULL, 10);
        type_id record = without_aliases(&answers->table, function->members.items[0].type);
        if (id < table->types.count)
            table->types.items[id].flags |= type_at(&answers->table, record)->flags & UNNAMED_BITS;
    }
}

bool learn_unnamed_bits(struct header_source *source, struct part *part,
                        const struct architecture *architecture, struct error *error)
{
    AUTO_VEC text_buffer functions = {0};
    write_functions(&(struct abi){architecture, &part->table, .convention = 0}, &functions);
    if (!functions.count)
        return true;
    AUTO_VEC text_buffer text = {0};
    text_printf(&text, "%s\n#pragma GCC visibility push(default)\n%s", source->text.items,
                functions.items);
    // Only optimised code says which register a parameter arrives in.
    const char *flags[] = {"-O1", NULL};
    if (!compiler_compile(&source->compiler, text.items, flags, error))
        return false;
    // As under -mgeneral-regs-only, or for a struct that is declared among a function's parameters.
    if (source->compiler.output.status) {
        part->measured &= ~(unsigned)MEASURED_PASSING;
        return true;
    }
    CLEANUP(elf_file_close) struct elf_file file = {0};
    CLEANUP(part_deinit) struct part answers = {0};
    if (!elf_file_open(&file, source->compiler.object, error) ||
        !elf_read_exports(&file, &answers, error) ||
        !dwarf_read(&file, &(struct dwarf_request){.jobs = 1}, &answers, error))
        return FAIL_IN(error, "what %s made of the headers", source->compiler.command.items[0]);
    take_flags(&answers, &part->table);
    return true;
}
