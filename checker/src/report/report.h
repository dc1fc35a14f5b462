// Renders a result. Names from binaries and configs stay text in every format.
#pragma once

#include "policy/result.h"

enum report_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_SARIF,
    FORMAT_JUNIT,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_COUNT,
};

struct report_style {
    bool verbose, colour;
    const char
        *config_path; // what SARIF blames for a gate's finding that has no source line; may be NULL
};

bool report_format_parse(const char *name, enum report_format *format, struct error *error);
void report_render(const struct result *result, enum report_format format,
                   const struct report_style *style, text_buffer *out);

// Appends text with its control characters and invalid UTF-8 as visible escapes.
void append_printable(text_buffer *out, const char *text);
