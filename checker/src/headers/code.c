#include "headers/code.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "headers/written.h"

enum { TEXT_LIMIT = 120, TEXT_KEPT = 96 };

struct speller {
    text_buffer text;
    struct map locals; // their numbers, by name
};

static void speller_deinit(struct speller *speller)
{
    free(speller->text.items);
    map_deinit(&speller->locals);
}

// FNV-1a. Baselines hold it, so it must never change.
static uint64_t digest(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

void add_constant(struct part *part, struct constant constant)
{
    AUTO_VEC text_buffer text = {0};
    for (const char *at = constant.text; at && *at; at++) {
        if (*at < ' ' || *at > '~' || (*at == ' ' && at[1] == ' '))
            text_printf(&text, "\\%03o", (unsigned char)*at);
        else
            text_append_bytes(&text, at, 1);
    }
    if (text.count > TEXT_LIMIT) {
        text.count = TEXT_KEPT;
        text_printf(&text, "...%016" PRIx64, digest(constant.text));
    }
    constant.name = types_intern(&part->table, constant.name);
    constant.text = text.count ? types_intern(&part->table, text.items) : "";
    VEC_PUSH(part->constants, constant);
}

static bool is_selected(const struct token *first, const struct token *token)
{
    size_t before = (size_t)(token - first);
    return (before >= 1 && is_mark(token - 1, ".")) ||
           (before >= 2 && (is_mark_pair(token - 2, "->") || is_mark_pair(token - 2, "::")));
}

static bool follows_extern(const struct token *first, const struct token *token)
{
    while (token > first && !is_mark(--token, ";{}"))
        if (is_one_of(token, " extern "))
            return true;
    return false;
}

// Whether the name comes after a type, and before one of `marks`.
static bool is_declared(const struct token *first, const struct token *token, const char *marks)
{
    if (token == first || !is_identifier(token) || !is_mark(token + 1, marks) ||
        is_mark_pair(token + 1, "==") || is_mark_pair(token + 1, "::") ||
        is_selected(first, token) || is_one_of(token, " bool wchar_t noexcept override final "))
        return false;
    const struct token *type = token - 1;
    // In a body, `a * b;` is a product, but `a * b = c` can only be a declaration.
    bool may_be_pointer = strchr(marks, ')') || is_mark(token + 1, "=");
    while (type > first &&
           ((may_be_pointer && is_mark(type, "*&")) || keyword_of(type) == KEYWORD_CONST ||
            keyword_of(type) == KEYWORD_QUALIFIER))
        type--;
    if (is_mark(type, ">"))
        return may_be_pointer;
    return (keyword_of(type) == KEYWORD_TYPE || is_identifier(type)) &&
           !is_one_of(type, " return else case goto do new delete throw class typename namespace "
                            "using co_return co_yield co_await and or not xor ") &&
           !follows_extern(first, token);
}

static void add_local(struct speller *speller, const struct name *name)
{
    uint32_t *number = map_slot(&speller->locals, (uintptr_t)name);
    *number = *number ? *number : (uint32_t)speller->locals.count;
}

static void find_locals(struct speller *speller, const struct token *first, const struct token *end,
                        const char *marks)
{
    for (const struct token *token = first; token + 1 < end; token++)
        if (is_declared(first, token, marks))
            add_local(speller, token->name);
}

static uint32_t local_number(const struct speller *speller, const struct token *first,
                             const struct token *token)
{
    return token->name && !is_selected(first, token)
               ? map_get(&speller->locals, (uintptr_t)token->name)
               : 0;
}

// 0x10 and 16 are one number, up to where the base starts to decide the type.
static void spell_number(text_buffer *out, const struct token *token)
{
    char *suffix;
    errno = 0;
    unsigned long long value = strtoull(token->text, &suffix, 0);
    const char *end = token->text + token->length;
    if (errno || value > INT32_MAX || suffix + strspn(suffix, "uUlL") < end ||
        token->text[-1] == '.')
        suffix = token->text;
    else
        text_printf(out, "%llu", value);
    for (; suffix < end; suffix++)
        text_printf(out, "%c", tolower((unsigned char)*suffix));
}

static void spell(struct speller *speller, const struct token *first, const struct token *end)
{
    text_buffer *out = &speller->text;
    text_append(out, "");
    for (const struct token *token = first; token < end; token++) {
        if (is_mark(token, ",") && token + 1 < end && is_mark(token + 1, "}"))
            continue;
        if (token > first &&
            (is_mark(token - 1, ",;") ||
             (token->kind != TOKEN_MARK && token[-1].kind != TOKEN_MARK)) &&
            VEC_LAST(*out) != ' ' && !is_mark(token, "}"))
            text_append(out, " ");
        uint32_t local = local_number(speller, first, token);
        if (local)
            text_printf(out, "$%" PRIu32, local);
        else if (token->kind == TOKEN_NUMBER)
            spell_number(out, token);
        else if (token->name)
            text_append(out, token->name->text);
        else
            text_append_bytes(out, token->text, token->length);
    }
}

const char *spell_code(struct arena *arena, const struct token *first, const struct token *end)
{
    CLEANUP(speller_deinit) struct speller speller = {0};
    spell(&speller, first, end);
    return text_take(&speller.text, arena);
}

static void note_mentions(const struct speller *speller, const struct token *first,
                          const struct token *end)
{
    for (const struct token *token = first; token < end; token++) {
        if (!is_identifier(token) || local_number(speller, first, token))
            continue;
        token->name->in_public_text = token->name->in_public_macro = true;
        // A name alone is one of a list that gives all symbols a prefix, the private ones too.
        token->name->used_as_symbol |= end - first > 1 && !is_selected(first, token) &&
                                       !token->name->macro_was_public && !is_mark(token + 1, "#") &&
                                       !is_mark(token - (token > first), "#");
    }
}

const char *spell_macro(struct arena *arena, struct name_table *names, const struct name *macro)
{
    CLEANUP(speller_deinit) struct speller speller = {0};
    AUTO_VEC token_list tokens = {0};
    tokens_add_line(&tokens, names, macro->definition, &(struct token){0});
    tokens_finish(&tokens);
    const struct token *body = tokens.items, *end = &VEC_LAST(tokens);
    if (macro->definition[0] == '(') {
        body += token_after(&tokens, 0);
        for (const struct token *token = tokens.items; token < body; token++)
            if (token->name)
                add_local(&speller, token->name);
        spell(&speller, tokens.items, body);
        text_append(&speller.text, " ");
    }
    find_locals(&speller, body, end, "=");
    note_mentions(&speller, body, end);
    if (after_attributes(&tokens, (size_t)(body - tokens.items)) == tokens.count - 1 ||
        is_one_of(body, " _Pragma __pragma "))
        return NULL;
    // gcc and clang expand an unclosed call each in their own way.
    for (const struct token *token = body; token < end; token++)
        if (is_mark(token, "(") && token->partner == tokens.count - 1)
            return NULL;
    spell(&speller, body, end);
    return text_take(&speller.text, arena);
}

// Attributes and storage classes are where headers differ by compiler, and change no behaviour.
static void spell_head(struct speller *speller, const token_list *tokens, struct token_range head)
{
    AUTO_VEC token_list kept = {0};
    for (size_t at = head.start; (at = after_attributes(tokens, at)) < head.end; at++) {
        enum keyword keyword = keyword_of(&tokens->items[at]);
        if (is_one_of(&tokens->items[at], " noexcept throw ") &&
            is_mark(&tokens->items[at + 1], "("))
            at = token_after(tokens, at + 1) - 1;
        else if (keyword != KEYWORD_LOCAL && keyword != KEYWORD_SPECIFIER &&
                 keyword != KEYWORD_EXTENSION &&
                 !is_one_of(&tokens->items[at], " noexcept override final explicit virtual "))
            VEC_PUSH(kept, tokens->items[at]);
    }
    if (!kept.count)
        return;
    find_locals(speller, kept.items, kept.items + kept.count, ",)[=");
    spell(speller, kept.items, kept.items + kept.count);
}

static uint64_t digest_function(struct written_text *written, struct token_range head)
{
    CLEANUP(speller_deinit) struct speller speller = {0};
    AUTO_VEC token_list body = {0};
    spell_head(&speller, &written->source->tokens, head);
    written_block(written, head.end, &body);
    find_locals(&speller, body.items, body.items + body.count, "=;");
    spell(&speller, body.items, body.items + body.count);
    return digest(speller.text.items);
}

// "ns::Box::get(int) const": the types of its parameters tell it from its overloads.
static const char *overload_name(struct arena *arena, const token_list *tokens,
                                 const struct entity *function)
{
    AUTO_VEC token_list types = {0};
    const struct token *first = &tokens->items[function->parameters];
    size_t end = token_after(tokens, function->parameters);
    for (size_t at = function->parameters; (at = after_attributes(tokens, at)) < end; at++) {
        if (is_mark(&tokens->items[at], "="))
            while (at + 1 < end && !is_mark(&tokens->items[at], ","))
                at = token_after(tokens, at);
        if (at < end && !is_declared(first, &tokens->items[at], ",)[="))
            VEC_PUSH(types, tokens->items[at]);
    }
    return arena_printf(arena, "%s%s%s", function->name,
                        spell_code(arena, types.items, types.items + types.count),
                        keyword_of(&tokens->items[end]) == KEYWORD_CONST ? " const" : "");
}

static void note_symbols_in_body(const token_list *tokens, size_t brace)
{
    const struct token *first = &tokens->items[brace];
    for (const struct token *token = first; token < &tokens->items[first->partner]; token++)
        if (is_identifier(token) && !is_selected(first, token))
            token->name->used_as_symbol |=
                token->name->meaning == MEANING_SYMBOL ||
                (token->name->meaning == MEANING_NONE && is_mark(token + 1, "("));
}

void take_inline_functions(struct header_source *source, struct part *part)
{
    CLEANUP(written_deinit) struct written_text written = {.source = source};
    CLEANUP(arena_deinit) struct arena arena = {0};
    // Specialisations share a name, and so a digest.
    CLEANUP(name_map_deinit) struct name_map numbers = {0};
    AUTO_VEC VEC(uint64_t) digests = {0};
    FOR_EACH (function, source->outline.entities) {
        if (function->kind != ENTITY_FUNCTION || !function->body)
            continue;
        struct name_entry *entry =
            name_map_entry(&numbers, overload_name(&arena, &source->tokens, function));
        if (!entry->value) {
            VEC_PUSH(digests, 0);
            entry->value = (uint32_t)digests.count;
        }
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a number has its item
        digests.items[entry->value - 1] +=
            digest_function(&written, (struct token_range){function->start, function->body});
    }
    // By index, since reading the written text adds names.
    for (size_t i = 0; i < source->names.all.count; i++) {
        const struct name *name = source->names.all.items[i];
        if (!name->head.end)
            continue;
        name_map_entry(&numbers, arena_printf(&arena, "%s()", name->text));
        VEC_PUSH(digests, digest_function(&written, name->head));
        note_symbols_in_body(&source->tokens, name->head.end);
    }
    for (size_t i = 0; i < digests.count; i++)
        add_constant(
            part, (struct constant){.name = numbers.entries.items[i].name,
                                    .kind = CONSTANT_INLINE,
                                    .text = arena_printf(&arena, "%016" PRIx64, digests.items[i])});
}
