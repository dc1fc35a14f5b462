#include "dwarf/reader.h"

#include <elf.h>

#include "dwarf/conventions.h"
#include "dwarf/coverage.h"
#include "dwarf/cxx_roots.h"
#include "dwarf/cxx_symbols.h"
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
    struct scope_index index;
    type_list of_source_classes; // indexes of symbols

    // One scope for each unit, and a last one for all of C++ and Fortran.
    size_t scope_count;
    struct scope *scopes;
    type_list *symbols_by_scope; // indexes
};

static void reading_deinit(struct reading *reading)
{
    for (size_t i = 0; i < reading->scope_count; i++) {
        free(reading->scopes[i].meanings.items);
        free(reading->scopes[i].roots.items);
        free(reading->symbols_by_scope[i].items);
    }
    for (unsigned i = 0; reading->converters && i < reading->jobs; i++)
        converter_deinit(&reading->converters[i]);
    free(reading->converters);
    free(reading->scopes);
    free(reading->symbols_by_scope);
    scope_index_deinit(&reading->index);
    free(reading->of_source_classes.items);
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
    if ((unit->role != UNIT_COMPILE && unit->role != UNIT_TYPE) || unit->language != LANGUAGE_C)
        return true;
    struct converter *converter = &reading->converters[worker];
    struct scope *scope = &reading->scopes[item];
    scope->converter = worker;
    converter_begin(converter, unit, scope);
    FOR_EACH (index, reading->symbols_by_scope[item])
        reading->part->symbols.items[*index].type =
            convert_symbol(converter, reading->definitions.by_symbol[*index].entry);
    return converter_finish(converter, scope, error);
}

static void start_converters(struct reading *reading)
{
    reading->converters = allocate(reading->jobs, sizeof *reading->converters);
    for (unsigned i = 0; i < reading->jobs; i++)
        converter_init(&reading->converters[i], reading->request);
}

static bool convert_c_units(struct reading *reading, struct error *error)
{
    size_t count = reading->info.units.count;
    reading->scope_count = count + 1;
    reading->scopes = allocate(count + 1, sizeof *reading->scopes);
    reading->symbols_by_scope = allocate(count + 1, sizeof *reading->symbols_by_scope);
    for (uint32_t i = 0; i < reading->part->symbols.count; i++) {
        const struct symbol *symbol = &reading->part->symbols.items[i];
        if (symbol->coverage != COVERAGE_TYPED)
            continue;
        size_t scope =
            symbol->language == LANGUAGE_C ? reading->definitions.by_symbol[i].scope->index : count;
        VEC_PUSH(reading->symbols_by_scope[scope], i);
    }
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
        FOR_EACH (member, members_and_features(type))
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
        FOR_EACH (index, reading->symbols_by_scope[i])
            reading->part->symbols.items[*index].type =
                moved[reading->part->symbols.items[*index].type];
    }
}

// The C units' types must have been merged, since C++ may define what they only declare.
static bool convert_language(struct reading *reading, enum language language, struct error *error)
{
    struct converter *converter = &reading->converters[0];
    struct part *part = reading->part;
    size_t last = reading->scope_count - 1;
    converter_begin_language(converter, language, &reading->index);
    if (language == LANGUAGE_CXX)
        define_c_tags(converter, reading->scopes, last);
    FOR_EACH (index, reading->symbols_by_scope[last]) {
        struct symbol *symbol = &part->symbols.items[*index];
        if (symbol->language != language)
            continue;
        symbol->type = convert_symbol(converter, reading->definitions.by_symbol[*index].entry);
        part->measured |= language == LANGUAGE_CXX ? MEASURED_CXX : MEASURED_FORTRAN;
    }
    take_in_roots(converter, &reading->scopes[last], part);
    return converter_finish(converter, &reading->scopes[last], error);
}

// A library whose classes are all in source files is as one whose headers we are not given.
static void settle_source_classes(struct reading *reading)
{
    struct part *part = reading->part;
    if (reading->converters[0].saw_own_header)
        FOR_EACH (index, reading->of_source_classes)
            part->symbols.items[*index].is_internal = true;
    else
        FOR_EACH (type, part->table.types)
            type->flags &= ~FLAG_IN_SOURCE;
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
    variants_init(&variants, &reading->converters[0].table, reading->scopes, reading->scope_count,
                  stop_at_pointers);
    CLEANUP(linker_deinit) struct linker linker;
    linker_init(&linker, &variants, &part->table, !stop_at_pointers);
    linker.arguments_by_tag = &reading->converters[0].arguments_by_tag;
    CLEANUP(map_deinit) struct map listed = {0};
    for (uint32_t scope = 0; scope < reading->scope_count; scope++) {
        FOR_EACH (index, reading->symbols_by_scope[scope]) {
            struct symbol *symbol = &part->symbols.items[*index];
            symbol->type = link_type(&linker, scope, symbol->type);
            const struct definition *definition = &reading->definitions.by_symbol[*index];
            if (symbol->kind == SYMBOL_OBJECT)
                symbol->declared_alignment = definition->declared_alignment;
            symbol->never_returns = definition->never_returns;
            struct type *type = &part->table.types.items[symbol->type];
            if (symbol->language == LANGUAGE_FORTRAN && is_record(type) && !type->name)
                type->size = symbol->size; // of a common block
            if (symbol->kind == SYMBOL_IFUNC && definition->by_address)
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
        !find_definitions(&reading, file, error) ||
        !scope_index_init(&reading.index, &reading.info, reading.jobs, error))
        return false;
    start_converters(&reading);
    classify_cxx_symbols(part, &reading.definitions, &reading.index, &reading.converters[0].files,
                         &reading.of_source_classes);
    find_hidden_state(part, &reading.all_symbols);
    decide_coverage(part, &reading.info, &reading.definitions, &reading.all_symbols);
    if (!convert_c_units(&reading, error))
        return false;
    for (unsigned worker = 1; worker < reading.jobs; worker++)
        merge_converter(&reading, worker);
    if (!convert_language(&reading, LANGUAGE_CXX, error) ||
        !convert_language(&reading, LANGUAGE_FORTRAN, error))
        return false;
    if (part->measured & MEASURED_CXX && part->unknown & UNKNOWN_CONVENTION)
        part->unknown |= UNKNOWN_ABSTRACT; // gcc says neither
    link_part(&reading);
    deduce_conventions(part, &file->architecture, &reading.definitions, reading.jobs);
    settle_source_classes(&reading);
    return true;
}
