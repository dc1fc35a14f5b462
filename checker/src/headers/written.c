#include "headers/written.h"

#define NOWHERE SIZE_MAX

void written_deinit(struct written_text *written)
{
    for (size_t i = 0; written->files && i < written->source->public_files.count; i++)
        free(written->files[i].items);
    free(written->files);
}

static const token_list *tokens_of_file(struct written_text *written, uint32_t number)
{
    struct header_source *source = written->source;
    if (!written->files)
        written->files = allocate(source->public_files.count, sizeof *written->files);
    token_list *tokens = &written->files[number - 1];
    char *line = tokens->count ? NULL : source->public_files.items[number - 1].written;
    for (struct token place = {.line = 1}; line && *line; place.line++) {
        size_t first = tokens->count;
        line = tokens_add_line(tokens, &source->names, line, &place);
        line += *line != '\0';
        if (tokens->count > first && is_mark(&tokens->items[first], "#"))
            tokens->count = first + 1;
    }
    return tokens;
}

static size_t first_on_line(const token_list *tokens, uint32_t line)
{
    size_t low = 0, high = tokens->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tokens->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool on_one_line(const struct token *a, const struct token *b)
{
    return a->line == b->line && a->file == b->file;
}

// The same brace in the file. Macros can add braces to a line, so an opening one is counted from
// the line's start and a closing one from its end, where they are least likely to come between.
static size_t find_brace(const token_list *expanded, size_t at, const token_list *file)
{
    const struct token *brace = &expanded->items[at];
    const char *mark = is_mark(brace, "{") ? "{" : "}";
    size_t step = *mark == '{' ? 1 : (size_t)-1, skipped = 0;
    for (at -= step; at < expanded->count && on_one_line(&expanded->items[at], brace); at -= step)
        skipped += is_mark(&expanded->items[at], mark);
    at = *mark == '{' ? first_on_line(file, brace->line) : first_on_line(file, brace->line + 1) - 1;
    for (; at < file->count && file->items[at].line == brace->line; at += step)
        if (is_mark(&file->items[at], mark) && !skipped--)
            return at;
    return NOWHERE;
}

// False if the braces were not a pair after all, or if it uses a macro that is gone by the end, and
// whose change would have no finding of its own.
static bool copy_written(const struct token *expanded, const struct token *expanded_end,
                         const struct token *first, const struct token *last, token_list *block)
{
    for (const struct token *end; first <= last; first = end + 1) {
        for (end = first; end <= last && !is_mark(end, "#");)
            end++;
        while (end > first && expanded < expanded_end && expanded->line < first->line)
            expanded++;
        if (end > first && expanded->line <= end[-1].line)
            for (; first < end; first++)
                VEC_PUSH(*block, *first);
    }
    size_t depth = 0;
    FOR_EACH (token, *block) {
        depth += is_mark(token, "{") - is_mark(token, "}");
        if (token->name && token->name->macro_was_public && !token->name->definition)
            return false;
        if (!depth)
            return token == &VEC_LAST(*block);
    }
    return false;
}

// An expansion of __FILE__ or __LINE__ cannot be told from what it spells, except by its value.
static bool tells_place(const struct token *token, const char *path)
{
    const char *file = basename(path);
    size_t length = strlen(file);
    if (token->kind == TOKEN_STRING)
        return token->length > length + 1 &&
               !memcmp(token->text + token->length - 1 - length, file, length);
    return token->kind == TOKEN_NUMBER && is_mark(token - 1, ",") &&
           token[-2].kind == TOKEN_STRING && strtoul(token->text, NULL, 10) >= token->line;
}

void written_block(struct written_text *written, size_t brace, token_list *block)
{
    const token_list *tokens = &written->source->tokens;
    const struct token *open = &tokens->items[brace], *close = &tokens->items[open->partner];
    if (open->file && open->file == close->file) {
        const token_list *file = tokens_of_file(written, open->file);
        size_t first = find_brace(tokens, brace, file),
               last = find_brace(tokens, open->partner, file);
        if (first < last && last != NOWHERE &&
            copy_written(open, close, &file->items[first], &file->items[last], block))
            return;
    }
    block->count = 0;
    const char *path = open->file ? written->source->public_files.items[open->file - 1].path : "/ ";
    for (const struct token *token = open; token <= close && token->kind != TOKEN_END; token++)
        if (!tells_place(token, path))
            VEC_PUSH(*block, *token);
}
