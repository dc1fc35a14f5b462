// Terminal colours.
#pragma once

#include "report/escape.h"

#define COLOUR_BOLD "1"
#define COLOUR_FAINT "2"
#define COLOUR_RED "1;31"
#define COLOUR_GREEN "1;32"
#define COLOUR_YELLOW "1;33"
#define COLOUR_CYAN "36"

// The text is made printable. `colour` may be NULL.
static inline void append_coloured(text_buffer *out, const struct report_style *style,
                                   const char *colour, const char *text)
{
    if (style->colour && colour)
        printable_printf(out, "\033[%sm%s\033[0m", colour, text);
    else
        append_printable(out, text);
}
