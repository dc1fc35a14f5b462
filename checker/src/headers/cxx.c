#include "headers/cxx.h"

enum trait { TRAIT_FINAL = 1, TRAIT_ABSTRACT = 2, TRAIT_ALIGNMENT = 4 };

static size_t next_semicolon(const token_list *tokens, size_t at)
{
    while (tokens->items[at].kind != TOKEN_END && !is_mark(&tokens->items[at], ";"))
        at = token_after(tokens, at);
    return at;
}

// Without attributes, linkage, labels and default arguments, which a typedef cannot have.
static void spell_for_typedef(text_buffer *out, const token_list *tokens, struct token_range range)
{
    for (size_t at = range.start; (at = after_attributes(tokens, at)) < range.end; at++) {
        const struct token *token = &tokens->items[at];
        if (is_mark(token, "=")) {
            while (at + 1 < range.end && !is_mark(&tokens->items[at + 1], ",)"))
                at = token_after(tokens, at + 1) - 1;
        } else if (keyword_of(token) == KEYWORD_ASM || is_one_of(token, " throw noexcept ")) {
            at = is_mark(token + 1, "(") ? token[1].partner : at;
        } else if (keyword_of(token) != KEYWORD_SPECIFIER) {
            tokens_spell(tokens, (struct token_range){at, at + 1}, out);
        }
    }
}

// Declares abigate_type_N in the entity's namespace, where its declaration means what it says.
static const char *declare_type(struct probe *probe, const struct entity *entity, size_t index,
                                const char *declaration)
{
    probe->items.items[index].preamble =
        *entity->space ? arena_printf(&probe->arena, "namespace %s { typedef %s; }", entity->space,
                                      declaration)
                       : arena_printf(&probe->arena, "typedef %s;", declaration);
    return arena_printf(&probe->arena, "%s::abigate_type_%zu", entity->space, index);
}

// A pointer of the declared type picks one of several overloads.
static void ask_by_signature(struct probe *probe, const token_list *tokens,
                             const struct entity *function, enum question question)
{
    size_t end = next_semicolon(tokens, function->parameters);
    AUTO_VEC text_buffer type = {0}, address = {0};
    spell_for_typedef(&type, tokens, (struct token_range){function->start, function->name_at});
    text_printf(&type, " (*const abigate_type_%zu)", probe->items.count);
    spell_for_typedef(&type, tokens, (struct token_range){function->parameters, end});
    text_printf(&address, "&%s%s", function->space,
                is_mark(&tokens->items[function->name_at], ":") ? "" : "::");
    tokens_spell(tokens, (struct token_range){function->name_at, function->parameters}, &address);
    size_t index = probe_add_data(probe, question, "", address.items);
    probe->items.items[index].variable_type = declare_type(probe, function, index, type.items);
}

static void ask_instance(struct probe *probe, const token_list *tokens, const struct entity *class)
{
    size_t end = next_semicolon(tokens, class->name_at);
    AUTO_VEC text_buffer type = {0};
    tokens_spell(tokens, (struct token_range){class->name_at, end}, &type);
    text_printf(&type, " *abigate_type_%zu", probe->items.count);
    size_t index = probe_add_data(probe, ASK_INSTANCE, "", "0");
    probe->items.items[index].variable_type = declare_type(probe, class, index, type.items);
}

// Whether a derived class would use its tail padding. A default member initialiser is enough for
// that, and debug information does not show one.
static void ask_tail(struct probe *probe, const char *type)
{
    struct arena *arena = &probe->arena;
    const char *heir = arena_printf(arena, "abigate_heir_%zu", probe->items.count);
    probe_add_data(probe, ASK_TAIL, "const bool",
                   arena_printf(arena, "sizeof(%s<%s>) == sizeof(%s)", heir, type, type));
    VEC_LAST(probe->items).preamble =
        arena_printf(arena,
                     "template <class T, bool = __is_final(T) || __is_union(T) || __is_empty(T)> "
                     "struct %s : T { char c; }; "
                     "template <class T> struct %s<T, true> { char c[sizeof(T) + 1]; };",
                     heir, heir);
}

void ask_class(struct probe *probe, const char *keyword, const char *name)
{
    // With its keyword, since a function of the same name would hide it.
    const char *type = arena_printf(&probe->arena, "%s ::%s", keyword, name);
    probe_add_data(probe, ASK_CLASS, arena_printf(&probe->arena, "%s *", type), "0");
    probe_add_data(
        probe, ASK_TRAITS, "const unsigned long long",
        arena_printf(&probe->arena,
                     "__is_final(%s) * %d + __is_abstract(%s) * %d + alignof(%s) * %dULL", type,
                     TRAIT_FINAL, type, TRAIT_ABSTRACT, type, TRAIT_ALIGNMENT));
    ask_tail(probe, type);
}

