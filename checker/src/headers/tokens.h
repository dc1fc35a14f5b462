// C or C++ as tokens, and what is known about each identifier in it.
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
    const char *label;          // from asm("label"), or else the redirection
    const char *redirection;    // from `#pragma redefine_extname`
    const struct name *base;    // the tag or typedef that a typedef is declared with
    struct token_range value;   // the initialiser of a static const
    bool value_is_plain;        // it is declared as neither pointer nor array
    struct token_range inner_declaration; // an `extern` inside a public inline function
    size_t parameters;                    // the bracket that follows a declared function, or 0
    struct token_range head;              // of a public inline function; its body follows

    size_t count;         // how often the preprocessed text has it
    bool in_public_text;  // there, or in a public macro
    bool in_public_macro; // in the definition of one
    bool used_as_symbol;  // by a public macro or inline function

    enum keyword tag; // KEYWORD_NONE if it is not one
    bool tag_is_complete, tag_is_public;

    char *definition; // all that follows a macro's name, if it is still defined at the end
    bool is_macro;    // object-like, not empty, and still defined at the end
    bool macro_is_public, macro_was_public;
    bool is_version;
    bool macro_is_restored; // by `#pragma pop_macro`
};

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_CHARACTER, TOKEN_STRING, TOKEN_MARK };

struct token {
    char *text;
    struct name *name; // of a TOKEN_NAME
    uint32_t length;
    uint32_t partner; // of an opening bracket: the index of the closing one, or else of TOKEN_END
    uint32_t file;    // one more than an index in the source's `public_files`; 0 if it is in none
    uint32_t line;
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

// Appends the tokens up to the newline that ends the line, and returns that. They point into the
// line, and start as copies of `place`, whose `line` follows comments and splices.
char *tokens_add_line(token_list *tokens, struct name_table *names, char *line,
                      struct token *place);
// Appends TOKEN_END and pairs the brackets.
void tokens_finish(token_list *tokens);
// Appends the tokens as one line.
void tokens_spell(const token_list *tokens, struct token_range range, text_buffer *out);
const char *tokens_text(struct arena *arena, const token_list *tokens, struct token_range range);

static inline bool is_mark(const struct token *token, const char *marks)
{
    return token->kind == TOKEN_MARK && strchr(marks, token->text[0]);
}

// Whether it is one of the words, which are set between spaces: " if else ".
bool is_one_of(const struct token *token, const char *words);

// Marks are single characters, so "::" or "->" is two tokens.
static inline bool is_mark_pair(const struct token *token, const char *pair)
{
    return token->kind == TOKEN_MARK && starts_with(token->text, pair);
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
// Likewise after the attributes that start there, if any do.
size_t after_attributes(const token_list *tokens, size_t at);
