// Preprocessed C as tokens, and what is known about each identifier in it.
#pragma once

#include "util/map.h"
#include "util/text.h"

enum keyword {
    KEYWORD_NONE,
    KEYWORD_TYPE,
    KEYWORD_CONST,
    KEYWORD_QUALIFIER,
    KEYWORD_ATOMIC,
    KEYWORD_TYPEOF,
    KEYWORD_STRUCT,
    KEYWORD_UNION,
    KEYWORD_ENUM,
    KEYWORD_TYPEDEF,
    KEYWORD_LOCAL, // a storage class that makes no symbol
    KEYWORD_THREAD,
    KEYWORD_SPECIFIER,
    KEYWORD_EXTENSION,
    KEYWORD_ATTRIBUTE,
    KEYWORD_ASM,
    KEYWORD_ASSERT,
    KEYWORD_SIZEOF, // or another operator that does not evaluate its operand
};

enum meaning {
    MEANING_NONE,
    MEANING_TYPEDEF,
    MEANING_ENUMERATOR,
    MEANING_SYMBOL, // a function or object with external linkage
    MEANING_LOCAL,  // one without
};

struct token_range {
    size_t start, end;
};

// C keeps ordinary identifiers, tags and macros apart, so one name can be all three.
struct name {
    const char *text;
    enum keyword keyword;

    enum meaning meaning;
    bool is_public, thread_local;
    bool leads_bare_enum;       // the first enumerator of a public enum that nothing else reaches
    bool names_untagged_record; // a typedef declared together with a struct or union without a tag
    const char *label;          // from asm("label")
    const struct name *base;    // the tag or typedef that a typedef is declared with
    struct token_range value;   // the initialiser of a static const
    struct token_range inner_declaration; // an `extern` inside a public inline function

    enum keyword tag; // KEYWORD_NONE if it is not one
    bool tag_is_complete, tag_is_public;

    bool is_macro; // object-like, not empty, and still defined at the end
    bool macro_is_public;
};

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_CHARACTER, TOKEN_STRING, TOKEN_MARK };

struct token {
    char *text;
    struct name *name; // of a TOKEN_NAME
    uint32_t length;
    uint32_t partner; // of an opening bracket: the index of the closing one, or else of TOKEN_END
    enum token_kind kind : 8;
    bool is_public;
    bool follows_space;
};

typedef VEC(struct token) token_list;

struct name_table {
    struct arena arena;
    struct name_map index;
    VEC(struct name *) all; // in the order of appearance
    text_buffer spelling;
};

void names_init(struct name_table *names);
void names_deinit(struct name_table *names);
struct name *names_intern(struct name_table *names, const char *text, size_t length);
// NULL if the text never had that identifier.
const struct name *names_find(const struct name_table *names, const char *text);

size_t identifier_length(const char *text);

// Appends the tokens up to the next newline. They point into the line.
void tokens_add_line(token_list *tokens, struct name_table *names, char *line, bool is_public);
// Appends TOKEN_END and pairs the brackets.
void tokens_finish(token_list *tokens);
// Appends the tokens as one line.
void tokens_spell(const token_list *tokens, struct token_range range, text_buffer *out);

static inline bool is_mark(const struct token *token, const char *marks)
{
    return token->kind == TOKEN_MARK && strchr(marks, token->text[0]);
}

static inline enum keyword keyword_of(const struct token *token)
{
    return token->name ? token->name->keyword : KEYWORD_NONE;
}

static inline bool is_identifier(const struct token *token)
{
    return token->name && !token->name->keyword;
}

static inline bool is_tag_keyword(enum keyword keyword)
{
    return keyword == KEYWORD_STRUCT || keyword == KEYWORD_UNION || keyword == KEYWORD_ENUM;
}

// The index after this token, or after its partner if it opens a bracket. Never past TOKEN_END.
size_t token_after(const token_list *tokens, size_t at);
