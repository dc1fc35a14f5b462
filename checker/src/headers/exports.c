#include "headers/exports.h"

#include <libiberty/demangle.h>

enum fact { IS_NAMESPACE = 1, IS_DEFINED_CLASS = 2, IS_FUNCTION = 4, IS_EXTERN_TEMPLATE = 8 };
enum { DECLARED = 1, DEFINED = 2 };

struct judge {
    struct arena arena;
    const struct header_source *source;
    const struct part *headers;
    struct name_map facts;           // by qualified name without template arguments
    struct name_map functions;       // DECLARED and DEFINED, by function_key
    struct name_map instances;       // extern ones: the names of classes, the symbols of functions
    struct map private_declarations; // how many, by word
    struct map stray_classes;        // by word: definitions that the outline may have misplaced
};

// An export's name, as scopes and a last part.
struct path {
    string_list stems;
    string_list names; // with their scopes and arguments
    const char *parameters;
    bool is_class; // a vtable or typeinfo
};

static void path_deinit(struct path *path)
{
    free(path->stems.items);
    free(path->names.items);
}

static void judge_deinit(struct judge *judge)
{
    name_map_deinit(&judge->facts);
    name_map_deinit(&judge->functions);
    name_map_deinit(&judge->instances);
    map_deinit(&judge->private_declarations);
    map_deinit(&judge->stray_classes);
    arena_deinit(&judge->arena);
}

// Of a list that starts with its bracket.
static int count_parameters(const char *list)
{
    int count = !starts_with(list, "()") && !starts_with(list, "(void)"), depth = 0;
    for (const char *at = list; *at && (depth || at == list); at++) {
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) && at[-1] != '-');
        count += depth == 1 && *at == ',';
    }
    return count;
}

// A definition may spell the outer scopes otherwise than its declaration, so they are left out.
static const char *function_key(struct judge *judge, const char *name, int parameter_count)
{
    return arena_printf(&judge->arena, "%s::%s/%d",
                        name_split(name_scope(&judge->arena, name)).last, name_split(name).last,
                        parameter_count);
}

enum { ANY_COUNT = -1, VARIADIC = -2 };

static void note_function(struct judge *judge, const struct entity *function)
{
    const token_list *tokens = &judge->source->tokens;
    AUTO_VEC text_buffer list = {0};
    tokens_spell(
        tokens,
        (struct token_range){function->parameters, token_after(tokens, function->parameters)},
        &list);
    int count = strstr(list.items, "...") ? VARIADIC : count_parameters(strchr(list.items, '('));
    unsigned state = function->is_defined ? DEFINED : DECLARED;
    name_map_entry(&judge->functions, function_key(judge, function->name, count))->value |= state;
    name_map_entry(&judge->functions, function_key(judge, function->name, ANY_COUNT))->value |=
        state;
}

static void note_entity(struct judge *judge, const struct entity *entity)
{
    uint32_t *facts = &name_map_entry(&judge->facts, entity->name)->value;
    switch (entity->kind) {
    case ENTITY_NAMESPACE:
        *facts |= IS_NAMESPACE;
        break;
    case ENTITY_CLASS:
        *facts |= entity->is_defined ? IS_DEFINED_CLASS : 0;
        if (entity->is_defined && judge->source->tokens.items[entity->name_at].name == entity->word)
            --*map_slot(&judge->stray_classes, (uintptr_t)entity->word);
        break;
    case ENTITY_FUNCTION:
        *facts |= IS_FUNCTION;
        note_function(judge, entity);
        break;
    case ENTITY_TYPE:
    case ENTITY_ENUMERATOR:
    case ENTITY_VARIABLE:
    case ENTITY_EXTERN_CLASS:
    case ENTITY_EXTERN_FUNCTION:
        break;
    }
    if ((entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_VARIABLE) &&
        entity->is_private && !entity->is_virtual && !entity->is_defined)
        ++*map_slot(&judge->private_declarations, (uintptr_t)entity->word);
}

static void note_instances(struct judge *judge, const struct probe *probe)
{
    const struct probe_item *item = probe->items.items;
    FOR_EACH (entity, judge->source->outline.entities) {
        if (entity->kind != ENTITY_EXTERN_CLASS && entity->kind != ENTITY_EXTERN_FUNCTION)
            continue;
        while (item->question != ASK_INSTANCE)
            item++;
        const char *name = item->data.symbol;
        if (entity->kind == ENTITY_EXTERN_CLASS && item->answer) {
            const struct type_table *table = &judge->headers->table;
            name = type_at(table, without_aliases(table, probe_type(judge->headers, item)))->name;
        }
        // If the compiler could not say which instance is meant, any may be.
        if (name)
            name_map_entry(&judge->instances, name)->value = 1;
        else
            name_map_entry(&judge->facts, entity->name)->value |= IS_EXTERN_TEMPLATE;
        item++;
    }
}

static void judge_init(struct judge *judge, const struct probe *probe)
{
    const token_list *tokens = &judge->source->tokens;
    for (size_t at = 0, name; at < tokens->count; at++)
        if (tokens->items[at].is_public && find_class_body(tokens, at, &name) && name)
            ++*map_slot(&judge->stray_classes, (uintptr_t)tokens->items[name].name);
    FOR_EACH (entity, judge->source->outline.entities)
        note_entity(judge, entity);
    note_instances(judge, probe);
}

