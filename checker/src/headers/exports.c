#include "headers/exports.h"

#include <libiberty/demangle.h>

#include "headers/class_code.h"
#include "headers/overloads.h"
#include "headers/words.h"

enum fact {
    IS_NAMESPACE = 1,
    IS_DEFINED_CLASS = 2,
    IS_FUNCTION = 4,
    IS_EXTERN_TEMPLATE = 8,
    IS_DECLARED_VARIABLE = 16,
    IS_DEFINED_VARIABLE = 32,
};

struct judge {
    struct arena arena;
    const struct header_source *source;
    const struct part *headers;
    struct name_map facts; // by qualified name without template arguments
    struct overloads overloads;
    struct class_code class_code;
    struct name_map instances;       // extern ones: the names of classes, the symbols of functions
    struct name_map unexported;      // by name: functions that the library has no known symbol for
    struct map private_declarations; // how many, by word
    struct map plain_declarations;   // likewise, of all functions that are not virtual
    struct map stray_words;          // by word: public uses that may be unseen declarations
    struct map stray_operators;      // likewise, by the character after `operator`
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
    overloads_deinit(&judge->overloads);
    class_code_deinit(&judge->class_code);
    map_deinit(&judge->plain_declarations);
    map_deinit(&judge->stray_words);
    map_deinit(&judge->stray_operators);
    name_map_deinit(&judge->instances);
    name_map_deinit(&judge->unexported);
    map_deinit(&judge->private_declarations);
    map_deinit(&judge->stray_classes);
    arena_deinit(&judge->arena);
}

static void note_parameter_names(struct judge *judge, const struct entity *function)
{
    const token_list *tokens = &judge->source->tokens;
    size_t end = tokens->items[function->parameters].partner;
    // As in `Result (CALL *hook)(int)`, where the brackets hold the declared name.
    if (is_mark(&tokens->items[token_after(tokens, function->parameters)], "(["))
        return;
    for (size_t at = function->parameters + 1; at < end; at = token_after(tokens, at)) {
        const struct token *token = &tokens->items[at];
        if (token->name && token->is_public && is_mark(token + 1, ",)=[") &&
            (token[-1].name || (at > function->parameters + 2 && is_mark(token - 1, "*&>"))))
            --*map_slot(&judge->stray_words, (uintptr_t)token->name);
    }
}

static void note_function(struct judge *judge, const struct entity *function)
{
    overloads_add(&judge->overloads, &judge->source->tokens, function);
    note_parameter_names(judge, function);
    name_map_entry(&judge->unexported, function->name)->value++;
    if (!function->is_virtual)
        ++*map_slot(&judge->plain_declarations, (uintptr_t)function->word);
    const char *stem = name_split(function->name).last;
    if (is_operator(stem))
        --*map_slot(&judge->stray_operators, (unsigned char)stem[strlen("operator")]);
}

static bool defines_variable(const struct entity *variable)
{
    return variable->in_class_body ? variable->is_inline
                                   : !variable->is_extern || variable->value.end;
}

static const char *plain_name(struct judge *judge, const char *name)
{
    const char *stem = name_split(name).last;
    return !is_operator(stem) ? name
                              : arena_printf(&judge->arena, "%.*s%s", (int)(stem - name), name,
                                             operator_stem(&judge->arena, stem));
}

static void note_entity(struct judge *judge, const struct entity *entity)
{
    uint32_t *facts = &name_map_entry(&judge->facts, plain_name(judge, entity->name))->value;
    if (entity->word && judge->source->tokens.items[entity->name_at].name == entity->word)
        --*map_slot(&judge->stray_words, (uintptr_t)entity->word);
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
    case ENTITY_VARIABLE:
        *facts |= defines_variable(entity) ? IS_DEFINED_VARIABLE : IS_DECLARED_VARIABLE;
        break;
    case ENTITY_TYPE:
    case ENTITY_ENUMERATOR:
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
            name_map_entry(&judge->facts, plain_name(judge, entity->name))->value |=
                IS_EXTERN_TEMPLATE;
        item++;
    }
}

