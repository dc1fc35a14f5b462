#include "headers/declarations.h"

struct scanner {
    token_list *tokens;
    struct name_table *names;
    size_t at;
    struct token_range inner; // the declaration being read, if it is inside a function
};

struct specifiers {
    bool has_type, is_typedef, is_local, is_const, thread_local, untagged_record;
    bool overloaded; // clang mangles such a function's name
    const struct name *base;
    size_t start;
};

// What follows `struct`, `union` or `enum`.
struct tag_head {
    struct token *tag; // NULL if it has none
    size_t body;       // the index of its brace, or 0
    size_t end;
};

static struct token *token_at(const struct scanner *scanner, size_t at)
{
    return &scanner->tokens->items[at];
}

static struct token *current(const struct scanner *scanner)
{
    return token_at(scanner, scanner->at);
}

static void advance(struct scanner *scanner)
{
    scanner->at = token_after(scanner->tokens, scanner->at);
}

static void advance_to(struct scanner *scanner, const char *marks)
{
    while (current(scanner)->kind != TOKEN_END && !is_mark(current(scanner), marks))
        advance(scanner);
}

static bool is_attribute_named(const struct token *token, const char *word)
{
    const char *text = token->name ? token->name->text + strspn(token->name->text, "_") : "";
    return starts_with(text, word) && !text[strlen(word) + strspn(text + strlen(word), "_")];
}

static void read_attributes(struct scanner *scanner, struct specifiers *specifiers)
{
    for (size_t end = after_attributes(scanner->tokens, scanner->at); scanner->at < end;
         scanner->at++) {
        struct token *token = current(scanner);
        specifiers->overloaded |= is_attribute_named(token, "overloadable");
        // Old programs may use what is now unavailable, so the probe must be able to name it.
        if (is_attribute_named(token, "unavailable") && is_mark(token - 1, "(,:") &&
            (is_mark(token + 1, "(") || is_mark(token - 2, "(:"))) {
            memset(token->text, ' ', token->length);
            memcpy(token->text, "deprecated", sizeof "deprecated" - 1);
        }
    }
}

static struct tag_head read_tag_head(const struct scanner *scanner, size_t keyword)
{
    struct tag_head head = {.end = after_attributes(scanner->tokens, keyword + 1)};
    if (is_identifier(token_at(scanner, head.end)))
        head.tag = token_at(scanner, head.end++);
    size_t at = head.end;
    if (is_mark(token_at(scanner, at), ":")) // an enum's underlying type
        for (at++;
             token_at(scanner, at)->name && !is_tag_keyword(keyword_of(token_at(scanner, at)));)
            at++;
    if (is_mark(token_at(scanner, at), "{")) {
        head.body = at;
        head.end = token_after(scanner->tokens, at);
    }
    return head;
}

static void note_enumerators(const struct scanner *scanner, size_t body)
{
    size_t end = token_at(scanner, body)->partner;
    bool starts_item = true;
    for (size_t at = body + 1; at < end; at = token_after(scanner->tokens, at)) {
        struct token *token = token_at(scanner, at);
        if (starts_item && token->name) {
            token->name->meaning = MEANING_ENUMERATOR;
            token->name->is_public = token->is_public;
        }
        starts_item = is_mark(token, ",");
    }
}

// In C a tag that is declared inside a struct belongs to the file, so depth does not matter.
static void note_tags(const struct scanner *scanner, struct token_range range,
                      const struct specifiers *specifiers)
{
    size_t record_end = 0;
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = token_at(scanner, at);
        enum keyword keyword = keyword_of(token);
        if (!is_tag_keyword(keyword))
            continue;
        struct tag_head head = read_tag_head(scanner, at);
        struct name *tag = head.tag ? head.tag->name : NULL;
        if (tag && !tag->tag_is_complete) {
            tag->tag = keyword;
            tag->tag_is_public = token->is_public || (tag->tag_is_public && !head.body);
            tag->tag_is_complete = head.body;
        }
        if (head.body && keyword == KEYWORD_ENUM) {
            note_enumerators(scanner, head.body);
            struct name *first = token_at(scanner, head.body + 1)->name;
            bool alone =
                is_mark(token_at(scanner, after_attributes(scanner->tokens, head.end)), ";");
            bool has_owner = !alone && (specifiers->is_typedef || at < record_end);
            if (first && !tag && !has_owner)
                first->leads_bare_enum = token->is_public;
        } else if (head.body && head.end > record_end) {
            record_end = head.end;
        }
    }
}

// An identifier among the specifiers is either a type or the first declared name.
static bool names_a_type(const struct scanner *scanner, const struct specifiers *specifiers)
{
    const struct token *token = current(scanner);
    if (!specifiers->has_type && token->name->meaning == MEANING_TYPEDEF)
        return true;
    if (token->name->meaning != MEANING_NONE)
        return false;
    // A type that the compiler has built in.
    const struct token *next =
        token_at(scanner, after_attributes(scanner->tokens, scanner->at + 1));
    return (next->name && keyword_of(next) != KEYWORD_ASM) || is_mark(next, "*") ||
           (is_mark(next, "(") && is_mark(next + 1, "*")) ||
           (!specifiers->has_type && token->text[0] == '_');
}

