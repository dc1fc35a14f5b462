#include "headers/outline.h"

enum { SCOPE_DEPTH_LIMIT = 256 };

struct scope {
    const char *name, *space;
    bool is_class, in_template, is_private;
    unsigned depth;
};

struct walker {
    struct outline *outline;
    const token_list *list;
    const struct token *tokens;
};

void outline_deinit(struct outline *outline)
{
    free(outline->entities.items);
    arena_deinit(&outline->arena);
}

static bool is_access_label(const struct token *token)
{
    return token->name && is_mark(token + 1, ":") && !is_mark_pair(token + 1, "::") &&
           is_one_of(token, " public protected private ");
}

// A label too, so that a misread member cannot make what follows it seem private.
static bool ends_declaration(const struct token *token)
{
    return token->kind == TOKEN_END || is_mark(token, ";}") || is_access_label(token);
}

// Past the `>` that closes the `<` there. If none does, it was a comparison.
static size_t after_angles(const token_list *tokens, size_t start)
{
    size_t depth = 0;
    for (size_t at = start; !ends_declaration(&tokens->items[at]); at = token_after(tokens, at)) {
        const struct token *token = &tokens->items[at];
        if (is_mark_pair(token, "->") || is_mark_pair(token, "<<") || is_mark_pair(token, "<=") ||
            is_mark_pair(token, ">="))
            at++;
        else if (is_mark(token, "<") && (at == start || token[-1].name))
            depth++;
        else if (is_mark(token, ">") && !--depth)
            return at + 1;
        else if (is_mark(token, "{") && token->partner > at + 1)
            break;
    }
    return start + 1;
}

// Past a name with its scopes and template arguments. `last` gets the index of its last word.
static size_t after_name(const token_list *tokens, size_t at, size_t *last, text_buffer *stems)
{
    at += is_mark_pair(&tokens->items[at], "::") ? 2 : 0;
    for (;; at += 2) {
        bool is_destructor = is_mark(&tokens->items[at], "~");
        const struct token *word = &tokens->items[at + is_destructor];
        if (!is_identifier(word))
            return at;
        *last = at + is_destructor;
        at = *last + 1;
        if (stems)
            text_printf(stems, "%s%s%s", stems->count ? "::" : "", is_destructor ? "~" : "",
                        word->name->text);
        if (is_one_of(word, " operator "))
            return at;
        if (is_mark(word + 1, "<"))
            at = after_angles(tokens, at);
        if (!is_mark_pair(&tokens->items[at], "::"))
            return at;
    }
}

size_t find_class_body(const token_list *tokens, size_t key, size_t *name)
{
    *name = 0;
    if (!is_one_of(&tokens->items[key], " class struct union ") ||
        (key && keyword_of(&tokens->items[key - 1]) == KEYWORD_ENUM))
        return 0;
    size_t at = after_name(tokens, after_attributes(tokens, key + 1), name, NULL);
    at += is_one_of(&tokens->items[at], " final __final ");
    if (is_mark(&tokens->items[at], ":"))
        while (!ends_declaration(&tokens->items[at]) && !is_mark(&tokens->items[at], "{"))
            at = is_mark(&tokens->items[at], "<") ? after_angles(tokens, at)
                                                  : token_after(tokens, at);
    return is_mark(&tokens->items[at], "{") ? at : 0;
}

static const char *qualify(struct walker *walker, const char *scope, const char *name)
{
    return arena_printf(&walker->outline->arena, "%s%s%s", scope, *scope ? "::" : "", name);
}

// Returns the index after the name.
static size_t name_entity(struct walker *walker, const char *scope, struct entity *entity)
{
    AUTO_VEC text_buffer stems = {0};
    size_t last = entity->name_at, end = after_name(walker->list, entity->name_at, &last, &stems);
    entity->word = walker->tokens[last].name;
    entity->is_member |= stems.count && strchr(stems.items, ':');
    if (is_one_of(&walker->tokens[last], " operator ")) {
        entity->word = NULL;
        for (size_t first = end; !ends_declaration(&walker->tokens[end]); end++) {
            const struct token *token = &walker->tokens[end];
            if (is_mark(token, "(") && end > first)
                break;
            bool opens_arguments =
                is_mark(token, "<") && is_mark(token - 1, "<") && token->follows_space;
            text_append(&stems, (token->name && token[-1].name) || opens_arguments ? " " : "");
            text_append_bytes(&stems, token->text, token->length);
        }
    }
    entity->name = qualify(walker, scope, stems.count ? stems.items : "");
    return end;
}

static void add(struct walker *walker, const struct entity *entity)
{
    if (walker->tokens[entity->name_at].is_public)
        VEC_PUSH(walker->outline->entities, *entity);
}

static void note_symbol(const struct entity *entity)
{
    if (entity->word && !entity->is_member) {
        entity->word->meaning = MEANING_SYMBOL;
        entity->word->is_public = true;
    }
}

static size_t skip_to(const struct walker *walker, size_t at, const char *marks)
{
    while (!ends_declaration(&walker->tokens[at]) && !is_mark(&walker->tokens[at], marks))
        at = token_after(walker->list, at);
    return at;
}

