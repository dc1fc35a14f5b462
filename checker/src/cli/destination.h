// Where one output goes: a file, or a stream that is open already.
#pragma once

#include "util/error.h"
#include "util/text.h"

// In all of these, NULL and "-" are standard output.

// Whether writing adds to it, as to a pipe, a device or the log behind /dev/stdout.
bool is_stream(const char *path);
// Whether writing to one would replace what was written to the other.
bool same_destination(const char *a, const char *b);
// Refuses a file that this run has read or written.
bool destination_check(const char *path, struct error *error);
// Checks, and then replaces a file atomically or adds to a stream. Leaves errno at EPIPE only if a
// stream's reader has left.
bool destination_write(const char *path, const text_buffer *text, struct error *error);
