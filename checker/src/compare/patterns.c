#include "compare/patterns.h"

#include <fnmatch.h>

static bool matches_default(const char *const *globs, size_t count, const char *name)
{
    name += strspn(name, "_");
    for (size_t i = 0; i < count; i++)
        if (fnmatch(globs[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool is_reserved_member(const struct public_patterns *patterns, const char *name)
{
    // Not "pad*", which would excuse a member called paddle.
    static const char *const defaults[] = {
        "reserved*",   "*_reserved", "*_reserved[0-9_]*", "rsvd*",    "resv",
        "resv[0-9_]*", "unused*",    "*_unused",          "spare",    "spare[0-9_]*",
        "*_spare",     "pad",        "pad[0-9_]*",        "padding*", "*_pad",
        "*_pad[0-9]*", "*_padding",
    };
    return patterns->reserved_members.count ? matches_any(&patterns->reserved_members, name)
                                            : matches_default(defaults, COUNT_OF(defaults), name);
}

bool is_end_marker_name(const struct public_patterns *patterns, const char *name)
{
    static const char *const defaults[] = {
        "*MAX",  "*MAX_",   "*MAX__",  "*_MAX_*", "MAX_*", "*COUNT", "*_COUNT_*",
        "*_CNT", "*LAST",   "*_LAST*", "LAST_*",  "*_END", "END",    "*_END_*",
        "*_NUM", "*_NUM_*", "NUM_*",   "N_*",     "NR_*",  "*_NR",   "*SENTINEL",
    };
    return patterns->end_markers.count ? matches_any(&patterns->end_markers, name)
                                       : matches_default(defaults, COUNT_OF(defaults), name);
}
