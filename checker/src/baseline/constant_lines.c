#include "baseline/constant_lines.h"

#include <inttypes.h>

static const char *const words[CONSTANT_KIND_COUNT] = {
    [CONSTANT_INTEGER] = "constant", [CONSTANT_NUMBER] = "number",  [CONSTANT_STRING] = "string",
    [CONSTANT_ADDRESS] = "address",  [CONSTANT_OBJECT] = "bytes",   [CONSTANT_MACRO] = "macro",
    [CONSTANT_INLINE] = "inline",    [CONSTANT_LABEL] = "redirect", [CONSTANT_RELEASE] = "release",
    [CONSTANT_UNREAD] = "unread",    [CONSTANT_BOUND] = "bound",
};

bool constants_need_format_2(const struct part *part)
{
    FOR_EACH (constant, part->constants)
        if (needs_measured_macros(constant))
            return true;
    return false;
}

const char *constant_word(const struct constant *constant)
{
    return words[constant->kind];
}

void write_constant_rest(text_buffer *out, const struct constant *constant)
{
    if (constant->kind == CONSTANT_INTEGER)
        text_printf(out, " = %s%" PRIu64 "%s", constant->negative ? "-" : "",
                    constant->negative ? -constant->value : constant->value,
                    constant->restored ? " restored" : "");
    else if (!is_only_a_name(constant))
        text_printf(out, " = %s", constant->text);
    text_append(out, "\n");
}

static const char *read_text(struct line *line)
{
    if (!take_mark(line, "=") || !*line->at)
        line_expected(line, "'=' and a value");
    for (const char *at = line->at; *at; at++)
        if (*at < ' ' || *at > '~')
            line_fail(line, "a value must be printable ASCII");
    const char *text = types_intern(line->table, line->at);
    line->at = "";
    return text;
}

bool take_constant(struct line *line, struct constant *constant)
{
    size_t kind = 0;
    while (kind < CONSTANT_KIND_COUNT && !take_word(line, words[kind]))
        kind++;
    if (kind == CONSTANT_KIND_COUNT)
        return false;
    *constant = (struct constant){.name = read_name(line), .kind = (enum constant_kind)kind};
    if (kind == CONSTANT_INTEGER) {
        constant->value = read_value(line, &constant->negative);
        constant->restored = take_word(line, "restored");
    } else {
        constant->text = is_only_a_name(constant) ? "" : read_text(line);
    }
    return true;
}
