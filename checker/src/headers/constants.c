#include "headers/constants.h"

#include "headers/code.h"
#include "model/spelling.h"

enum { MENTION_DEPTH_LIMIT = 8 };

void constant_search_deinit(struct constant_search *search)
{
    constant_names_deinit(&search->names);
    free(search->candidates.items);
    free(search->versions.items);
    map_deinit(&search->plain_macros);
}

static bool is_ignored(const struct constant_search *search, const char *name)
{
    return search->ignored && (matches_any(search->ignored, name) ||
                               matches_any(search->ignored, name_split(name).last));
}

// A raw string that spans lines would shift the lines by which errors are told apart.
static size_t ask_data(struct constant_search *search, const char *type, const char *value)
{
    return strchr(value, '\n') ? 0 : 1 + probe_add_data(search->probe, ASK_CONSTANT, type, value);
}

static size_t ask_expression(struct constant_search *search, const char *expression, bool is_string)
{
    struct arena *arena = &search->probe->arena;
    // As an array, a string keeps what follows a NUL.
    if (is_string && !strchr(expression, '('))
        return ask_data(search, arena_printf(arena, "const __typeof__(%s)", expression),
                        expression);
    return ask_data(search, search->source->is_cxx ? "const auto" : "const __auto_type",
                    arena_printf(arena, "(%s)", expression));
}

// Not `#define x_open x_open_v2`, which leaves old programs the old symbol, nor `#define X_FREE
// free`.
static bool names_handle(const char *macro, const struct name *symbol)
{
    size_t length = strlen(macro);
    return symbol->is_public && !has_lower_case(macro) &&
           (strncasecmp(symbol->text, macro, length) != 0 || !symbol->text[length]);
}

static void ask_macro(struct constant_search *search, const struct name *macro,
                      const token_list *tokens, struct token_range range)
{
    struct probe *probe = search->probe;
    struct shape shape = shape_of(tokens, range, search->source->is_cxx);
    // `#define RED RED` only tells #ifdef about an enumerator, which is recorded as such.
    if (!shape.is_code ||
        (range.end == range.start + 1 && tokens->items[range.start].name == macro))
        return;
    struct candidate candidate = {.name = macro->text, .macro = macro};
    const char *expression = tokens_text(&probe->arena, tokens, range);
    if (shape.may_be_integer)
        candidate.integer_item =
            1 + probe_add_value(probe, ASK_CONSTANT, macro,
                                arena_printf(&probe->arena, "(%s)", expression));
    const struct name *alias = NULL;
    for (size_t at = range.start; shape.is_name && at < range.end; at++)
        alias = tokens->items[at].name ? tokens->items[at].name : alias;
    bool names_symbol = alias && alias->meaning == MEANING_SYMBOL;
    if (names_symbol && names_handle(macro->text, alias)) {
        candidate.data_item =
            ask_expression(search, arena_printf(&probe->arena, "&%s", expression), false);
    } else if (shape.may_be_data && !names_symbol) {
        candidate.data_item = ask_expression(search, expression, shape.is_string);
        candidate.is_alias = alias;
    }
    VEC_PUSH(search->candidates, candidate);
}

bool ask_macro_values(struct constant_search *search, const name_list *macros, struct error *error)
{
    AUTO_VEC token_list tokens = {0};
    AUTO_FREE struct token_range *ranges = allocate(macros->count + 1, sizeof *ranges);
    if (!expand_macros(search->source, macros, &tokens, ranges, error))
        return false;
    for (size_t i = 0; i < macros->count; i++)
        ask_macro(search, macros->items[i], &tokens, ranges[i]);
    return true;
}

static struct candidate variable_named(struct constant_search *search, const char *name,
                                       struct token_range value)
{
    const struct token *tokens = search->source->tokens.items;
    return (struct candidate){
        name, .code = spell_code(&search->probe->arena, tokens + value.start, tokens + value.end)};
}

