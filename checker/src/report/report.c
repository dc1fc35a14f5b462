#include "report/programs.h"

static const char *const format_names[FORMAT_COUNT] = {"text",  "json",     "sarif",
                                                       "junit", "markdown", "html"};
static renderer *const renderers[FORMAT_COUNT] = {render_text,  render_json,     render_sarif,
                                                  render_junit, render_markdown, render_html};

bool report_format_parse(const char *name, enum report_format *format, struct error *error)
{
    for (*format = 0; *format < FORMAT_COUNT; ++*format)
        if (same_text(name, format_names[*format]))
            return true;
    const char *nearest = nearest_word(name, format_names, FORMAT_COUNT);
    if (nearest)
        return FAIL(error, "unknown format '%s'; did you mean '%s'?", name, nearest);
    return FAIL(error, "unknown format '%s'; use text, json, sarif, junit, markdown or html", name);
}

void report_render(const struct result *result, enum report_format format,
                   const struct report_style *style, text_buffer *out)
{
    CLEANUP(digest_deinit) struct digest digest;
    digest_init(&digest, result, style->verbose);
    bool by_cause = format == FORMAT_TEXT && same_text(result->command, "scan");
    (by_cause ? render_scan : renderers[format])(&digest, style, out);
}
