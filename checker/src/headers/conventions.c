#include "headers/conventions.h"

#include <elf.h>

#include "model/spelling.h"
#include "psabi/convention.h"

struct attribute_word {
    uint16_t machine;
    bool is_hidden_by_clang; // gcc's debug information has none of them
    const char *text;
    uint32_t convention;
};

// A later code replaces an earlier one.
static const struct attribute_word attributes[] = {
    {EM_X86_64, false, "ms_abi", CONVENTION_WIN64},
    {EM_386, false, "stdcall", CONVENTION_STDCALL},
    {EM_386, false, "fastcall", CONVENTION_FASTCALL},
    {EM_386, false, "thiscall", CONVENTION_THISCALL},
    {EM_386, true, "regparm(1)", CONVENTION_REGPARM + 1},
    {EM_386, true, "regparm(2)", CONVENTION_REGPARM + 2},
    {EM_386, true, "regparm(3)", CONVENTION_REGPARM + 3},
    {EM_386, false, "sseregparm", OPTION_SSE_ARGUMENTS},
    {EM_AARCH64, true, "aarch64_vector_pcs", CONVENTION_VECTOR_PCS | CONVENTION_DEDUCED},
};

// Where the part keeps a type, and a C expression of that type.
struct place {
    const char *expression;
    struct symbol *symbol;
    type_id owner; // unless it is a symbol's
    size_t edge;
};

// Whether a function has an attribute, or else the callbacks that are spelled out in its type.
struct guess {
    struct place place;
    const struct attribute_word *attribute;
    uint64_t edges; // those of the callbacks
};

struct search {
    struct part *part;
    bool by_clang;
    VEC(const struct attribute_word *) mentioned;
    struct probe probe;
    VEC(struct place) pending;
    VEC(struct guess) guesses; // in step with the probe's items
    struct map visited;
};

static type_id *type_in(struct part *part, const struct place *place)
{
    if (place->symbol)
        return &place->symbol->type;
    struct type *owner = &part->table.types.items[place->owner];
    return place->edge ? &owner->members.items[place->edge - 1].type : &owner->target;
}

static bool is_mentioned(const struct header_source *source, const struct attribute_word *attribute)
{
    size_t length = strcspn(attribute->text, "(");
    FOR_EACH (token, source->tokens)
        if (token->is_public && token->name && is_mark(token + 1, "(,)]") &&
            !strncmp(token->name->text + strspn(token->name->text, "_"), attribute->text, length))
            return true;
    return false;
}

static bool is_wrapper(const struct type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY || type->kind == TYPE_QUALIFIED;
}

static const char *with_attribute(struct search *search, const struct guess *guess,
                                  const char *type)
{
    return arena_printf(&search->probe.arena, "__typeof__(__attribute__((%s)) __typeof__(%s))",
                        guess->attribute->text, type);
}

static void ask(struct search *search, struct guess guess, const char *builtin,
                const char *function, const char *argument)
{
    probe_add_value(&search->probe, ASK_CONVENTION, NULL,
                    arena_printf(&search->probe.arena, "__builtin_%s(__typeof__(%s), %s)", builtin,
                                 function, argument));
    VEC_PUSH(search->guesses, guess);
}

static const char *spell_guess(struct search *search, const struct guess *guess,
                               const struct type *function)
{
    struct arena *arena = &search->probe.arena;
    const struct type_table *table = &search->part->table;
    AUTO_VEC text_buffer text = {0};
    for (size_t edge = 0; edge < edge_count(function); edge++) {
        type_id id = edge_at(function, edge);
        text_append(&text, edge > 1 ? ", " : "");
        if (edge < 64 && guess->edges >> edge & 1)
            text_printf(&text, "%s *",
                        with_attribute(search, guess,
                                       spell_type(arena, table, type_at(table, id)->target)));
        else
            text_printf(&text, "__typeof__(%s)", spell_type(arena, table, id));
        text_append(&text, edge ? "" : " (");
    }
    text_append(&text, function->flags & FLAG_VARIADIC && function->members.count ? ", ...)" : ")");
    return text_take(&text, arena);
}