static void ask_static(struct constant_search *search, const struct name *name)
{
    struct probe *probe = search->probe;
    const token_list *tokens = &search->source->tokens;
    struct shape shape = shape_of(tokens, name->value, false);
    if (!shape.is_code)
        return;
    struct candidate candidate = variable_named(search, name->text, name->value);
    const char *type = arena_printf(&probe->arena, "__typeof__(%s)", name->text);
    const char *value = tokens_text(&probe->arena, tokens, name->value);
    if (shape.may_be_integer && name->value_is_plain)
        candidate.integer_item =
            1 + probe_add_value(probe, ASK_CONSTANT, name,
                                arena_printf(&probe->arena, "(%s)(%s)", type, value));
    if (shape.may_be_integer || shape.may_be_data ||
        is_mark(&tokens->items[name->value.start], "{"))
        candidate.data_item =
            ask_data(search, arena_printf(&probe->arena, "const %s", type), value);
    VEC_PUSH(search->candidates, candidate);
}

static bool has_constant_value(const struct entity *variable, struct shape shape)
{
    return variable->is_const && variable->value.end && shape.is_code;
}

void ask_cxx_variable(struct constant_search *search, const struct entity *variable,
                      const char *name)
{
    const token_list *tokens = &search->source->tokens;
    struct shape shape = shape_of(tokens, variable->value, true);
    if (!has_constant_value(variable, shape) || is_ignored(search, name))
        return;
    struct candidate candidate = variable_named(search, name, variable->value);
    // Before C++17, a class's array has no address until the library defines it.
    const char *expression = shape.is_string
                                 ? tokens_text(&search->probe->arena, tokens, variable->value)
                                 : arena_printf(&search->probe->arena, "::%s", name);
    if (!shape.is_string && is_mark(&tokens->items[variable->name_at + 1], "["))
        candidate.data_item =
            ask_data(search, arena_printf(&search->probe->arena, "__typeof__(%s)", expression),
                     tokens_text(&search->probe->arena, tokens, variable->value));
    else
        candidate.data_item = ask_expression(search, expression, shape.is_string);
    VEC_PUSH(search->candidates, candidate);
}

// Its initialiser has a value only if it needs no argument. Otherwise its tokens stand for it.
static void ask_variable_template(struct constant_search *search, const struct entity *variable)
{
    struct probe *probe = search->probe;
    const token_list *tokens = &search->source->tokens;
    struct shape shape = shape_of(tokens, variable->value, true);
    if (!has_constant_value(variable, shape))
        return;
    const struct token *after_name = &tokens->items[variable->name_at + 1],
                       *value = &tokens->items[variable->value.start];
    bool is_specialised = is_mark(after_name, "<");
    const char *arguments =
        is_specialised ? spell_code(&probe->arena, after_name, value - is_mark(value - 1, "="))
                       : "<>";
    struct candidate candidate = variable_named(
        search, arena_printf(&probe->arena, "%s%s", variable->name, arguments), variable->value);
    candidate.data_item = ask_expression(
        search, tokens_text(&probe->arena, tokens, variable->value), shape.is_string);
    VEC_PUSH(search->candidates, candidate);
}

// "2.4.3" in X_VERSION shows that "libx 2.4.3" in another macro changes with each release.
static void note_version(struct constant_search *search, const struct name *macro)
{
    const char *text =
        macro->definition ? macro->definition + strspn(macro->definition, " \"") : "";
    size_t length = strspn(text, "0123456789.");
    if (*text && text[-1] == '"' && length >= strlen("1.2.3") && memchr(text, '.', length))
        VEC_PUSH(search->versions, arena_substring(&search->probe->arena, text, length));
}

// As in `#define X_PEER_VERSION "x.peer.ver"`.
static bool is_key(const struct name *macro)
{
    const char *text = macro->definition;
    return text && starts_with(text, " \"") && strrchr(text, '"') > text + 2 &&
           strchr(text + 2, '"') == strrchr(text, '"') && !strpbrk(text, "0123456789");
}

