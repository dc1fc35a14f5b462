// Sends reports and other output where the command line asks.
#pragma once

#include "cli/options.h"
#include "report/report.h"

#define TAKES_REPORTS (TAKES(FORMAT) | TAKES(REPORT) | TAKES(OUTPUT) | TAKES(VERBOSE))

// Checks --format, -o and --report, so that a slip is caught before the work starts.
bool output_validate(const struct options *options, struct error *error);
// Writes every report, having looked up source lines if one needs them.
bool output_result(const struct options *options, struct result *result, struct error *error);
// Colour is for a terminal, unless NO_COLOR is set.
struct report_style output_style(const struct options *options);
// To -o, atomically, or else to standard output.
bool output_text(const struct options *options, const text_buffer *text, struct error *error);