static void ask_about_callbacks(struct search *search, struct guess guess, const char *expression,
                                const struct type *function)
{
    const char *type = spell_guess(search, &guess, function);
    // A struct without a name cannot be spelled again.
    if (strchr(type, '{'))
        return;
    ask(search, guess, "types_compatible_p", expression, type);
    ask(search, guess, "types_compatible_p", expression, with_attribute(search, &guess, type));
}

// No expression has a parameter's type, so the whole type is guessed: with the attribute on one
// callback or on all, and with or without it on the function.
static void ask_about_function(struct search *search, struct guess guess, const char *expression,
                               const struct type *function)
{
    const struct type_table *table = &search->part->table;
    if (search->by_clang)
        ask(search, guess, "types_compatible_p", expression,
            with_attribute(search, &guess, expression));
    else
        ask(search, guess, "has_attribute", expression, guess.attribute->text);
    uint64_t all = 0;
    for (size_t edge = 0; edge < edge_count(function) && edge < 64; edge++) {
        const struct type *type = type_at(table, edge_at(function, edge));
        if (type->kind != TYPE_POINTER || type_at(table, type->target)->kind != TYPE_FUNCTION)
            continue;
        all |= guess.edges = 1ULL << edge;
        ask_about_callbacks(search, guess, expression, function);
    }
    if (all != guess.edges) {
        guess.edges = all;
        ask_about_callbacks(search, guess, expression, function);
    }
}

static void visit_type(struct search *search, type_id id, const char *expression)
{
    const struct type *type = type_at(&search->part->table, id);
    if ((*map_slot(&search->visited, id))++)
        return;
    if (type->kind == TYPE_TYPEDEF)
        VEC_PUSH(search->pending, (struct place){expression, .owner = id});
    for (size_t i = 0; is_complete_record(type) && i < type->members.count; i++) {
        const char *name = type->members.items[i].name;
        const char *member =
            name ? arena_printf(&search->probe.arena, "%s.%s", expression, name) : expression;
        VEC_PUSH(search->pending, (struct place){member, .owner = id, .edge = i + 1});
    }
}

static void visit_place(struct search *search, const struct place *place)
{
    const struct type_table *table = &search->part->table;
    const char *expression = place->expression;
    type_id id = *type_in(search->part, place);
    for (; is_wrapper(type_at(table, id)); id = type_at(table, id)->target)
        if (type_at(table, id)->kind != TYPE_QUALIFIED)
            expression = arena_printf(&search->probe.arena, "(*%s)", expression);
    if (type_at(table, id)->kind == TYPE_FUNCTION) {
        FOR_EACH (attribute, search->mentioned)
            ask_about_function(search, (struct guess){*place, *attribute, 0}, expression,
                               type_at(table, id));
    } else if (!type_at(table, id)->name) {
        visit_type(search, id, expression);
    }
}

static void find_functions(struct search *search, const struct header_source *source)
{
    struct part *part = search->part;
    CLEANUP(name_map_deinit) struct name_map symbols = {0};
    FOR_EACH (symbol, part->symbols)
        name_map_entry(&symbols, symbol->name)->value =
            (uint32_t)(symbol - part->symbols.items + 1);
    FOR_EACH (entry, source->names.all) {
        const struct name *name = *entry;
        uint32_t number = name_map_get(&symbols, name->label ? name->label : name->text);
        if (number && name->meaning == MEANING_SYMBOL)
            VEC_PUSH(search->pending,
                     (struct place){name->text, .symbol = &part->symbols.items[number - 1]});
    }
    FOR_EACH (root, part->roots) {
        const struct type *type = type_at(&part->table, *root);
        if (type->name)
            visit_type(search, *root,
                       arena_printf(&search->probe.arena, "(*(%s %s *)0)",
                                    is_tagged(type) ? kind_keyword(type->kind) : "", type->name));
    }
    while (search->pending.count) {
        struct place place = VEC_POP(search->pending);
        visit_place(search, &place);
    }
}

