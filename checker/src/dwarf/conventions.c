#include "dwarf/conventions.h"

#include <elf.h>
#include <sys/param.h>

#include "dwarf/sightings.h"
#include "util/parallel.h"

struct deducer {
    struct part *part;
    const struct architecture *architecture;
    const struct definitions *definitions;
    VEC(struct switches) switches;
    struct name_map by_producer; // 1 + an index into `switches`
    struct map hides_bits;       // by type: 1 + whether it could
    uint32_t *reached_with;      // by type: the conventions of the units that reach it
};

// Beside the conventions in `reached_with`.
enum { REACHED = 1 << 28, REACHED_WITH_NATIVE_LONG_DOUBLE = 1 << 29 };

static struct switches switches_of(struct deducer *deducer, const struct unit *unit)
{
    struct name_entry *entry = name_map_entry(&deducer->by_producer, unit->producer);
    if (!entry->value) {
        VEC_PUSH(deducer->switches, read_switches(unit->producer, deducer->architecture->machine));
        entry->value = (uint32_t)deducer->switches.count;
    }
    return deducer->switches.items[entry->value - 1];
}

static uint32_t unit_convention(struct deducer *deducer, size_t index)
{
    const struct unit *unit = deducer->definitions->by_symbol[index].scope;
    return deducer->part->symbols.items[index].type ? switches_of(deducer, unit).convention : 0;
}

// Callbacks and long double take after the units whose symbols lead to them.
static void spread_conventions(struct deducer *deducer)
{
    const struct type_table *table = &deducer->part->table;
    AUTO_VEC type_list pending = {0};
    for (size_t i = 0; i < deducer->part->symbols.count; i++) {
        uint32_t marks = unit_convention(deducer, i) | REACHED;
        if (!(marks & OPTION_IEEE_LONG_DOUBLE))
            marks |= REACHED_WITH_NATIVE_LONG_DOUBLE;
        type_id own = deducer->part->symbols.items[i].type;
        VEC_PUSH(pending, own);
        // A function's own type is no callback.
        for (bool is_own = type_at(table, own)->kind == TYPE_FUNCTION; pending.count;
             is_own = false) {
            type_id id = VEC_POP(pending);
            if (!is_own && !(marks & ~deducer->reached_with[id]))
                continue;
            deducer->reached_with[id] |= is_own ? 0 : marks;
            for (size_t edge = 0; edge < edge_count(type_at(table, id)); edge++)
                VEC_PUSH(pending, edge_at(type_at(table, id), edge));
        }
    }
}

static bool is_long_double(const struct type *type)
{
    return type->kind == TYPE_BASE && ends_with(type->name, "long double") &&
           type->size == (type->encoding == ENCODING_COMPLEX ? 32 : 16);
}

static void rename_long_double(struct deducer *deducer)
{
    struct type_table *table = &deducer->part->table;
    for (type_id id = VOID_TYPE; id < table->types.count; id++) {
        struct type *type = &table->types.items[id];
        uint32_t marks = deducer->reached_with[id];
        if (is_long_double(type) && marks && !(marks & REACHED_WITH_NATIVE_LONG_DOUBLE))
            type->name = types_intern(table, type->size == 32 ? "complex " IEEE_LONG_DOUBLE
                                                              : IEEE_LONG_DOUBLE);
    }
}

static struct abi abi_with(const struct deducer *deducer, uint32_t convention)
{
    return (struct abi){deducer->architecture, &deducer->part->table, .convention = convention};
}

// What the function's entry states overrides its unit's code.
static uint32_t with_stated_code(const struct type *function, uint32_t convention)
{
    convention &= ALL_OPTIONS | CONVENTION_DEDUCED | CONVENTION_CODE_MASK;
    return function->convention ? function->convention | (convention & ALL_OPTIONS) : convention;
}