// "vtable for X", "guard variable for x" and "virtual thunk to f()" all follow what they name.
static const char *subject_of(struct arena *arena, const char *symbol, int options, bool *is_class)
{
    AUTO_FREE char *text = cplus_demangle_v3(symbol, DMGL_ANSI | DMGL_RET_DROP | options);
    const char *subject = text;
    if (text && strchr("TG", symbol[2])) {
        const char *after_for = strstr(text, " for "), *after_to = strstr(text, " to ");
        const char *derived = symbol[3] == 'C' ? strstr(text, "-in-") : NULL;
        subject = derived     ? derived + 4
                  : after_to  ? after_to + 4
                  : after_for ? after_for + 5
                              : text;
        *is_class = symbol[2] == 'T' && strchr("VTISC", symbol[3]);
    }
    return arena_string(arena, subject);
}

static bool split_path(struct arena *arena, const char *symbol, struct path *path)
{
    const char *name = subject_of(arena, symbol, DMGL_PARAMS, &path->is_class);
    if (!name)
        return false;
    struct qualified_name whole = name_split(name);
    path->parameters = strchr(whole.last + whole.stem_length, '(');
    for (; *name; name = name_scope(arena, name)) {
        struct qualified_name split = name_split(name);
        size_t length = split.stem_length;
        while (path->is_class && length && strchr("* ", split.last[length - 1]))
            length--;
        VEC_PUSH(path->stems, arena_substring(arena, split.last, length));
        VEC_PUSH(path->names, name);
    }
    return path->stems.count;
}

static bool is_operator(const char *stem)
{
    return starts_with(stem, "operator") && !identifier_length(stem + strlen("operator"));
}

static bool may_be_defined_class(struct judge *judge, const struct name *word, const char *name)
{
    if (map_get(&judge->stray_classes, (uintptr_t)word))
        return true;
    struct type_range types = part_find_types(judge->headers, canonical_name(&judge->arena, name));
    FOR_EACH (id, types)
        if (!(type_at(&judge->headers->table, *id)->flags & FLAG_INCOMPLETE))
            return !is_standard_name(name);
    return false;
}

// No program can name a private member, so it uses one only through code that mentions it.
static bool is_out_of_reach(const struct judge *judge, const struct name *word)
{
    return word && word->count && !word->in_public_macro &&
           word->count == map_get(&judge->private_declarations, (uintptr_t)word);
}

// `stems` gets the name without template arguments, as far as the headers know it.
static bool is_reachable(struct judge *judge, const struct path *path, const char **stems)
{
    bool in_class = false;
    for (size_t i = path->stems.count; i--;) {
        const char *stem = path->stems.items[i];
        const struct name *word = names_find(&judge->source->names, stem);
        *stems = *stems ? arena_printf(&judge->arena, "%s::%s", *stems, stem) : stem;
        uint32_t facts = name_map_get(&judge->facts, *stems);
        bool is_function =
            facts & IS_FUNCTION && strchr(name_split(path->names.items[i]).last, '(');
        if (is_operator(stem) || is_function || (!i && !path->is_class))
            return is_operator(stem) ||
                   (in_class ? !is_out_of_reach(judge, word) : word && word->in_public_text);
        in_class = !(facts & IS_NAMESPACE);
        if (in_class && !(facts & IS_DEFINED_CLASS) &&
            !may_be_defined_class(judge, word, path->names.items[i]))
            return false;
    }
    return true;
}

static bool has_arguments(const struct path *path, size_t index)
{
    struct qualified_name split = name_split(path->names.items[index]);
    return split.last[split.stem_length] == '<';
}

// An extern class takes its members and nested classes with it, but not its member templates.
static bool is_in_extern_class(struct judge *judge, const struct path *path)
{
    for (size_t i = 0; i < path->names.count && judge->instances.entries.count; i++) {
        if (name_map_get(&judge->instances, canonical_name(&judge->arena, path->names.items[i])))
            return true;
        if (has_arguments(path, i))
            break;
    }
    return false;
}

static bool lacks_definition(struct judge *judge, const struct path *path, const char *stems)
{
    if (!path->parameters || path->is_class)
        return false;
    const struct name_map *known = &judge->functions;
    int count = count_parameters(path->parameters);
    return name_map_get(known, function_key(judge, stems, ANY_COUNT)) == DECLARED ||
           (name_map_get(known, function_key(judge, stems, count)) == DECLARED &&
            !name_map_get(known, function_key(judge, stems, VARIADIC)));
}

static void judge_mangled(struct judge *judge, struct symbol *symbol)
{
    CLEANUP(path_deinit) struct path path = {0};
    if (!split_path(&judge->arena, symbol->name, &path)) {
        symbol->forced_public = true;
        return;
    }
    const char *stems = NULL;
    bool is_extern =
        name_map_get(&judge->instances, symbol->name) || is_in_extern_class(judge, &path);
    if (!is_reachable(judge, &path, &stems) && !is_extern)
        return;
    symbol->forced_public |= !part_find_symbol(judge->headers, symbol->name);
    if (is_extern || lacks_definition(judge, &path, stems) ||
        (name_map_get(&judge->facts, stems) |
         name_map_get(&judge->facts, name_scope(&judge->arena, stems))) &
            IS_EXTERN_TEMPLATE)
        symbol->is_copy = symbol->is_explicit = symbol->is_internal = false;
}

void mark_public_exports(const struct header_source *source, const struct probe *probe,
                         const struct part *headers, struct part *exports)
{
    CLEANUP(judge_deinit) struct judge judge = {.source = source, .headers = headers};
    if (source->is_cxx)
        judge_init(&judge, probe);
    FOR_EACH (symbol, exports->symbols) {
        const struct name *name = names_find(&source->names, symbol->name);
        if (source->is_cxx && symbol_language(symbol->name) == LANGUAGE_CXX)
            judge_mangled(&judge, symbol);
        else if (name && !part_find_symbol(headers, symbol->name))
            symbol->forced_public |=
                name->used_as_symbol || (source->is_cxx && name->in_public_text);
    }
}