// Stops at the comma before another function, or at the end.
static size_t read_function(struct walker *walker, struct entity *function)
{
    const struct token *tokens = walker->tokens;
    bool initialises = false;
    size_t at = function->parameters;
    for (; !ends_declaration(&tokens[at]) && !function->body; at = token_after(walker->list, at)) {
        const struct token *token = &tokens[at];
        function->is_virtual |= is_one_of(token, " override final ");
        function->is_defined |=
            is_mark(token, "=") && (is_one_of(token + 1, " default delete ") ||
                                    (token[1].kind == TOKEN_NUMBER && is_mark(token + 2, ";")));
        if (is_mark_pair(token, "::"))
            at++;
        else if (is_mark(token, ",") && !initialises && token[1].name && is_mark(token + 2, "("))
            break;
        else if (is_mark(token, ":"))
            initialises = true;
        else if (is_mark(token, "{") &&
                 !(initialises && (token[-1].name || is_mark(token - 1, ">"))))
            function->body = at;
    }
    function->is_defined |= function->body != 0;
    note_symbol(function);
    add(walker, function);
    return at;
}

// Stops at the comma before another declarator, or at the end.
static size_t read_variable(struct walker *walker, struct entity variable, size_t at)
{
    const struct token *tokens = walker->tokens;
    variable.kind = ENTITY_VARIABLE;
    at = skip_to(walker, at, "={,");
    if (is_mark(&tokens[at], "={")) {
        variable.value.start = at + is_mark(&tokens[at], "=");
        // Not a comma between template arguments.
        do
            at = skip_to(walker, at + is_mark(&tokens[at], ","), ",");
        while (is_mark(&tokens[at], ",") &&
               !(tokens[at + 1].name && is_mark(&tokens[at + 2], "=")));
        variable.value.end = at;
    } else {
        note_symbol(&variable);
    }
    add(walker, &variable);
    return at;
}

static void add_type(struct walker *walker, const char *scope, struct entity type,
                     enum entity_kind kind, size_t name_at)
{
    type.kind = kind;
    type.name_at = name_at;
    name_entity(walker, scope, &type);
    if (type.word)
        add(walker, &type);
}

// Returns the index after its body, or after its name if it has none.
static size_t read_enum(struct walker *walker, const char *scope, struct entity type, size_t at)
{
    const struct token *tokens = walker->tokens;
    size_t last = 0, name = at + 1 + is_one_of(&tokens[at + 1], " class struct ");
    name = after_attributes(walker->list, name);
    at = after_name(walker->list, name, &last, NULL);
    at = is_mark(&tokens[at], ":") ? skip_to(walker, at, "{") : at;
    if (!is_mark(&tokens[at], "{"))
        return at;
    type.is_defined = true;
    type.body = at;
    add_type(walker, scope, type, last ? ENTITY_TYPE : ENTITY_ENUMERATOR, last ? name : at + 1);
    return token_after(walker->list, at);
}

// NOLINTBEGIN(misc-no-recursion): scopes are at most SCOPE_DEPTH_LIMIT deep
static void read_scope(struct walker *walker, size_t at, size_t end, struct scope scope);

static void read_block(struct walker *walker, size_t brace, struct scope scope)
{
    if (scope.depth++ < SCOPE_DEPTH_LIMIT)
        read_scope(walker, brace + 1, walker->tokens[brace].partner, scope);
}

// Returns the index after the class's name, or after its body if it has one.
static size_t read_class(struct walker *walker, struct scope scope, struct entity class, size_t key,
                         bool is_extern_template)
{
    size_t last;
    class.body = find_class_body(walker->list, key, &last);
    class.is_defined = class.body;
    class.kind = is_extern_template ? ENTITY_EXTERN_CLASS : ENTITY_CLASS;
    class.start = key;
    class.name_at = after_attributes(walker->list, key + 1);
    size_t end = name_entity(walker, scope.name, &class);
    if (last && (class.body || is_mark(&walker->tokens[end], ";")))
        add(walker, &class);
    if (last && class.body && walker->tokens[key].is_public)
        read_block(walker, class.body,
                   (struct scope){class.name, scope.space, true, class.in_template,
                                  is_one_of(&walker->tokens[key], " class "), scope.depth});
    return class.body ? token_after(walker->list, class.body) : end;
}

// The words of C++ that can stand before a declared name, and are not C's.
static const char specifier_words[] =
    " virtual friend explicit mutable consteval constinit typename decltype __decltype noexcept "
    "requires auto bool wchar_t char8_t char16_t char32_t ";

