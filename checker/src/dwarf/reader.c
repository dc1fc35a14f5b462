#include "dwarf/reader.h"

#include <elf.h>

#include "dwarf/coverage.h"
#include "dwarf/link.h"
#include "util/parallel.h"

struct reading {
    const struct dwarf_request *request;
    struct part *part;
    unsigned jobs;
    struct debug_info info;
    elf_symbol_list all_symbols;
    struct definitions definitions;
    struct converter *converters; // by worker
    struct scope *scopes;         // by unit
    type_list *symbols_by_unit;   // indexes of symbols
};

static void reading_deinit(struct reading *reading)
{
    for (size_t i = 0; reading->scopes && i < reading->info.units.count; i++) {
        free(reading->scopes[i].meanings.items);
        free(reading->scopes[i].roots.items);
        free(reading->symbols_by_unit[i].items);
    }
    for (unsigned i = 0; reading->converters && i < reading->jobs; i++)
        converter_deinit(&reading->converters[i]);
    free(reading->converters);
    free(reading->scopes);
    free(reading->symbols_by_unit);
    definitions_deinit(&reading->definitions);
    free(reading->all_symbols.items);
    debug_info_close(&reading->info);
}

static bool find_definitions(struct reading *reading, const struct elf_file *file,
                             struct error *error)
{
    const struct elf_file *holder = reading->info.separate.elf ? &reading->info.separate : file;
    if (reading->part->symbols.count &&
        !elf_read_symbol_table(holder, SHT_SYMTAB, &reading->all_symbols, error))
        return false;
    return definitions_find(&reading->definitions, &reading->info, reading->part,
                            &reading->all_symbols, reading->jobs, error);
}

// Until they are linked, the part's symbols hold the ids of shallow types.
static bool convert_unit(void *context, size_t item, unsigned worker, struct error *error)
{
    const struct reading *reading = context;
    const struct unit *unit = reading->info.units.items[item];
    if ((unit->role != UNIT_COMPILE && unit->role != UNIT_TYPE) ||
        unit->language >= LANGUAGE_FORTRAN)
        return true;
    struct converter *converter = &reading->converters[worker];
    struct scope *scope = &reading->scopes[item];
    scope->converter = worker;
    converter_begin(converter, unit, scope);
    FOR_EACH (index, reading->symbols_by_unit[item])
        reading->part->symbols.items[*index].type =
            convert_symbol(converter, reading->definitions.by_symbol[*index].entry);
    return converter_finish(converter, scope, error);
}

static bool convert_units(struct reading *reading, struct error *error)
{
    size_t count = reading->info.units.count;
    reading->scopes = allocate(count, sizeof *reading->scopes);
    reading->symbols_by_unit = allocate(count, sizeof *reading->symbols_by_unit);
    for (uint32_t i = 0; i < reading->part->symbols.count; i++)
        if (reading->part->symbols.items[i].coverage == COVERAGE_TYPED)
            VEC_PUSH(reading->symbols_by_unit[reading->definitions.by_symbol[i].scope->index], i);
    reading->converters = allocate(reading->jobs, sizeof *reading->converters);
    for (unsigned i = 0; i < reading->jobs; i++)
        converter_init(&reading->converters[i], reading->request);
    return parallel_for(count, reading->jobs, convert_unit, reading, error);
}

// Returns the new ids by old id. A shallow type refers only to those before it.
static type_id *move_types(struct type_table *from, struct type_table *to)
{
    type_id *moved = allocate(from->types.count, sizeof *moved);
    moved[VOID_TYPE] = VOID_TYPE;
    for (type_id id = VOID_TYPE + 1; id < from->types.count; id++) {
        struct type *type = &from->types.items[id];
        type->target = moved[type->target];
        FOR_EACH (member, type->members)
            member->type = moved[member->type];
        moved[id] = types_add(to, type);
    }
    types_deinit(from);
    return moved;
}

static void merge_converter(struct reading *reading, unsigned worker)
{
    AUTO_FREE type_id *moved =
        move_types(&reading->converters[worker].table, &reading->converters[0].table);
    for (size_t i = 0; i < reading->info.units.count; i++) {
        if (reading->scopes[i].converter != worker)
            continue;
        FOR_EACH (meaning, reading->scopes[i].meanings)
            *meaning = (struct tag_meaning){.tag = moved[meaning->tag],
                                            .definition = moved[meaning->definition]};
        FOR_EACH (root, reading->scopes[i].roots)
            *root = moved[*root];
        FOR_EACH (index, reading->symbols_by_unit[i])
            reading->part->symbols.items[*index].type =
                moved[reading->part->symbols.items[*index].type];
    }
}

// An IFUNC's address is its resolver's, which returns a pointer to the function itself.
static void use_resolved_function(const struct type_table *table, struct symbol *symbol)
{
    const struct type *result =
        type_at(table, without_aliases(table, type_at(table, symbol->type)->target));
    symbol->type = result->kind == TYPE_POINTER ? without_aliases(table, result->target) : NO_TYPE;
    if (type_at(table, symbol->type)->kind != TYPE_FUNCTION) {
        symbol->type = NO_TYPE;
        symbol->coverage = COVERAGE_NAME_ONLY;
    }
}

static void link_part(struct reading *reading)
{
    struct part *part = reading->part;
    bool stop_at_pointers = reading->request->stop_at_pointers;
    CLEANUP(variants_deinit) struct variants variants;
    variants_init(&variants, &reading->converters[0].table, reading->scopes,
                  reading->info.units.count, stop_at_pointers);
    CLEANUP(linker_deinit) struct linker linker;
    linker_init(&linker, &variants, &part->table, !stop_at_pointers);
    CLEANUP(map_deinit) struct map listed = {0};
    for (uint32_t scope = 0; scope < reading->info.units.count; scope++) {
        FOR_EACH (index, reading->symbols_by_unit[scope]) {
            struct symbol *symbol = &part->symbols.items[*index];
            symbol->type = link_type(&linker, scope, symbol->type);
            if (symbol->kind == SYMBOL_OBJECT)
                symbol->declared_alignment =
                    reading->definitions.by_symbol[*index].declared_alignment;
            if (symbol->kind == SYMBOL_IFUNC && reading->definitions.by_symbol[*index].by_address)
                use_resolved_function(&part->table, symbol);
        }
        FOR_EACH (root, reading->scopes[scope].roots) {
            type_id id = link_type(&linker, scope, *root);
            if (!(*map_slot(&listed, id))++)
                VEC_PUSH(part->roots, id);
        }
    }
    link_candidates(&linker);
}

bool dwarf_read(const struct elf_file *file, const struct dwarf_request *request, struct part *part,
                struct error *error)
{
    CLEANUP(reading_deinit)
    struct reading reading = {
        .request = request, .part = part, .jobs = request->jobs ? request->jobs : 1};
    if (!debug_info_open(&reading.info, file, request->debug_dirs, reading.jobs, error) ||
        !find_definitions(&reading, file, error))
        return false;
    decide_coverage(part, &reading.info, &reading.definitions, &reading.all_symbols);
    if (!convert_units(&reading, error))
        return false;
    for (unsigned worker = 1; worker < reading.jobs; worker++)
        merge_converter(&reading, worker);
    link_part(&reading);
    return true;
}
