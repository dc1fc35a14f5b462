#include "headers/bounds.h"

#include "headers/code.h"
#include "headers/expansions.h"
#include "model/spelling.h"

static void ask_bound(struct probe *probe, const token_list *tokens, const struct name *function,
                      size_t parameter, size_t bracket)
{
    struct token_range length = {bracket + 1, tokens->items[bracket].partner};
    while (is_one_of(&tokens->items[length.start], " static const restrict __restrict "))
        length.start++;
    if (!shape_of(tokens, length, false).may_be_integer)
        return;
    const char *text = tokens_text(&probe->arena, tokens, length);
    probe_add_value(probe, ASK_BOUND, function, arena_printf(&probe->arena, "(%s)", text));
    VEC_LAST(probe->items).parameter = parameter;
}

void ask_bounds(struct probe *probe, const struct header_source *source)
{
    const token_list *tokens = &source->tokens;
    FOR_EACH (entry, source->names.all) {
        const struct name *function = *entry;
        if (!function->is_public || function->meaning != MEANING_SYMBOL || !function->parameters)
            continue;
        size_t parameter = 1, end = tokens->items[function->parameters].partner;
        for (size_t at = function->parameters + 1; at < end; at = token_after(tokens, at)) {
            const struct token *token = &tokens->items[at];
            parameter += is_mark(token, ",");
            // Any other length is part of the type.
            if (is_mark(token, "[") && !is_mark(token - 1, "])"))
                ask_bound(probe, tokens, function, parameter, at);
        }
    }
}

void take_bounds(const struct probe *probe, struct part *part)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    FOR_EACH (item, probe->items) {
        struct constant length;
        if (item->question == ASK_BOUND && probe_value(part, item, &length))
            add_constant(part,
                         (struct constant){arena_printf(&arena, "%s parameter %zu",
                                                        item->name->text, item->parameter),
                                           .kind = CONSTANT_BOUND,
                                           .text = spell_integer(&arena, length.value, false)});
    }
}