static size_t read_declaration(struct walker *walker, struct scope scope, size_t at)
{
    const struct token *tokens = walker->tokens;
    struct entity entity = {.kind = ENTITY_FUNCTION,
                            .space = scope.space,
                            .in_template = scope.in_template,
                            .is_member = scope.is_class,
                            .in_class_body = scope.is_class,
                            .is_private = scope.is_private};
    bool is_extern_template =
        is_one_of(&tokens[at], " extern ") && is_one_of(&tokens[at + 1], " template ");
    at += is_extern_template ? 2 : 0;
    for (; is_one_of(&tokens[at], " template ") && is_mark(&tokens[at + 1], "<");
         entity.in_template = true)
        at = is_mark(&tokens[at + 2], ">") ? at + 3 : after_angles(walker->list, at + 1);
    entity.start = at;

    bool is_static = false, is_alias = false, is_friend = false, has_type = false;
    while (at = after_attributes(walker->list, at), !ends_declaration(&tokens[at])) {
        const struct token *token = &tokens[at];
        if (is_one_of(token, " using ") && is_mark(token + 2, "=") && !scope.is_class)
            add_type(walker, scope.name, entity, ENTITY_TYPE, at + 1);
        if (is_one_of(token, " using static_assert _Static_assert concept namespace template "))
            return skip_to(walker, at, "");
        is_static |= is_one_of(token, " static ");
        is_alias |= is_one_of(token, " typedef ");
        is_friend |= is_one_of(token, " friend ");
        entity.is_virtual |= is_one_of(token, " virtual ");
        entity.is_const |= is_one_of(token, " const constexpr ");
        entity.is_inline |= is_one_of(token, " inline constexpr ");
        entity.is_extern |= is_one_of(token, " extern ");
        entity.is_local |= is_one_of(token, " static inline __inline __inline__ constexpr "
                                            "consteval thread_local __thread ");
        if (keyword_of(token) == KEYWORD_ENUM) {
            at = read_enum(walker, scope.name, entity, at);
            has_type = true;
        } else if (is_one_of(token, " class struct union ") && !is_friend) {
            at = read_class(walker, scope, entity, at, is_extern_template);
            has_type = true;
        } else if (is_mark(token, "{")) {
            return token_after(walker->list, at);
        } else if (is_mark(token, "=")) {
            return skip_to(walker, at, "");
        } else if (token->name ? token->name->keyword || is_one_of(token, specifier_words)
                               : !is_mark(token, "~") && !is_mark_pair(token, "::")) {
            at = token_after(walker->list, at);
            has_type = true;
        } else {
            struct entity named = entity;
            named.name_at = at;
            named.is_member &= !is_friend;
            named.in_class_body &= !is_friend;
            named.is_private &= !is_friend;
            named.is_local |= is_friend;
            size_t end = name_entity(walker, is_friend ? scope.space : scope.name, &named);
            at = after_attributes(walker->list, end > at ? end : at + 1);
            if (is_alias || is_one_of(token, " catch "))
                continue;
            if (is_mark(&tokens[at], "(") && !is_mark(&tokens[at + 1], "*&")) {
                named.kind = is_extern_template ? ENTITY_EXTERN_FUNCTION : ENTITY_FUNCTION;
                named.parameters = at;
                at = read_function(walker, &named);
                if (!is_mark(&tokens[at], ","))
                    return at;
            } else if (has_type && !is_friend && (is_static || !scope.is_class) &&
                       is_mark(&tokens[at], "={[;,"))
                at = read_variable(walker, named, at);
            has_type = true;
        }
    }
    return at;
}

// Returns the index after its body, or 0 if this is no namespace's definition.
static size_t read_namespace(struct walker *walker, struct scope scope, size_t at)
{
    at += is_one_of(&walker->tokens[at], " inline ");
    if (!is_one_of(&walker->tokens[at], " namespace "))
        return 0;
    size_t brace = skip_to(walker, at, "{");
    if (!is_mark(&walker->tokens[brace], "{"))
        return 0;
    while ((at = after_attributes(walker->list, at + 1)) < brace) {
        if (!is_identifier(&walker->tokens[at]))
            continue;
        scope.name = scope.space = qualify(walker, scope.name, walker->tokens[at].name->text);
        add(walker, &(struct entity){ENTITY_NAMESPACE, scope.name, .name_at = at});
    }
    read_block(walker, brace, scope);
    return token_after(walker->list, brace);
}

static void read_scope(struct walker *walker, size_t at, size_t end, struct scope scope)
{
    while (at < end) {
        const struct token *token = &walker->tokens[at];
        size_t next = read_namespace(walker, scope, at);
        if (is_access_label(token)) {
            scope.is_private = is_one_of(token, " private ");
            next = at + 2;
        } else if (is_one_of(token, " extern ") && token[1].kind == TOKEN_STRING) {
            next = at + 2;
            if (is_mark(token + 2, "{")) {
                read_block(walker, next, scope);
                next = token_after(walker->list, next);
            }
        } else if (!next && token->is_public) {
            next = read_declaration(walker, scope, at);
        }
        at = next > at ? next : token_after(walker->list, at);
    }
}
// NOLINTEND(misc-no-recursion)

void outline_read(struct outline *outline, const token_list *tokens)
{
    struct walker walker = {outline, tokens, tokens->items};
    read_scope(&walker, 0, tokens->count - 1, (struct scope){.name = "", .space = ""});
}