bool ask_constants(struct constant_search *search, struct error *error)
{
    struct header_source *source = search->source;
    FOR_EACH (name, source->names.all)
        if ((*name)->is_macro && !(*name)->macro_is_restored)
            constant_names_add(&search->names, (*name)->text, (*name)->macro_is_public);
    AUTO_VEC name_list macros = {0};
    FOR_EACH (entry, source->names.all) {
        struct name *name = *entry;
        bool is_public =
            name->is_macro ? name->macro_is_public : name->is_public && name->value.end;
        if (!is_public || is_ignored(search, name->text))
            continue;
        name->is_version = is_version_name(&search->names, name->text) && !is_key(name);
        if (name->is_version)
            note_version(search, name);
        else if (name->is_macro)
            VEC_PUSH(macros, name);
        else
            ask_static(search, name);
    }
    FOR_EACH (entity, source->outline.entities) {
        if (entity->kind == ENTITY_VARIABLE && !entity->in_template)
            ask_cxx_variable(search, entity, entity->name);
        else if (entity->kind == ENTITY_VARIABLE && !entity->is_member)
            ask_variable_template(search, entity);
    }
    return ask_macro_values(search, &macros, error);
}

static bool find_answer(struct constant_search *search, const struct part *part,
                        const struct candidate *candidate, struct constant *value)
{
    struct probe *probe = search->probe;
    const struct probe_item *item =
        candidate->data_item ? &probe->items.items[candidate->data_item - 1] : NULL;
    // C++ shows only now that a name is a system function's.
    bool has_data = item && probe_data(probe, part, item, value) &&
                    !(candidate->is_alias && value->kind == CONSTANT_ADDRESS);
    if (has_data && (value->kind != CONSTANT_INTEGER || search->source->is_cxx))
        return true;
    if (candidate->integer_item &&
        probe_value(part, &probe->items.items[candidate->integer_item - 1], value))
        return true;
    // An integer that is no constant expression, or a static pointer's.
    if (has_data) {
        value->kind = CONSTANT_NUMBER;
        value->text = spell_integer(&probe->arena, value->value, value->negative);
    }
    return has_data;
}