// So that a switch makes no difference to a function that it does not touch.
static uint32_t without_idle_options(const struct deducer *deducer, const struct type *function,
                                     uint32_t convention)
{
    struct abi abi = abi_with(deducer, convention);
    if (travels_alike(&abi, function, convention & ~ALL_OPTIONS))
        abi.convention &= ~ALL_OPTIONS;
    for (uint32_t option = OPTION_VECTORS_8; option & ALL_OPTIONS; option <<= 1)
        if (abi.convention & option && travels_alike(&abi, function, abi.convention & ~option))
            abi.convention &= ~option;
    if (function->members.count && !(function->flags & FLAG_VARIADIC))
        abi.convention |= convention & OPTION_CALLEE_POPS;
    return abi.convention;
}

static bool hides_bits(struct deducer *deducer, type_id id)
{
    struct abi abi = abi_with(deducer, 0);
    id = without_aliases(abi.table, id);
    if (!is_record(type_at(abi.table, id)))
        return false;
    if (!map_get(&deducer->hides_bits, id))
        *map_slot(&deducer->hides_bits, id) = 1 + could_hide_bits(&abi, id);
    return map_get(&deducer->hides_bits, id) > 1;
}

struct suspect {
    const struct type *function;
    struct sightings sightings;
    bool by_clang;
};

static bool explains(const struct deducer *deducer, const struct suspect *suspect,
                     uint32_t convention, struct supposition supposition)
{
    struct abi abi = abi_with(deducer, convention);
    return agrees_with(&suspect->sightings, &abi, suspect->function, supposition);
}

static bool blame_unnamed_bits(struct deducer *deducer, const struct suspect *suspect,
                               uint32_t convention)
{
    static const uint32_t places[] = {FLAG_UNNAMED_BITS_LOW, FLAG_UNNAMED_BITS_HIGH, UNNAMED_BITS};
    struct type_table *table = &deducer->part->table;
    for (size_t i = 0; i < suspect->sightings.count; i++) {
        type_id id = without_aliases(table, suspect->function->members.items[i].type);
        struct type *record = &table->types.items[id];
        for (size_t j = 0; j < COUNT_OF(places) && hides_bits(deducer, id); j++) {
            if (explains(deducer, suspect, convention, (struct supposition){record, places[j]})) {
                record->flags = (record->flags & ~UNNAMED_BITS) | places[j];
                return true;
            }
        }
    }
    return false;
}

struct alternative {
    uint16_t machine;
    uint32_t clears, sets;
};

// The least change first: a parameter in a register is nearly always seen there.
static const struct alternative alternatives[] = {
    {EM_X86_64, 0, OPTION_VECTORS_32},
    {EM_X86_64, 0, VECTOR_OPTIONS},
    {EM_X86_64, VECTOR_OPTIONS, 0},
    {EM_X86_64, 0, OPTION_IEEE_LONG_DOUBLE},
    {EM_X86_64, CONVENTION_CODE_MASK, CONVENTION_WIN64},
    {EM_X86_64, CONVENTION_CODE_MASK, CONVENTION_NORMAL},
    {EM_386, 0, OPTION_VECTORS_8 | OPTION_VECTORS_16},
    {EM_386, 0, VECTOR_OPTIONS},
    {EM_386, VECTOR_OPTIONS, 0},
    {EM_386, 0, OPTION_SSE_ARGUMENTS},
    {EM_386, CONVENTION_CODE_MASK, CONVENTION_NORMAL},
    {EM_386, CONVENTION_CODE_MASK, CONVENTION_REGPARM + 1},
    {EM_386, CONVENTION_CODE_MASK, CONVENTION_REGPARM + 2},
    {EM_386, CONVENTION_CODE_MASK, CONVENTION_REGPARM + 3},
    {EM_386, CONVENTION_CODE_MASK, CONVENTION_FASTCALL},
    {EM_386, CONVENTION_CODE_MASK, CONVENTION_THISCALL},
    {EM_S390, 0, OPTION_VECTORS_16},
    {EM_S390, 0, OPTION_SOFT_FLOAT},
    {EM_PPC64, 0, OPTION_SOFT_FLOAT},
    {EM_PPC64, 0, OPTION_IEEE_LONG_DOUBLE},
};

