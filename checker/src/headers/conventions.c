#include "headers/conventions.h"

#include <elf.h>

// The DW_CC_* codes that clang writes. No compiler has one for regparm, so those are our own.
enum { STDCALL = 0xb1, FASTCALL = 0xb3, THISCALL = 0xb5, WIN64 = 0xc1, REGPARM = 0xe0 };

static const struct {
    uint16_t machine;
    const char *attribute;
    uint32_t code;
} conventions[] = {
    {EM_X86_64, "ms_abi", WIN64},        {EM_386, "stdcall", STDCALL},
    {EM_386, "fastcall", FASTCALL},      {EM_386, "thiscall", THISCALL},
    {EM_386, "regparm(1)", REGPARM + 1}, {EM_386, "regparm(2)", REGPARM + 2},
    {EM_386, "regparm(3)", REGPARM + 3},
};

// Where the part keeps a type, and a C expression of that type.
struct place {
    const char *expression;
    struct symbol *symbol;
    type_id owner; // unless it is a symbol's
    size_t edge;
};

struct search {
    struct part *part;
    uint16_t machine;
    struct probe probe;
    VEC(struct place) pending, asked;
    struct map visited;
};

static type_id *type_in(struct part *part, const struct place *place)
{
    if (place->symbol)
        return &place->symbol->type;
    struct type *owner = &part->table.types.items[place->owner];
    return place->edge ? &owner->members.items[place->edge - 1].type : &owner->target;
}

// Whether a public header names an attribute for a convention from `lowest_code` up.
static bool mentions_convention(const struct header_source *source, uint16_t machine,
                                uint32_t lowest_code)
{
    FOR_EACH (token, source->tokens) {
        if (!token->is_public || !token->name || !is_mark(token + 1, "(,)]"))
            continue;
        const char *word = token->name->text + strspn(token->name->text, "_");
        for (size_t i = 0; i < COUNT_OF(conventions); i++)
            if (conventions[i].machine == machine && conventions[i].code >= lowest_code &&
                !strncmp(word, conventions[i].attribute, strcspn(conventions[i].attribute, "(")))
                return true;
    }
    return false;
}

static bool is_wrapper(const struct type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY || type->kind == TYPE_QUALIFIED;
}

static void ask(struct search *search, const struct place *place, const char *function)
{
    AUTO_VEC text_buffer code = {0};
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        if (conventions[i].machine == search->machine)
            text_printf(&code, "__builtin_has_attribute(__typeof__(%s), %s) ? %u : ", function,
                        conventions[i].attribute, conventions[i].code);
    text_append(&code, "0");
    probe_add_value(&search->probe, ASK_CONVENTION, NULL, code.items);
    VEC_PUSH(search->asked, *place);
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
    if (type_at(table, id)->kind == TYPE_FUNCTION)
        ask(search, place, expression);
    else if (!type_at(table, id)->name)
        visit_type(search, id, expression);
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

// Functions that differ only in convention were read as one type, so each place gets its own.
static void set_convention(struct part *part, const struct place *place, uint32_t code)
{
    struct type_table *table = &part->table;
    AUTO_VEC type_list wrappers = {0};
    type_id id = *type_in(part, place);
    for (; is_wrapper(type_at(table, id)); id = type_at(table, id)->target)
        VEC_PUSH(wrappers, id);
    struct type type = *type_at(table, id);
    type.convention = code;
    id = types_add(table, &type);
    while (wrappers.count) {
        type = *type_at(table, VEC_POP(wrappers));
        type.target = id;
        id = types_add(table, &type);
    }
    *type_in(part, place) = id;
}

static bool ask_gcc(struct search *search, struct header_source *source, struct error *error)
{
    CLEANUP(part_deinit) struct part answers = {0};
    struct architecture architecture;
    find_functions(search, source);
    if (!probe_run(&search->probe, source, &(struct dwarf_request){.jobs = 1}, &answers,
                   &architecture, error))
        return false;
    for (size_t i = 0; i < search->asked.count; i++) {
        struct constant code;
        if (!probe_value(&answers, &search->probe.items.items[i], &code))
            search->part->unknown |= UNKNOWN_CONVENTION;
        else if (code.value)
            set_convention(search->part, &search->asked.items[i], (uint32_t)code.value);
    }
    return true;
}

bool learn_conventions(struct header_source *source, struct part *part,
                       const struct architecture *architecture, struct error *error)
{
    part->unknown &= ~(unsigned)UNKNOWN_CONVENTION;
    if (!mentions_convention(source, architecture->machine, source->by_clang ? REGPARM : 0))
        return true;
    if (source->by_clang || source->is_cxx) {
        part->unknown |= UNKNOWN_CONVENTION;
        return true;
    }
    struct search search = {.part = part, .machine = architecture->machine};
    bool learnt = ask_gcc(&search, source, error);
    probe_deinit(&search.probe);
    free(search.pending.items);
    free(search.asked.items);
    map_deinit(&search.visited);
    return learnt;
}
