// Tells what describes a release or a build, and so changes with each, from constants such as
// X_ERR_VERSION and X_OPT_HTTP_VERSION, which must not.
#pragma once

#include <regex.h>
#include <stdint.h>

#include "util/map.h"
#include "util/text.h"

enum { CONSTANT_PATTERN_COUNT = 17 };

// A zeroed one is ready for use.
struct constant_names {
    regex_t patterns[CONSTANT_PATTERN_COUNT]; // each compiled on first use
    bool compiled[CONSTANT_PATTERN_COUNT];
    struct name_map known;               // 2 for a public name, 1 for another
    struct name_map constants_by_prefix; // how many public names start with those words
    struct arena arena;
};

void constant_names_deinit(struct constant_names *names);
// Borrows the name. The others show what the library is called.
void constant_names_add(struct constant_names *names, const char *name, bool is_public);

static inline bool has_lower_case(const char *name)
{
    return strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

// "STORE_MINOR_VERSION" for store::kMinorVersion.
const char *name_as_macro(struct arena *arena, const char *name);

bool is_version_name(struct constant_names *names, const char *name);
// Such as X_RELEASE, which is one if its definition is made of a version.
bool may_name_version(struct constant_names *names, const char *name);
// Such as X_REVISION beside an X_MAJOR_VERSION.
bool is_version_part(struct constant_names *names, const char *name);
// An integer such as X_BUILD_NUMBER, or X_DATE if its value can be one.
bool is_build_stamp(struct constant_names *names, const char *name, uint64_t value);
// A string or other text that holds a version, a date, a build path or the like.
bool describes_release(struct constant_names *names, const char *name, const char *text);
// Whether the name says that programs and the library must agree on it.
bool is_agreed_name(struct constant_names *names, const char *name);