static uint32_t apply(const struct alternative *alternative, uint32_t convention)
{
    convention = (convention & ~alternative->clears) | alternative->sets;
    if (alternative->clears != CONVENTION_CODE_MASK)
        return convention;
    return alternative->sets ? convention | CONVENTION_DEDUCED : convention & ~CONVENTION_DEDUCED;
}

// clang states every convention but regparm.
static bool is_possible(const struct suspect *suspect, const struct alternative *alternative)
{
    return alternative->clears != CONVENTION_CODE_MASK || !suspect->by_clang ||
           (!suspect->function->convention && alternative->sets > CONVENTION_REGPARM);
}

// Keeps the presumed convention unless the locations speak against it, and all speak for another.
static uint32_t best_explanation(struct deducer *deducer, const struct suspect *suspect,
                                 uint32_t presumed)
{
    const struct supposition none = {0};
    if (explains(deducer, suspect, presumed, none) ||
        blame_unnamed_bits(deducer, suspect, presumed))
        return presumed;
    for (const struct alternative *other = alternatives;
         other < alternatives + COUNT_OF(alternatives); other++) {
        uint32_t convention = apply(other, presumed);
        if (other->machine != deducer->architecture->machine || !is_possible(suspect, other) ||
            !explains(deducer, suspect, convention, none))
            continue;
        bool is_vague = other->sets > CONVENTION_REGPARM && other->clears == CONVENTION_CODE_MASK &&
                        !suspect->sightings.any_register;
        return is_vague ? convention + CONVENTION_SOME_REGISTERS - CONVENTION_REGPARM : convention;
    }
    return presumed;
}

static bool depends_on_vectors(const struct deducer *deducer, const struct type *function,
                               uint32_t convention)
{
    struct abi abi = abi_with(deducer, convention & ~VECTOR_OPTIONS);
    return !travels_alike(&abi, function, convention | VECTOR_OPTIONS);
}

// A parameter that is not described at all is taken to be where it is presumed: optimised code
// often leaves out one that is on the stack, or split up.
static uint32_t what_is_unseen(struct deducer *deducer, const struct suspect *suspect,
                               const struct switches *switches, uint32_t convention)
{
    const struct type *function = suspect->function;
    uint32_t unseen = 0;
    if (!switches->recorded && depends_on_vectors(deducer, function, convention))
        unseen = UNSEEN_VECTOR_OPTIONS;
    for (size_t i = 0; i < function->members.count; i++) {
        type_id id = function->members.items[i].type;
        bool is_shown = i < suspect->sightings.count &&
                        suspect->sightings.parameters[i].where <= SEEN_IN_CALLERS_FRAME;
        if (!is_shown && hides_bits(deducer, id))
            unseen |= UNSEEN_UNNAMED_BITS;
        if (is_shown && unseen &&
            depends_on_vectors(
                deducer,
                &(struct type){.target = VOID_TYPE, .members = {function->members.items + i, 1}},
                convention))
            unseen &= ~UNSEEN_VECTOR_OPTIONS;
    }
    return unseen;
}

// Whether a class is passed by reference is only worked out later.
static bool passes_classes(const struct type_table *table, const struct type *function)
{
    for (size_t edge = 0; edge < edge_count(function); edge++)
        if (is_record(type_at(table, without_aliases(table, edge_at(function, edge)))))
            return true;
    return false;
}

// Locations take time to read, and elsewhere no attribute moves a scalar.
static bool needs_sightings(const struct deducer *deducer, const struct definition *definition,
                            const struct type *function, const struct switches *switches)
{
    unsigned machine = deducer->architecture->machine;
    bool has_classes = passes_classes(&deducer->part->table, function);
    if (definition->scope->language != LANGUAGE_C)
        return definition->scope->language == LANGUAGE_CXX && !has_classes &&
               (machine == EM_X86_64 || machine == EM_386);
    return machine == EM_X86_64 || machine == EM_386 || has_classes || !switches->recorded;
}

