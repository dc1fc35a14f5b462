#include "headers/constants.h"

#define EXPANSION_MARK "abigate_expansion"

// They describe the moment, the place or the compiler. Once undefined they spoil any expression.
static const char *const circumstances[] = {
    "__LINE__",          "__COUNTER__",     "__INCLUDE_LEVEL__",
    "__FILE__",          "__BASE_FILE__",   "__FILE_NAME__",
    "__DATE__",          "__TIME__",        "__TIMESTAMP__",
    "__GNUC__",          "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
    "__clang_major__",   "__clang_minor__", "__clang_patchlevel__",
    "__clang_version__", "__VERSION__",     "__OPTIMIZE__",
    "__STDC_VERSION__",  "__builtin_LINE",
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
        return !is_mark(token, "{};#@\\`") && (token->kind != TOKEN_STRING || measured);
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
    static const char built_in[] = " true false bool nullptr ";
    const char *found = strstr(built_in, name->text);
    return !is_circumstance(name->text) &&
           (measured || starts_with(name->text, "__builtin_") ||
            (found && found[-1] == ' ' && found[strlen(name->text)] == ' '));
}

// The compiler has the last word. This spares it a second run for strings, types and addresses,
// and keeps from it what would spill over into the next line.
static bool could_be_constant(const token_list *tokens, struct token_range range)
{
    bool measured = false;
    for (size_t at = range.start; at < range.end; at++) {
        enum keyword keyword = keyword_of(&tokens->items[at]);
        measured |= keyword == KEYWORD_SIZEOF || keyword == KEYWORD_TYPEOF;
    }
    AUTO_VEC text_buffer closers = {0};
    for (size_t at = range.start; at < range.end; at++) {
        const struct token *token = &tokens->items[at];
        if (!fits_in_constant(token, at == range.start, measured))
            return false;
        if (is_mark(token, ")],") &&
            (!closers.count || (token->text[0] != ',' && VEC_POP(closers) != token->text[0])))
            return false;
        if (is_mark(token, "(["))
            VEC_PUSH(closers, is_mark(token, "(") ? ')' : ']');
    }
    return range.end > range.start && !closers.count;
}

static void ask_if_plausible(struct probe *probe, const struct name *name, const token_list *tokens,
                             struct token_range range)
{
    // `#define RED RED` only tells #ifdef about an enumerator, which is recorded as such.
    if (!could_be_constant(tokens, range) ||
        (range.end == range.start + 1 && tokens->items[range.start].name == name))
        return;
    AUTO_VEC text_buffer expression = {0};
    if (name->is_macro)
        text_append(&expression, "(");
    else
        text_printf(&expression, "(__typeof__(%s))(", name->text);
    tokens_spell(tokens, range, &expression);
    text_append(&expression, ")");
    probe_add_value(probe, ASK_CONSTANT, name, expression.items);
}

// Each macro is an argument of another, so that an unclosed call in it cannot swallow the rest.
// The status is ignored: a macro that cannot be expanded is an error, and no constant.
static bool expand(struct header_source *source, const name_list *macros, token_list *tokens,
                   struct error *error)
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
            tokens_add_line(tokens, &source->names, line, false);
        line += strcspn(line, "\n");
    }
    return true;
}

bool ask_macro_values(struct probe *probe, struct header_source *source, const name_list *macros,
                      struct error *error)
{
    if (!macros->count)
        return true;
    AUTO_VEC token_list tokens = {0};
    if (!expand(source, macros, &tokens, error))
        return false;
    const struct name *mark = names_find(&source->names, EXPANSION_MARK);
    size_t done = 0, start = 1;
    for (size_t at = start; at < tokens.count && done < macros->count; at++) {
        if (tokens.items[at].name == mark) {
            ask_if_plausible(probe, macros->items[done++], &tokens,
                             (struct token_range){start, at});
            start = at + 1;
        }
    }
    return done == macros->count || compiler_failure(&source->compiler, error);
}

void ask_static_value(struct probe *probe, const struct header_source *source,
                      const struct name *name)
{
    ask_if_plausible(probe, name, &source->tokens, name->value);
}

void take_constants(const struct probe *probe, struct part *part)
{
    FOR_EACH (item, probe->items) {
        struct constant constant;
        if (item->question == ASK_CONSTANT && probe_value(part, item, &constant)) {
            constant.name = types_intern(&part->table, item->name->text);
            VEC_PUSH(part->constants, constant);
        }
    }
}
