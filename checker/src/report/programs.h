// What the reports say of the programs that `scan` or --used-by looked at.
#pragma once

#include <jansson.h>

#include "report/formats.h"

// Orders findings by the programs that they reach, the most first. 0 if they reach the same.
int compare_reached_programs(const struct finding *a, const struct finding *b);

// "3 programs: a, b, c", or NULL if no programs were looked at.
const char *describe_programs(struct arena *arena, const struct finding *finding);
// "212 of 2031 files fail, 3 could not be checked".
const char *summarise_programs(struct arena *arena, const struct result *result);

// Each of these adds nothing unless programs were looked at.
// The top-level "programs" of a JSON report, and those of each of its "findings".
void add_programs_to_json(struct arena *arena, const struct result *result, json_t *report);
// The programs that fail, one to a line.
void append_failing_programs(struct digest *digest, const struct report_style *style,
                             text_buffer *out);
// A table of the programs that do not pass.
void append_programs_html(struct digest *digest, text_buffer *out);

// The text report of `scan`, cause by cause.
renderer render_scan;
