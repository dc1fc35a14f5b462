#include "headers/expansions.h"

#define EXPANSION_MARK "abigate_expansion"

// They describe the moment, the place or the compiler. Once undefined they spoil any expression.
static const char *const circumstances[] = {
    "__LINE__",
    "__COUNTER__",
    "__INCLUDE_LEVEL__",
    "__FILE__",
    "__BASE_FILE__",
    "__FILE_NAME__",
    "__DATE__",
    "__TIME__",
    "__TIMESTAMP__",
    "__GNUC__",
    "__GNUC_MINOR__",
    "__GNUC_PATCHLEVEL__",
    "__clang_major__",
    "__clang_minor__",
    "__clang_patchlevel__",
    "__clang_version__",
    "__VERSION__",
    "__OPTIMIZE__",
    "__STDC_VERSION__",
    "__builtin_LINE",
    "__cplusplus",
    "__GNUG__",
    "__builtin_FILE",
    "__func__",
    "__FUNCTION__",
    "__PRETTY_FUNCTION__",
};

static bool is_circumstance(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(circumstances); i++)
        if (strcmp(name, circumstances[i]) == 0)
            return true;
    return false;
}

// `measured` says that the expression has a sizeof or the like, where any name may stand.
static bool fits_in_constant(const struct token *token, bool is_first, bool measured)
{
    if (!token->name)
        return token->kind != TOKEN_STRING || measured;
    const struct name *name = token->name;
    if (name->keyword == KEYWORD_SIZEOF || name->keyword == KEYWORD_EXTENSION)
        return true;
    if (name->keyword || name->meaning == MEANING_TYPEDEF)
        return !is_first;
    if (!is_first && (is_tag_keyword(keyword_of(token - 1)) || is_mark(token - 1, ".") ||
                      starts_with(token[-1].text - is_mark(token - 1, ">"), "->")))
        return true;
    if (name->meaning != MEANING_NONE)
        return name->meaning == MEANING_ENUMERATOR || measured;
    return measured || starts_with(name->text, "__builtin_") ||
           is_one_of(token, " true false bool nullptr ");
}

// One that is not would spill over into the probe's next line.
static bool is_one_expression(const token_list *tokens, struct token_range range, bool is_cxx)
{
    AUTO_VEC text_buffer closers = {0};
    size_t angles = 0;
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = &tokens->items[at];
        angles += is_cxx && is_mark(token, "<") && token[-1].name;
        if (is_mark(token, is_cxx ? ";#@\\`" : "{};#@\\`") ||
            (is_mark(token, ",") && !closers.count && !angles) ||
            (is_mark(token, ")]}") && (!closers.count || VEC_POP(closers) != token->text[0])))
            return false;
        if (is_mark(token, "([{"))
            VEC_PUSH(closers, is_mark(token, "(") ? ')' : is_mark(token, "[") ? ']' : '}');
    }
    return !closers.count;
}

static bool could_be_integer(const token_list *tokens, struct token_range range)
{
    bool measured = false;
    for (size_t at = range.start; at < range.end; at++) {
        enum keyword keyword = keyword_of(&tokens->items[at]);
        measured |= keyword == KEYWORD_SIZEOF || keyword == KEYWORD_TYPEOF;
    }
    for (size_t at = range.start; at < range.end; at++)
        if (!fits_in_constant(&tokens->items[at], at == range.start, measured))
            return false;
    return true;
}

static bool is_floating_literal(const struct token *token)
{
    bool is_hexadecimal = token->length > 1 && strchr("xX", token->text[1]);
    for (size_t i = 0; token->kind == TOKEN_NUMBER && i < token->length; i++)
        if (strchr(is_hexadecimal ? ".pP" : ".eE", token->text[i]))
            return true;
    return token->kind == TOKEN_NUMBER && token->text[-1] == '.';
}

static bool is_built_in(const struct token *token)
{
    const char *text = token->name->text;
    return starts_with(text, "__builtin_") || starts_with(text, "_Float") ||
           is_one_of(token, " __int128_t __uint128_t __float128 __float80 __null ");
}

// Whether C can give it a value that an integer probe would miss.
static bool could_be_data(const token_list *tokens, struct token_range range)
{
    bool is_special = false, takes_address = false;
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = &tokens->items[at];
        const struct name *name = token->name;
        takes_address |= is_mark(token, "&");
        is_special |= token->kind == TOKEN_STRING || is_floating_literal(token) ||
                      is_one_of(token, " float double __int128 _Complex __complex__ ");
        if (!name || name->keyword || name->meaning == MEANING_ENUMERATOR ||
            is_tag_keyword(keyword_of(token - 1)) || is_mark(token - 1, ".>"))
            continue;
        bool is_object = name->meaning == MEANING_SYMBOL || name->meaning == MEANING_LOCAL;
        if (is_object ? is_mark(token + 1, "(") ||
                            (!takes_address &&
                             (is_mark(token + 1, "[.") || is_mark_pair(token + 1, "->")))
                      : name->meaning == MEANING_NONE && !is_built_in(token))
            return false;
        is_special = true;
    }
    return is_special;
}