// clang leaves out an alias, and an enum in a class, unless something has its type.
static void ask_type(struct probe *probe, const struct entity *type)
{
    const char *pointer =
        type->kind == ENTITY_ENUMERATOR
            ? arena_printf(&probe->arena, "decltype(::%s) *", type->name)
            : arena_printf(&probe->arena, "%s::%s *", type->is_defined ? "enum " : "", type->name);
    probe_add_data(probe, ASK_TYPE, pointer, "0");
}

static bool may_be_export(const struct entity *entity)
{
    return (entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_VARIABLE) &&
           !entity->is_member && !entity->in_template && !entity->is_local && !entity->is_defined &&
           !entity->value.end;
}

void ask_cxx_declarations(struct probe *probe, const struct header_source *source)
{
    const token_list *tokens = &source->tokens;
    CLEANUP(name_map_deinit) struct name_map overloads = {0};
    FOR_EACH (entity, source->outline.entities)
        if (entity->kind == ENTITY_FUNCTION)
            name_map_entry(&overloads, entity->name)->value++;
    FOR_EACH (entity, source->outline.entities) {
        if (entity->kind == ENTITY_CLASS && entity->is_defined && !entity->in_template)
            ask_class(probe, tokens->items[entity->start].name->text, entity->name);
        else if ((entity->kind == ENTITY_TYPE || entity->kind == ENTITY_ENUMERATOR) &&
                 !entity->in_template)
            ask_type(probe, entity);
        else if (entity->kind == ENTITY_EXTERN_CLASS)
            ask_instance(probe, tokens, entity);
        else if (entity->kind == ENTITY_EXTERN_FUNCTION)
            ask_by_signature(probe, tokens, entity, ASK_INSTANCE);
        else if (may_be_export(entity) &&
                 (!entity->word || name_map_get(&overloads, entity->name) > 1))
            ask_by_signature(probe, tokens, entity, ASK_SYMBOL);
        else if (may_be_export(entity))
            probe_add_data(probe, ASK_SYMBOL, "const auto",
                           arena_printf(&probe->arena, "&::%s", entity->name));
    }
}

static void take_traits(struct type_table *table, type_id id, uint64_t traits, bool reuses_tail)
{
    set_alignment(table, id, (uint32_t)(traits / TRAIT_ALIGNMENT));
    id = without_aliases(table, id);
    struct type class = *type_at(table, id);
    class.flags |=
        (traits & TRAIT_FINAL ? FLAG_FINAL : 0) | (traits & TRAIT_ABSTRACT ? FLAG_ABSTRACT : 0);
    class.flags |= reuses_tail ? FLAG_REUSES_TAIL : 0;
    if (is_complete_record(&class))
        types_define(table, id, &class);
}

static void take_symbol(const struct probe_item *item, struct part *part, struct name_map *added)
{
    // What the probe has defined for itself, every program does too.
    if (!item->data.symbol || item->data.pointee.count ||
        name_map_entry(added, item->data.symbol)->value++)
        return;
    type_id type = probe_type(part, item), underlying = without_aliases(&part->table, type);
    bool is_function = type_at(&part->table, underlying)->kind == TYPE_FUNCTION;
    VEC_PUSH(part->symbols, (struct symbol){.name = types_intern(&part->table, item->data.symbol),
                                            .kind = is_function ? SYMBOL_FUNCTION : SYMBOL_OBJECT,
                                            .language = LANGUAGE_CXX,
                                            .coverage = COVERAGE_TYPED,
                                            .type = is_function ? underlying : type});
}

// Only clang's debug information says it, and not of all, so the probe's answers stand alone.
static void forget_abstract_classes(struct part *part)
{
    for (type_id id = 0; id < part->table.types.count; id++) {
        struct type class = *type_at(&part->table, id);
        if (class.flags & FLAG_ABSTRACT) {
            class.flags &= ~FLAG_ABSTRACT;
            types_define(&part->table, id, &class);
        }
    }
    part->unknown &= ~UNKNOWN_ABSTRACT;
}

void take_cxx_declarations(struct probe *probe, struct part *part)
{
    forget_abstract_classes(part);
    CLEANUP(name_map_deinit) struct name_map added = {0};
    FOR_EACH (item, probe->items) {
        struct constant traits, tail;
        if (item->question == ASK_SYMBOL && item->answer)
            take_symbol(item, part, &added);
        else if (item->question == ASK_CLASS && item->answer &&
                 probe_data(probe, part, item + 1, &traits))
            take_traits(&part->table, probe_type(part, item), traits.value,
                        probe_data(probe, part, item + 2, &tail) && tail.value);
    }
}