static struct specifiers read_specifiers(struct scanner *scanner)
{
    struct specifiers found = {.start = scanner->at};
    for (;;) {
        read_attributes(scanner, &found);
        const struct token *token = current(scanner);
        enum keyword keyword = keyword_of(token);
        if (!token->name || (!keyword && !names_a_type(scanner, &found)))
            return found;
        if (is_tag_keyword(keyword)) {
            struct tag_head head = read_tag_head(scanner, scanner->at);
            found.has_type = true;
            found.base = head.tag ? head.tag->name : NULL;
            found.untagged_record = !head.tag && keyword != KEYWORD_ENUM;
            scanner->at = head.end;
            continue;
        }
        advance(scanner);
        if ((keyword == KEYWORD_TYPEOF || keyword == KEYWORD_ATOMIC) && is_mark(token + 1, "(")) {
            found.has_type = true;
            advance(scanner);
        }
        if (!keyword)
            found.base = token->name;
        found.has_type |= !keyword || keyword == KEYWORD_TYPE;
        found.is_typedef |= keyword == KEYWORD_TYPEDEF;
        found.is_local |= keyword == KEYWORD_LOCAL;
        found.is_const |= keyword == KEYWORD_CONST || same_text(token->name->text, "constexpr");
        found.thread_local |= keyword == KEYWORD_THREAD;
    }
}

static const char *read_label(struct scanner *scanner)
{
    AUTO_VEC text_buffer label = {0};
    advance(scanner);
    if (!is_mark(current(scanner), "("))
        return NULL;
    for (const struct token *piece = current(scanner) + 1; piece->kind == TOKEN_STRING; piece++)
        if (piece->length > 2)
            text_append_bytes(&label, piece->text + 1, piece->length - 2);
    advance(scanner);
    return label.count ? text_take(&label, &scanner->names->arena) : NULL;
}

static void declare(const struct token *token, const struct specifiers *specifiers, bool is_plain)
{
    struct name *name = token->name;
    name->is_public |= token->is_public;
    name->thread_local |= specifiers->thread_local;
    if (specifiers->is_typedef) {
        name->meaning = MEANING_TYPEDEF;
        if (is_plain && specifiers->base != name)
            name->base = specifiers->base;
        name->names_untagged_record |= is_plain && specifiers->untagged_record;
    } else if (specifiers->is_local || specifiers->overloaded) {
        name->meaning = MEANING_LOCAL;
    } else if (name->meaning == MEANING_NONE) {
        name->meaning = MEANING_SYMBOL;
    }
}

// Stops at a comma, a semicolon or the body of a function.
static void read_declarator(struct scanner *scanner, struct specifiers specifiers)
{
    size_t start = scanner->at;
    bool is_const = specifiers.is_const;
    for (;; scanner->at++) {
        read_attributes(scanner, &specifiers);
        is_const |= keyword_of(current(scanner)) == KEYWORD_CONST;
        if (!is_mark(current(scanner), "*(^") && !keyword_of(current(scanner)))
            break;
    }
    const struct token *token = current(scanner);
    if (!token->name) {
        advance_to(scanner, ",;{");
        return;
    }
    bool is_plain = scanner->at++ == start && !is_mark(current(scanner), "([");
    if (is_mark(current(scanner), "("))
        token->name->parameters = scanner->at;

    for (;;) {
        read_attributes(scanner, &specifiers);
        if (keyword_of(current(scanner)) == KEYWORD_ASM)
            token->name->label = read_label(scanner);
        else if (is_mark(current(scanner), "()["))
            advance(scanner);
        else
            break;
    }
    if (scanner->inner.end) {
        if (token->is_public)
            token->name->inner_declaration = scanner->inner;
        token->name->thread_local |= specifiers.thread_local;
        return;
    }
    declare(token, &specifiers, is_plain);

    if (is_mark(current(scanner), "=")) {
        size_t value = scanner->at + 1;
        advance_to(scanner, ",;");
        if (specifiers.is_local && is_const)
            token->name->value = (struct token_range){value, scanner->at};
        token->name->value_is_plain = is_plain;
    } else if (current(scanner)->name && is_mark(current(scanner) - 1, ")")) {
        advance_to(scanner, "{"); // the parameters of an old-style definition
    }
    if (is_mark(current(scanner), "{") && token->is_public)
        token->name->head = (struct token_range){specifiers.start, scanner->at};
}

static void read_declaration(struct scanner *scanner)
{
    while (keyword_of(current(scanner)) == KEYWORD_EXTENSION)
        advance(scanner);
    enum keyword first = keyword_of(current(scanner));
    if (first == KEYWORD_ASSERT || first == KEYWORD_ASM) {
        advance_to(scanner, ";");
        return;
    }
    size_t start = scanner->at;
    struct specifiers specifiers = read_specifiers(scanner);
    read_declarator(scanner, specifiers);
    while (is_mark(current(scanner), ",")) {
        advance(scanner);
        read_declarator(scanner, specifiers);
    }
    if (!scanner->inner.end)
        note_tags(scanner, (struct token_range){start, scanner->at}, &specifiers);
}

// An inline function may declare for itself the symbols that it makes programs use.
static void read_function_body(struct scanner body)
{
    for (size_t end = current(&body)->partner; body.at < end; body.at++) {
        if (!current(&body)->name || !same_text(current(&body)->name->text, "extern"))
            continue;
        struct scanner declaration = body;
        advance_to(&body, ";");
        declaration.inner = (struct token_range){declaration.at, body.at};
        read_declaration(&declaration);
    }
}

void scan_declarations(token_list *tokens, struct name_table *names)
{
    struct scanner scanner = {.tokens = tokens, .names = names};
    // Each declaration leaves its semicolon or its body to be stepped over.
    for (; current(&scanner)->kind != TOKEN_END; advance(&scanner)) {
        read_declaration(&scanner);
        if (is_mark(current(&scanner), "{"))
            read_function_body(scanner);
    }
}
