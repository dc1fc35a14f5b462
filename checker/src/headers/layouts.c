// The layouts part, from private headers.
#include <fnmatch.h>

#include "headers/constants.h"

// A glob may start with "struct " or "union ".
static bool is_listed(const string_list *globs, const char *name)
{
    FOR_EACH (glob, *globs)
        if (fnmatch(without_keyword(*glob), name, 0) == 0)
            return true;
    return false;
}

static bool is_tracked(const void *context, enum type_kind kind, const char *name)
{
    const struct layout_request *wanted = context;
    (void)kind;
    return name && (is_listed(&wanted->types, name) || is_listed(&wanted->budgeted, name));
}

// A typedef and its tag are the same type, whichever of them the budget names. Marks the tags.
static void mark_budgeted(const struct header_source *source, const string_list *budgeted,
                          struct map *marked)
{
    FOR_EACH (name, source->names.all)
        if (((*name)->tag || (*name)->base) && is_listed(budgeted, (*name)->text))
            *map_slot(marked, (uintptr_t)((*name)->base ? (*name)->base : *name)) = 1;
}

static bool measures_budgeted_type(const token_list *tokens, struct token_range range,
                                   const string_list *budgeted, const struct map *marked)
{
    bool measures = false;
    for (size_t at = range.start; at < range.end; at++) {
        const struct name *name = tokens->items[at].name;
        measures |= name && name->keyword == KEYWORD_SIZEOF;
        if (measures && name &&
            (map_get(marked, (uintptr_t)(name->base ? name->base : name)) ||
             is_listed(budgeted, name->text)))
            return true;
    }
    return false;
}

// A type that has outgrown its pad stops the compile, just when its size is most wanted. So array
// bounds that depend on its size stop at zero, and assertions about it hold.
static void tolerate_overflow(struct header_source *source, const string_list *budgeted)
{
    CLEANUP(map_deinit) struct map marked = {0};
    mark_budgeted(source, budgeted, &marked);
    const token_list *tokens = &source->tokens;
    text_buffer text = {0};
    const char *copied = source->text.items;
    for (size_t at = 1; at < tokens->count; at++) {
        const struct token *token = &tokens->items[at];
        bool is_assertion = is_mark(token, "(") && keyword_of(token - 1) == KEYWORD_ASSERT;
        if (!is_assertion && !is_mark(token, "["))
            continue;
        struct token_range inside = {at + 1, token->partner};
        enum keyword first = keyword_of(token + 1);
        if ((!first || first == KEYWORD_SIZEOF) &&
            measures_budgeted_type(tokens, inside, budgeted, &marked)) {
            text_append_bytes(&text, copied, (size_t)(token->text + 1 - copied));
            copied = token->text + 1;
            text_append(&text, is_assertion ? "1 ? 1 : " : "(long)(");
            if (!is_assertion) {
                tokens_spell(tokens, inside, &text);
                text_append(&text, ") < 0 ? 0 : ");
            }
        }
        at = inside.end;
    }
    text_append(&text, copied);
    free(source->text.items);
    source->text = text;
    source->tokens.count = 0; // they pointed into the old text
}

static bool read_layouts(struct header_source *source, const void *context, struct part *part,
                         struct architecture *architecture, struct error *error)
{
    const struct layout_request *wanted = context;
    CLEANUP(probe_deinit) struct probe probe = {0};
    CLEANUP(constant_search_deinit)
    struct constant_search search = {source, &probe, .ignored = NULL};
    tolerate_overflow(source, &wanted->budgeted);

    AUTO_VEC name_list macros = {0};
    FOR_EACH (name, source->names.all)
        if ((*name)->is_macro && matches_any(&wanted->macros, (*name)->text))
            VEC_PUSH(macros, *name);
    const struct dwarf_request reading = {
        .jobs = 1, .wants = is_tracked, .context = wanted, .stop_at_pointers = true};
    if (!ask_macro_values(&search, &macros, error) ||
        !probe_run(&probe, source, &reading, part, architecture, error))
        return false;
    take_integers(&search, part);
    return part_finish(part, architecture, error);
}

bool headers_read_layouts(const struct header_request *request, const struct layout_request *wanted,
                          struct part *part, struct architecture *architecture, struct error *error)
{
    return source_consume(request, read_layouts, wanted, part, architecture, error);
}