static uint32_t symbol_convention(struct deducer *deducer, size_t index)
{
    const struct symbol *symbol = &deducer->part->symbols.items[index];
    const struct definition *definition = &deducer->definitions->by_symbol[index];
    struct switches switches = switches_of(deducer, definition->scope);
    struct suspect suspect;
    suspect.function = type_at(&deducer->part->table, symbol->type);
    suspect.by_clang = definition->scope->is_from_clang;
    suspect.sightings.count = 0;
    // An IFUNC's code is its resolver's.
    if (symbol->kind == SYMBOL_FUNCTION &&
        needs_sightings(deducer, definition, suspect.function, &switches))
        find_sightings(definition, symbol->address, suspect.function->members.count, &switches,
                       deducer->architecture->machine, &suspect.sightings);
    uint32_t convention = best_explanation(deducer, &suspect,
                                           with_stated_code(suspect.function, switches.convention));
    if (convention & ALL_OPTIONS)
        convention = without_idle_options(deducer, suspect.function, convention);
    return convention | what_is_unseen(deducer, &suspect, &switches, convention);
}

static bool is_function_symbol(const struct part *part, size_t index)
{
    return type_at(&part->table, part->symbols.items[index].type)->kind == TYPE_FUNCTION;
}

struct symbol_work {
    struct deducer *deducers; // by worker, for the sake of their tables
    uint32_t *conventions;    // by symbol
};

enum { SYMBOLS_A_TASK = 64 };

static bool deduce_for_symbols(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)error;
    const struct symbol_work *work = context;
    struct deducer *deducer = &work->deducers[worker];
    size_t end = MIN((item + 1) * SYMBOLS_A_TASK, deducer->part->symbols.count);
    for (size_t i = item * SYMBOLS_A_TASK; i < end; i++)
        if (is_function_symbol(deducer->part, i))
            work->conventions[i] = symbol_convention(deducer, i);
    return true;
}

static void set_callback_conventions(struct deducer *deducer)
{
    struct type_table *table = &deducer->part->table;
    for (type_id id = VOID_TYPE; id < table->types.count; id++) {
        struct type *type = &table->types.items[id];
        if (type->kind == TYPE_FUNCTION)
            type->convention = without_idle_options(
                deducer, type, with_stated_code(type, deducer->reached_with[id]));
    }
}

static bool has_calls_or_long_double(const struct type_table *table)
{
    FOR_EACH (type, table->types)
        if (type->kind == TYPE_FUNCTION || is_long_double(type))
            return true;
    return false;
}

void deduce_conventions(struct part *part, const struct architecture *architecture,
                        const struct definitions *definitions, unsigned jobs)
{
    if (!has_calls_or_long_double(&part->table))
        return;
    part->measured |= MEASURED_PASSING;
    AUTO_FREE uint32_t *reached_with = allocate(part->table.types.count, sizeof *reached_with);
    AUTO_FREE uint32_t *conventions = allocate(part->symbols.count, sizeof *conventions);
    AUTO_FREE struct deducer *deducers = allocate(jobs, sizeof *deducers);
    for (unsigned i = 0; i < jobs; i++)
        deducers[i] =
            (struct deducer){part, architecture, definitions, .reached_with = reached_with};
    uint32_t any = 0;
    for (size_t i = 0; i < part->symbols.count; i++)
        any |= unit_convention(deducers, i);
    if (any) {
        spread_conventions(deducers);
        rename_long_double(deducers);
    }
    parallel_for(howmany(part->symbols.count, SYMBOLS_A_TASK), jobs, deduce_for_symbols,
                 &(struct symbol_work){deducers, conventions}, NULL);
    if (any)
        set_callback_conventions(deducers);
    // Functions that differ only in convention were read as one type.
    for (size_t i = 0; i < part->symbols.count; i++) {
        struct type function = *type_at(&part->table, part->symbols.items[i].type);
        if (is_function_symbol(part, i) && function.convention != conventions[i]) {
            function.convention = conventions[i];
            part->symbols.items[i].type = types_add(&part->table, &function);
        }
    }
    for (unsigned i = 0; i < jobs; i++) {
        free(deducers[i].switches.items);
        name_map_deinit(&deducers[i].by_producer);
        map_deinit(&deducers[i].hides_bits);
    }
}
