// Names that say a member or enumerator is not there for its own sake.
#pragma once

#include "util/text.h"

// Globs. An empty list of end markers or reserved members stands for the defaults.
struct public_patterns {
    string_list symbols;
    string_list ignored_constants;
    string_list end_markers;
    string_list reserved_members;
    string_list untyped_symbols;
    string_list private_types, private_members, private_symbols, extensible_types;
};

bool is_reserved_member(const struct public_patterns *patterns, const char *name);
// False for a name that only ends like one, as sin_pad does, but left_pad and bytes_reserved too.
bool is_surely_reserved(const struct public_patterns *patterns, const char *name);
bool is_ignored_constant(const struct public_patterns *patterns, const char *name);
bool is_end_marker_name(const struct public_patterns *patterns, const char *name);
// Such as OP_MIN, which shows that an OP_MAX right after it is its opposite, and no marker.
bool is_lower_bound_name(const char *name);
// Whether the name has each word that says what the marker counts, as CODEC_RAW has for NUM_CODECS.
bool marks_end_of(const char *marker, const char *name);