static void note_exported_declarations(struct judge *judge, const struct part *exports)
{
    FOR_EACH (symbol, judge->headers->symbols) {
        const char *name = demangle_without_parameters(&judge->arena, symbol->name);
        if (name && name_map_get(&judge->unexported, name) &&
            part_find_symbol(exports, symbol->name))
            name_map_entry(&judge->unexported, name)->value--;
    }
}

static void judge_init(struct judge *judge, const struct probe *probe, const struct part *exports)
{
    const token_list *tokens = &judge->source->tokens;
    for (size_t at = 0, name; at < tokens->count; at++) {
        const struct token *token = &tokens->items[at];
        if (!token->is_public || !token->name)
            continue;
        ++*map_slot(&judge->stray_words, (uintptr_t)token->name);
        if (is_one_of(token, " operator ") && token[1].kind == TOKEN_MARK)
            ++*map_slot(&judge->stray_operators, (unsigned char)token[1].text[0]);
        if (find_class_body(tokens, at, &name) && name)
            ++*map_slot(&judge->stray_classes, (uintptr_t)tokens->items[name].name);
    }
    FOR_EACH (entity, judge->source->outline.entities)
        note_entity(judge, entity);
    class_code_init(&judge->class_code, judge->source);
    note_instances(judge, probe);
    note_exported_declarations(judge, exports);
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
        VEC_PUSH(path->stems, operator_stem(arena, arena_substring(arena, split.last, length)));
        VEC_PUSH(path->names, name);
    }
    return path->stems.count;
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
static bool is_out_of_reach(struct judge *judge, const struct name *word, struct signature member)
{
    if (!word || !word->count || word->in_public_macro)
        return false;
    return word->count == map_get(&judge->private_declarations, (uintptr_t)word) ||
           (word->count == map_get(&judge->plain_declarations, (uintptr_t)word) &&
            member.parameters && is_private_overload(&judge->overloads, member));
}

// The same for a name that the headers have elsewhere too, as a constructor's always is. A
// destructor's and an allocator's calls are not written out.
static bool is_unused_by_class(struct judge *judge, const struct path *path,
                               struct signature member)
{
    const char *stem = path->stems.items[0];
    const struct name_table *names = &judge->source->names;
    const struct name *word = is_operator(stem) ? NULL : names_find(names, stem);
    return member.parameters && (word || (is_operator(stem) && !strchr(stem, ' '))) &&
           !class_code_may_use(&judge->class_code, names_find(names, path->stems.items[1]), word) &&
           is_private_overload(&judge->overloads, member);
}

// The headers cannot declare a function without naming the classes that it takes.
static bool takes_unknown_class(struct judge *judge, const char *parameters)
{
    // What the demangler may write although the source does not.
    static const char own_words[] = " bool wchar_t char8_t char16_t char32_t decltype nullptr std "
                                    "noexcept true false half bfloat16_t ";
    for (const char *at = parameters; at && *at && !strchr("[{", *at); at++) {
        size_t length = identifier_length(at);
        if (!length)
            continue;
        const char *word = arena_substring(&judge->arena, at, length);
        if (!strchr("_0123456789", *word) && !names_find(&judge->source->names, word) &&
            !strstr(own_words, arena_printf(&judge->arena, " %s ", word)))
            return true;
        at += length - 1;
    }
    return false;
}

// Of a function or object of a namespace. A use that the outline does not explain may be one.
static bool may_be_declared(struct judge *judge, const char *stem, uint32_t facts)
{
    if (facts & (IS_FUNCTION | IS_DECLARED_VARIABLE | IS_DEFINED_VARIABLE))
        return true;
    const struct name *word =
        names_find(&judge->source->names, is_operator(stem) ? "operator" : stem);
    if (word && word->in_public_macro)
        return true;
    if (!is_operator(stem))
        return word && map_get(&judge->stray_words, (uintptr_t)word);
    // `operator new` needs no declaration.
    unsigned char sign = (unsigned char)stem[strlen("operator")];
    return sign == ' ' || map_get(&judge->stray_operators, sign);
}

