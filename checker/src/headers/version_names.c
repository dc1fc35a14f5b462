#include "headers/version_names.h"

#define PART "MAJOR|MINOR|MICRO|NANO|SUBMINOR|PATCH|PATCH_?LEVEL|TWEAK|(SUB)?REVISION|REV"
#define DETAIL                                                                                     \
    PART "|RELEASE|BUILD|MAINTENANCE|SERIAL|EXTRA|NUM|NUMBER|NUMERIC|INT|HEX|CODE|ID|DATE|FULL|"   \
         "CURRENT|ENCODED|PACKED"
#define VERSION_WORD                                                                               \
    "(SUB|LIB)?VERSION|VERS?|VERNUM|PATCH_?LEVEL|RELEASE_(LEVEL|SERIAL)|(BINARY|INTERFACE)_AGE"
#define KIND "ERR|ERROR|OPT|OPTION|INFO|ATTR|ATTRIBUTE|CTRL|FLAGS?|PARAM|PROP|PROPERTY"

// The end of X_VERSION, X_MAJOR_VERSION or X_VERSION_MAJOR.
static const char version_suffix[] = "(^|_)((" DETAIL ")_)*(" VERSION_WORD ")(_?(" DETAIL "))*_*$";
// The end of X_MINOR.
static const char bare_part[] = "_(" PART ")_*$";
// The end of what comes before the suffix, in X_API_VERSION.
static const char qualifier[] = "_(API|LIB[A-Z0-9]*|LIBRARY|HEADERS?|PACKAGE|SDK)$";
// A word that makes it a code, an option or a field, or the version of something that programs and
// the library must agree on.
static const char selector[] =
    "(^|_)(" KIND "|GET|SET|QUERY|CMD|MIN|MAX|BAD|WRONG|INVALID|UNKNOWN|UNSUPPORTED|INCOMPATIBLE|"
    "PROTOCOL)(_|$)|"
    "_(E|MSG|KEY|TAG|FIELD|OFFSET|TYPE|CAP|HAS|HAVE|STATUS|CONTEXT|ABI|STRUCT|FORMAT|PROTO|WIRE)(_|"
    "$)";
// The same at the end of a word, as in CURLOPT. But GETOPT is a library's name.
static const char joined_selector[] = "(" KIND ")(_|$)";
// The end of X_VERSION_MINOR or X_VERNUM, which no code or option is called.
static const char numbered_part[] = "_VER(NUM|(SION)?_(" PART ")(_NUM|_NUMBER)?)_*$";

static size_t first_word_length(const char *name)
{
    size_t underscores = strspn(name, "_");
    return underscores + strcspn(name + underscores, "_");
}

void version_names_init(struct version_names *versions, const struct name_table *names)
{
    *versions = (struct version_names){.names = names};
    regcomp(&versions->version_suffix, version_suffix, REG_EXTENDED | REG_ICASE);
    regcomp(&versions->bare_part, bare_part, REG_EXTENDED | REG_ICASE);
    regcomp(&versions->qualifier, qualifier, REG_EXTENDED | REG_ICASE);
    regcomp(&versions->joined_selector, joined_selector, REG_EXTENDED | REG_ICASE);
    regcomp(&versions->numbered_part, numbered_part, REG_EXTENDED | REG_ICASE);
    regcomp(&versions->selector, selector, REG_EXTENDED | REG_ICASE);
}

void version_names_deinit(struct version_names *versions)
{
    regfree(&versions->version_suffix);
    regfree(&versions->bare_part);
    regfree(&versions->qualifier);
    regfree(&versions->selector);
    regfree(&versions->joined_selector);
    regfree(&versions->numbered_part);
    name_map_deinit(&versions->constants_by_prefix);
    arena_deinit(&versions->arena);
}

static bool matches(const regex_t *pattern, const char *text)
{
    return regexec(pattern, text, 0, NULL, 0) == 0;
}

// What comes before the match, or NULL if there is none.
static const char *before(struct version_names *versions, const regex_t *suffix, const char *name)
{
    regmatch_t match;
    if (regexec(suffix, name, 1, &match, 0) != 0)
        return NULL;
    return arena_substring(&versions->arena, name, (size_t)match.rm_so);
}

static bool has_macro(struct version_names *versions, const char *prefix, const char *rest)
{
    for (int underscores = 0; underscores <= 2; underscores += 2) {
        const char *text =
            arena_printf(&versions->arena, "%s%s%.*s", prefix, rest, underscores, "__");
        const struct name *name = names_find(versions->names, text);
        if (name && name->is_macro)
            return true;
    }
    return false;
}

static void count_prefixes(struct version_names *versions)
{
    FOR_EACH (name, versions->names->all) {
        if (!(*name)->is_macro || !(*name)->macro_is_public)
            continue;
        const char *text = (*name)->text;
        for (const char *end = text; (end = strchr(end + 1, '_'));) {
            const char *prefix = arena_substring(&versions->arena, text, (size_t)(end - text));
            name_map_entry(&versions->constants_by_prefix, prefix)->value++;
        }
    }
}

// Several words are the library's name, as in FOO_BAR_VERSION, if it never uses the first alone.
static bool is_library_prefix(struct version_names *versions, const char *prefix)
{
    size_t length = first_word_length(prefix);
    if (!prefix[length + strspn(prefix + length, "_")] || matches(&versions->qualifier, prefix))
        return true;
    if (!versions->constants_by_prefix.entries.count)
        count_prefixes(versions);
    const char *first = arena_substring(&versions->arena, prefix, length);
    return name_map_get(&versions->constants_by_prefix, prefix) ==
           name_map_get(&versions->constants_by_prefix, first);
}

bool is_version_name(struct version_names *versions, const char *name)
{
    const char *prefix = before(versions, &versions->version_suffix, name);
    if (prefix && matches(&versions->selector, prefix))
        return false;
    if (prefix &&
        (matches(&versions->numbered_part, name) || has_macro(versions, prefix, "_VERSION_MAJOR")))
        return true;
    if (prefix)
        return !matches(&versions->joined_selector, prefix) &&
               (has_macro(versions, prefix, "_MAJOR_VERSION") ||
                is_library_prefix(versions, prefix));

    // Not ROW_MAJOR, nor HTTP_PATCH.
    prefix = before(versions, &versions->bare_part, name);
    if (!prefix || matches(&versions->selector, prefix) ||
        matches(&versions->joined_selector, prefix))
        return false;
    return has_macro(versions, prefix,
                     strcasestr(name + strlen(prefix), "MAJOR") ? "_MINOR" : "_MAJOR");
}