static uint32_t combine(uint32_t convention, uint32_t added)
{
    if (!convention_code(added))
        return convention | added;
    // stdcall goes with regparm, and then says only who pops the arguments.
    if (convention_code(convention) == CONVENTION_STDCALL && argument_registers(added))
        added |= OPTION_CALLEE_POPS;
    return (convention & ALL_OPTIONS) | added;
}

// The first release did not ask about these, which CONVENTION_DEDUCED allows for.
static type_id marked_callback(struct type_table *table, type_id id, uint32_t convention)
{
    struct type pointer = *type_at(table, id), callback = *type_at(table, pointer.target);
    callback.convention = combine(callback.convention, convention) | CONVENTION_DEDUCED;
    pointer.target = types_add(table, &callback);
    return types_add(table, &pointer);
}

static type_id marked_function(struct type_table *table, type_id id, const struct guess *guess)
{
    struct type function = *type_at(table, id);
    uint32_t convention = guess->attribute->convention;
    if (!guess->edges)
        function.convention = combine(function.convention, convention);
    if (guess->edges & 1)
        function.target = marked_callback(table, function.target, convention);
    function.members.items = arena_copy(&table->arena, function.members.items,
                                        function.members.count, sizeof *function.members.items);
    for (size_t edge = 1; edge < edge_count(&function) && edge < 64; edge++)
        if (guess->edges >> edge & 1)
            function.members.items[edge - 1].type =
                marked_callback(table, edge_at(&function, edge), convention);
    return types_add(table, &function);
}

// Functions that differ only in convention were read as one type, so each place gets its own.
static void take_guess(struct part *part, const struct guess *guess)
{
    struct type_table *table = &part->table;
    AUTO_VEC type_list wrappers = {0};
    type_id id = *type_in(part, &guess->place);
    for (; is_wrapper(type_at(table, id)); id = type_at(table, id)->target)
        VEC_PUSH(wrappers, id);
    id = marked_function(table, id, guess);
    while (wrappers.count) {
        struct type type = *type_at(table, VEC_POP(wrappers));
        type.target = id;
        id = types_add(table, &type);
    }
    *type_in(part, &guess->place) = id;
}

// The compiler rejects an attribute that conflicts with the one that a function has.
static bool ask_compiler(struct search *search, struct header_source *source, struct error *error)
{
    CLEANUP(part_deinit) struct part answers = {0};
    struct architecture architecture;
    find_functions(search, source);
    if (!probe_run(&search->probe, source, &(struct dwarf_request){.jobs = 1}, &answers,
                   &architecture, error))
        return false;
    bool any_answer = !search->guesses.count;
    for (size_t i = 0; i < search->guesses.count; i++) {
        struct constant answer;
        if (!probe_value(&answers, &search->probe.items.items[i], &answer))
            continue;
        any_answer = true;
        if (answer.value)
            take_guess(search->part, &search->guesses.items[i]);
    }
    // gcc has __builtin_has_attribute from release 9.
    if (!any_answer)
        search->part->unknown |= UNKNOWN_CONVENTION;
    return true;
}

static void search_deinit(struct search *search)
{
    probe_deinit(&search->probe);
    free(search->mentioned.items);
    free(search->pending.items);
    free(search->guesses.items);
    map_deinit(&search->visited);
}

bool learn_conventions(struct header_source *source, struct part *part,
                       const struct architecture *architecture, struct error *error)
{
    CLEANUP(search_deinit) struct search search = {.part = part, .by_clang = source->by_clang};
    for (const struct attribute_word *word = attributes; word < attributes + COUNT_OF(attributes);
         word++)
        if (word->machine == architecture->machine &&
            (!source->by_clang || word->is_hidden_by_clang) && is_mentioned(source, word))
            VEC_PUSH(search.mentioned, word);
    part->unknown &= ~(unsigned)UNKNOWN_CONVENTION;
    if (search.mentioned.count && source->is_cxx)
        part->unknown |= UNKNOWN_CONVENTION;
    return !search.mentioned.count || source->is_cxx || ask_compiler(&search, source, error);
}
