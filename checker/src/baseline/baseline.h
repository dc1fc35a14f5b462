// The model as sorted text. docs/baseline-format.md describes it.
#pragma once

#include "model/model.h"

#define BASELINE_MAGIC "abigate-baseline"
enum { NEWEST_BASELINE_FORMAT = 2, BASELINE_SIZE_LIMIT = 512 * 1024 * 1024 };

// Appends the parts that are present, in the oldest format that holds them. A shallow copy of a
// model may mix parts of several.
void baseline_write(const struct model *model, text_buffer *text);

// `text` is NUL-terminated, and is overwritten. Errors start with `file_name` and the line.
// The model must be zeroed, and needs model_deinit on failure too.
bool baseline_parse(char *text, const char *file_name, struct model *model, struct error *error);
bool baseline_read(const char *path, struct model *model, struct error *error);
