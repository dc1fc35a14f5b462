// Reads the words, names, numbers and types of one line of a baseline.
#pragma once

#include "baseline/syntax.h"

struct reference {
    type_id id;
    size_t line_number; // where it was first met
    const char *name;
};

// The first fault sticks, and later reads give empty values, so callers check once for each line.
struct line {
    const char *at; // words are one space apart
    size_t number;
    int format;
    bool failed;
    struct error *error;

    // Of the part in hand.
    struct type_table *table;
    struct map name_numbers, references_by_name;
    VEC(struct reference) references;
    struct name_map types_by_text; // many lines end in the same type, which is read only once

    text_buffer scratch;
    VEC(struct member) parameters;
};

void line_deinit(struct line *line);
void line_start_part(struct line *line, struct type_table *table);
void line_fail(struct line *line, const char *format, ...) PRINTF_LIKE(2);
void line_expected(struct line *line, const char *what);

bool take_text(struct line *line, const char *text, bool whole_word);

// Each takes what it names if that comes next. A word must be whole. They are inline because
// nearly every try fails on the first character.
static inline bool take_word(struct line *line, const char *word)
{
    return *line->at == *word && take_text(line, word, true);
}

static inline bool take_mark(struct line *line, const char *mark)
{
    return *line->at == *mark && take_text(line, mark, false);
}

// Those of the words that come next, in the table's order.
unsigned take_flags(struct line *line, const struct flag_word *words, size_t count);
bool take_number(struct line *line, const char *key, uint64_t limit, uint64_t *value);

const char *read_name(struct line *line);
// "= VALUE".
uint64_t read_value(struct line *line, bool *negative);
// ": TYPE", which ends a line. The text must outlive the part.
type_id read_type(struct line *line);

// Reads what follows "struct", "typedef" and so on into `type`, and returns the id that it has or
// will have. With `spaces`, the name may be several words.
type_id read_type_name(struct line *line, struct type *type, bool spaces);
