// Reads the headers again until the compiler accepts them: as C++, or in another order.
#include "headers/source.h"

struct attempt {
    source_consumer *consume;
    const void *context;
    struct part *part;
    struct architecture *architecture;

    // After a failure.
    text_buffer complaints; // the compiler's; empty if something else went wrong
    bool was_preprocessed, shows_cxx;
};

static void attempt_deinit(struct attempt *attempt)
{
    free(attempt->complaints.items);
}

static bool starts_cxx_declaration(const struct token *token)
{
    if (!token->is_public || !token->name)
        return false;
    if (is_one_of(token, " namespace class "))
        return token[1].name && is_mark(token + 2, "{:;");
    return (is_one_of(token, " template ") && is_mark(token + 1, "<")) ||
           (is_one_of(token, " extern ") && token[1].kind == TOKEN_STRING) ||
           (is_one_of(token, " std ") && is_mark_pair(token + 1, "::")) ||
           (is_one_of(token, " virtual using ") && token[1].name);
}

// Such as <vector>, in gcc's words or clang's.
static bool misses_cxx_header(const char *complaints)
{
    const char *name = strstr(complaints, "fatal error: ");
    if (!name)
        return false;
    name += strlen("fatal error: ");
    name += *name == '\'';
    name += strspn(name, "abcdefghijklmnopqrstuvwxyz_");
    return starts_with(name, ": No such file") || starts_with(name, "' file not found");
}

static void note_failure(struct attempt *attempt, const struct header_source *source)
{
    const struct process_output *output = &source->compiler.output;
    part_deinit(attempt->part);
    attempt->complaints.count = 0;
    if (!output->status)
        return;
    text_append(&attempt->complaints, output->err.items);
    attempt->was_preprocessed = source->text.count;
    attempt->shows_cxx = misses_cxx_header(output->err.items);
    FOR_EACH (token, source->tokens)
        attempt->shows_cxx |= starts_cxx_declaration(token);
}

static bool try_set(struct attempt *attempt, struct header_set *set, struct error *error)
{
    for (;;) {
        CLEANUP(source_deinit) struct header_source source = {0};
        if (source_read(&source, set, error)) {
            if (header_set_include_rest(set, &source.file_numbers))
                continue;
            if (attempt->consume(&source, attempt->context, attempt->part, attempt->architecture,
                                 error))
                return true;
        }
        note_failure(attempt, &source);
        return false;
    }
}

static bool try_orders(struct attempt *attempt, const struct header_request *request, bool *is_cxx,
                       struct error *error)
{
    CLEANUP(header_set_deinit) struct header_set set;
    attempt->complaints.count = 0;
    if (!header_set_init(&set, request, error))
        return false;
    *is_cxx = set.is_cxx |= *is_cxx;
    while (!try_set(attempt, &set, error))
        if (!attempt->complaints.count || (attempt->shows_cxx && !set.is_cxx) ||
            !header_set_rearrange(&set, attempt->complaints.items))
            return false;
    return true;
}

bool source_consume(const struct header_request *request, source_consumer *consume,
                    const void *context, struct part *part, struct architecture *architecture,
                    struct error *error)
{
    CLEANUP(attempt_deinit)
    struct attempt attempt = {
        .consume = consume, .context = context, .part = part, .architecture = architecture};
    bool is_cxx = false;
    if (try_orders(&attempt, request, &is_cxx, error))
        return true;
    if (is_cxx || !attempt.complaints.count)
        return false;
    is_cxx = true;
    if (attempt.shows_cxx)
        return try_orders(&attempt, request, &is_cxx, error);

    // C that lacks an include may happen to be C++, and is better refused than read as that.
    bool may_be_faulty_c = attempt.was_preprocessed;
    struct error as_c = *error;
    if (!try_orders(&attempt, request, &is_cxx, error))
        return FAIL(error, "%s", as_c.message);
    return !may_be_faulty_c ||
           FAIL(error, "%s. They compile as C++: if that is their language, add --language c++",
                as_c.message);
}