void take_integers(struct constant_search *search, struct part *part)
{
    FOR_EACH (candidate, search->candidates) {
        struct constant value;
        if (find_answer(search, part, candidate, &value) && value.kind == CONSTANT_INTEGER)
            add_constant(part, (struct constant){candidate->name, value.value, value.negative,
                                                 .kind = CONSTANT_INTEGER});
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
static bool mentions_release(struct constant_search *search, const struct name *macro, bool in_text,
                             unsigned depth)
{
    if (!macro || !macro->definition || depth == MENTION_DEPTH_LIMIT ||
        map_get(&search->plain_macros, (uintptr_t)macro + in_text))
        return false;
    AUTO_VEC token_list tokens = {0};
    tokens_add_line(&tokens, &search->source->names, macro->definition, &(struct token){0});
    FOR_EACH (token, tokens) {
        const struct name *name = token->name;
        if (!name || !name->definition || name == macro)
            continue;
        if (name->is_version ||
            (in_text && name->is_macro &&
             (is_ignored(search, name->text) ||
              describes_release(&search->names, name->text, name->definition + 1))) ||
            mentions_release(search, name, in_text, depth + 1))
            return true;
    }
    *map_slot(&search->plain_macros, (uintptr_t)macro + in_text) = 1;
    return false;
}

// These are other words for X_API_VERSION, or for a part of it.
static bool is_api_level(struct constant_search *search, const char *name)
{
    static const char *const suffixes[] = {"_API_LEVEL",    "_CONFIGURED_API", "_VERSION_TEENY",
                                           "_VERSION_TINY", "_VERSION_BUGFIX", "_SOVERSION_MINOR"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (ends_with(name, suffixes[i]))
            return is_version_name(&search->names,
                                   arena_printf(&search->probe->arena, "%.*s_API_VERSION",
                                                (int)(strlen(name) - strlen(suffixes[i])), name));
    return false;
}

// As in `#define XVERSION_NOW XVERSION_THIRD`. Old programs keep the value of the old name, which
// is checked under that name.
static bool names_latest(const struct name *macro)
{
    if (!macro || !macro->definition ||
        !(ends_with(macro->text, "VERSION_NOW") || ends_with(macro->text, "VERSION_LATEST")))
        return false;
    const char *word = macro->definition + strspn(macro->definition, " (");
    size_t length = strchr("0123456789", *word) ? 0 : identifier_length(word);
    return length && !word[length + strspn(word + length, " )")];
}

static bool follows_version(struct constant_search *search, const struct candidate *candidate)
{
    return is_api_level(search, candidate->name) ||
           (may_name_version(&search->names, candidate->name) &&
            (mentions_release(search, candidate->macro, false, 0) ||
             is_version_part(&search->names, candidate->name) || names_latest(candidate->macro)));
}

static bool changes_with_release(struct constant_search *search, const struct candidate *candidate,
                                 const struct constant *value)
{
    if (value->kind != CONSTANT_STRING && value->kind != CONSTANT_MACRO)
        return false;
    if (describes_release(&search->names, candidate->name, value->text))
        return true;
    bool holds_version = false;
    FOR_EACH (version, search->versions)
        holds_version |= strstr(value->text, *version) != NULL;
    return value->kind == CONSTANT_STRING &&
           (holds_version || mentions_release(search, candidate->macro, true, 0)) &&
           !is_agreed_name(&search->names, candidate->name);
}

static void take_candidate(struct constant_search *search, const struct candidate *candidate,
                           struct part *part)
{
    struct constant value;
    if (!find_answer(search, part, candidate, &value)) {
        const char *code = candidate->macro ? spell_macro(&search->probe->arena,
                                                          &search->source->names, candidate->macro)
                                            : candidate->code;
        if (!code)
            return;
        value = (struct constant){.kind = CONSTANT_MACRO, .text = code};
    }
    if (value.kind == CONSTANT_INTEGER && follows_version(search, candidate))
        value = (struct constant){.kind = CONSTANT_RELEASE};
    value.name = candidate->name;
    value.restored =
        value.kind == CONSTANT_INTEGER && candidate->macro && candidate->macro->macro_is_restored;
    if (!changes_with_release(search, candidate, &value))
        add_constant(part, value);
}

// By index, since spelling a macro adds names.
static void take_macros(struct constant_search *search, struct part *part)
{
    struct name_table *names = &search->source->names;
    for (size_t i = 0; i < names->all.count; i++) {
        const struct name *name = names->all.items[i];
        if (name->redirection && name->is_public && name->label == name->redirection)
            add_constant(part, (struct constant){name->text, .kind = CONSTANT_LABEL,
                                                 .text = name->redirection});
        if (!name->macro_is_public || !name->definition)
            continue;
        // Any macro may use an export, though only a function-like one is recorded here.
        const char *code = spell_macro(&search->probe->arena, names, name);
        if (code && name->definition[0] == '(')
            add_constant(part, (struct constant){name->text, .kind = CONSTANT_MACRO, .text = code});
    }
}

static void take_unread_headers(const struct header_set *set, struct part *part)
{
    FOR_EACH (header, set->headers)
        if (header->state == HEADER_LEFT_OUT && !header->reached)
            add_constant(part, (struct constant){header->name, .kind = CONSTANT_UNREAD});
}

// What an unnamed namespace has comes again under the name that programs use.
static bool is_unwanted(struct constant_search *search, const struct constant *constant)
{
    return is_ignored(search, constant->name) || strstr(constant->name, "(anonymous namespace)") ||
           (search->source->is_cxx && constant->kind == CONSTANT_INTEGER &&
            !has_lower_case(constant->name) && !strchr(constant->name, ':') &&
            is_version_name(&search->names, constant->name));
}

// The debug information of C++ has given some already, and gcc's are not the same as clang's.
static void keep_last_of_each(struct constant_search *search, struct part *part)
{
    CLEANUP(name_map_deinit) struct name_map last = {0};
    for (uint32_t i = 0; i < part->constants.count; i++)
        name_map_entry(&last, part->constants.items[i].name)->value = i + 1;
    size_t kept = 0;
    for (uint32_t i = 0; i < part->constants.count; i++) {
        struct constant constant = part->constants.items[i];
        // It gives an instance of a variable template without its arguments.
        bool is_instance =
            search->source->is_cxx &&
            name_map_get(&last, arena_printf(&search->probe->arena, "%s<>", constant.name));
        if (name_map_get(&last, constant.name) == i + 1 && !is_instance &&
            !is_unwanted(search, &constant))
            part->constants.items[kept++] = constant;
    }
    part->constants.count = kept;
}

void take_constants(struct constant_search *search, struct part *part)
{
    take_macros(search, part);
    FOR_EACH (candidate, search->candidates)
        take_candidate(search, candidate, part);
    take_inline_functions(search->source, part);
    take_unread_headers(search->source->compiler.set, part);
    keep_last_of_each(search, part);
}
