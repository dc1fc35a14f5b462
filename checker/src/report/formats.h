// One renderer for each format. report_render chooses among them.
#pragma once

#include "report/digest.h"
#include "report/report.h"

typedef void renderer(struct digest *digest, const struct report_style *style, text_buffer *out);

renderer render_text, render_json, render_sarif, render_junit, render_markdown, render_html;

// The used / pad / headroom table, wrapped to fit a terminal.
void append_pad_table(struct digest *digest, const struct report_style *style, text_buffer *out);
