// Keeps names from binaries and configs as text, whatever reads the report.
#pragma once

#include <jansson.h>

#include "report/report.h"

#define REPORT_INDENT "       "

// Appends a printable line and its end. A long list in it goes on in indented lines.
void append_wrapped(text_buffer *out, const char *line);

// For element content and quoted attributes, in XML and HTML.
void append_xml(text_buffer *out, const char *text);
// The same for text whose line breaks are the report's own.
void append_xml_lines(text_buffer *out, const char *text);
// For running text and table cells.
void append_markdown(text_buffer *out, const char *text);

// For sentences that quote commands in backticks, which become code.
void append_html_note(text_buffer *out, const char *text);
void append_markdown_note(text_buffer *out, const char *text);

// Like text_printf, but each %s is escaped. The only other conversions are %zu, %llu and %%.
void printable_printf(text_buffer *out, const char *format, ...) PRINTF_LIKE(2);
void xml_printf(text_buffer *out, const char *format, ...) PRINTF_LIKE(2);
void markdown_printf(text_buffer *out, const char *format, ...) PRINTF_LIKE(2);

// A JSON string, or null for NULL. Text that is not UTF-8 is made printable.
json_t *json_text(const char *text);
// Appends the document as ASCII, and frees it.
void append_json(text_buffer *out, json_t *document);