// Whether the compiler has named the symbol of each overload, so that no other is declared.
static bool knows_all_overloads(struct judge *judge, const struct name *word, const char *stems)
{
    return word && !word->in_public_macro && !map_get(&judge->stray_words, (uintptr_t)word) &&
           name_map_get(&judge->facts, stems) == IS_FUNCTION &&
           !name_map_get(&judge->unexported, stems);
}

static bool has_arguments(const struct path *path, size_t index)
{
    struct qualified_name split = name_split(path->names.items[index]);
    return split.last[split.stem_length] == '<';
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
        if (is_operator(stem) || is_function || (!i && !path->is_class)) {
            struct signature export = {*stems, i ? NULL : path->parameters};
            if (in_class)
                return (is_operator(stem) || !is_out_of_reach(judge, word, export)) &&
                       !is_unused_by_class(judge, path, export);
            // An instance's parameters may come from any header.
            const char *last = name_split(path->names.items[i]).last;
            bool is_plain = starts_with(last, stem) && last[strlen(stem)] == '(';
            return may_be_declared(judge, stem, facts) &&
                   !(is_plain && (takes_unknown_class(judge, export.parameters) ||
                                  knows_all_overloads(judge, word, *stems)));
        }
        in_class = !(facts & IS_NAMESPACE);
        if (in_class && !(facts & IS_DEFINED_CLASS) &&
            !may_be_defined_class(judge, word, path->names.items[i]))
            return false;
    }
    return true;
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

static bool lacks_definition(struct judge *judge, const struct symbol *symbol,
                             const struct path *path, const char *stems)
{
    // Only a definition uses a guard.
    if (path->is_class || starts_with(symbol->name, "_ZGV"))
        return false;
    if (path->parameters)
        return is_only_declared(&judge->overloads, (struct signature){stems, path->parameters},
                                symbol->is_explicit);
    // A definition with its initialiser in brackets looks like a function.
    return (name_map_get(&judge->facts, stems) &
            (IS_DECLARED_VARIABLE | IS_DEFINED_VARIABLE | IS_FUNCTION)) == IS_DECLARED_VARIABLE;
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
    if (is_extern || lacks_definition(judge, symbol, &path, stems) ||
        (name_map_get(&judge->facts, stems) |
         name_map_get(&judge->facts, name_scope(&judge->arena, stems))) &
            IS_EXTERN_TEMPLATE)
        symbol->is_copy = symbol->is_explicit = symbol->is_internal = false;
}

// A header that does not compile may declare whatever it names.
static void mark_exports_of_unread_headers(const struct header_set *set, struct part *exports)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(name_map_deinit) struct name_map words = {0};
    FOR_EACH (header, set->headers)
        if (header->state == HEADER_LEFT_OUT && !header->reached)
            collect_words(header->path, &arena, &words);
    mark_named_exports(&words, true, exports);
}

void mark_public_exports(const struct header_source *source, const struct probe *probe,
                         const struct part *headers, struct part *exports)
{
    CLEANUP(judge_deinit) struct judge judge = {.source = source, .headers = headers};
    if (source->is_cxx)
        judge_init(&judge, probe, exports);
    FOR_EACH (symbol, exports->symbols) {
        const struct name *name = names_find(&source->names, symbol->name);
        if (source->is_cxx && symbol_language(symbol->name) == LANGUAGE_CXX)
            judge_mangled(&judge, symbol);
        else if (name && !part_find_symbol(headers, symbol->name))
            symbol->forced_public |=
                name->used_as_symbol || (source->is_cxx && name->in_public_text);
    }
    mark_exports_of_unread_headers(source->compiler.set, exports);
}