static bool could_be_cxx_value(const token_list *tokens, struct token_range range)
{
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = &tokens->items[at];
        if (is_identifier(token) && !token->name->count && !is_built_in(token) &&
            !is_one_of(token, " true false nullptr bool wchar_t static_cast reinterpret_cast "
                              "const_cast decltype "))
            return false;
    }
    return !is_mark(&tokens->items[range.start], "{") &&
           !is_one_of(&tokens->items[range.start], " do while if for switch return ") &&
           !is_mark(&tokens->items[range.end - 1], "*&:");
}

// A type, a specifier or an attribute. Declarations show what those do.
static bool is_declarative(const token_list *tokens, struct token_range range, bool is_cxx)
{
    const struct token *first = &tokens->items[range.start];
    enum keyword keyword = keyword_of(first);
    if (is_cxx && keyword == KEYWORD_TYPE && is_mark(first + 1, "({"))
        return false;
    return (keyword && keyword != KEYWORD_SIZEOF && keyword != KEYWORD_EXTENSION) ||
           (keyword == KEYWORD_EXTENSION && range.end == range.start + 1) ||
           (first->name && first->name->meaning == MEANING_TYPEDEF) || is_mark(first, "}=") ||
           (is_mark(first, "[") && is_mark(first + 1, "[")) ||
           (is_cxx && is_one_of(first, " class consteval constinit explicit final friend mutable "
                                       "namespace noexcept override private protected public "
                                       "template throw try typename using virtual "));
}

struct shape shape_of(const token_list *tokens, struct token_range range, bool is_cxx)
{
    struct shape shape = {.is_string = true, .is_name = true};
    if (range.start == range.end || is_declarative(tokens, range, is_cxx))
        return (struct shape){0};
    bool is_circumstantial = false;
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = &tokens->items[at];
        is_circumstantial |= token->name && is_circumstance(token->name->text);
        shape.is_string &= token->kind == TOKEN_STRING || is_mark(token, "()");
        shape.is_name &=
            (is_identifier(token) && !is_mark(token - 1, ")")) || is_mark(token, "():");
        shape.is_name &= !(is_mark(token, "(") && token[-1].name && at > range.start);
    }
    if (is_circumstantial)
        return (struct shape){0};
    shape.is_code = true;
    if (is_one_expression(tokens, range, is_cxx)) {
        shape.may_be_integer = !is_cxx && could_be_integer(tokens, range);
        shape.may_be_data =
            is_cxx ? could_be_cxx_value(tokens, range) : could_be_data(tokens, range);
    }
    return shape;
}

// Each macro is an argument of another, so that an unclosed call in it cannot swallow the rest.
// The status is ignored: a macro that cannot be expanded is an error, and no constant.
static bool run_expansions(struct header_source *source, const name_list *macros,
                           token_list *tokens, struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(circumstances); i++)
        text_printf(&text, "#undef %s\n", circumstances[i]);
    text_append(&text, "#define abigate_expand(macro) macro\n");
    FOR_EACH (macro, *macros)
        text_printf(&text, EXPANSION_MARK " abigate_expand(%s)\n", (*macro)->text);
    text_append(&text, EXPANSION_MARK "\n");
    const char *flags[] = {"-P", source->by_clang ? "-ferror-limit=0" : NULL, NULL};
    if (!compiler_preprocess(&source->compiler, text.items, flags, error))
        return false;

    char *line = strstr(source->compiler.output.out.items, EXPANSION_MARK);
    for (; line && *line; line += strspn(line, "\n")) {
        if (line[strspn(line, " ")] != '#')
            line = tokens_add_line(tokens, &source->names, line, &(struct token){0});
        line += strcspn(line, "\n");
    }
    return true;
}

bool expand_macros(struct header_source *source, const name_list *macros, token_list *tokens,
                   struct token_range *ranges, struct error *error)
{
    if (!macros->count)
        return true;
    if (!run_expansions(source, macros, tokens, error))
        return false;
    const struct name *mark = names_find(&source->names, EXPANSION_MARK);
    size_t done = 0, start = 1;
    for (size_t at = start; at < tokens->count && done < macros->count; at++) {
        if (tokens->items[at].name == mark) {
            ranges[done++] = (struct token_range){start, at};
            start = at + 1;
        }
    }
    return done == macros->count || compiler_failure(&source->compiler, error);
}
