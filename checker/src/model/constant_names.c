#include "model/constant_names.h"

#include <ctype.h>

#define PART "MAJOR|MINOR|MICRO|NANO|SUBMINOR|PATCH|PATCH_?LEVEL|TWEAK|(SUB)?REVISION|REV"
#define DETAIL                                                                                     \
    PART "|RELEASE|BUILD|MAINTENANCE|SERIAL|EXTRA|NUM|NUMBER|NUMERIC|INT|HEX|CODE|ID|DATE|FULL|"   \
         "CURRENT|ENCODED|PACKED"
#define VERSION_WORD                                                                               \
    "(SUB|LIB)?VERSION|VERS?|VERNUM|PATCH_?LEVEL|RELEASE_(LEVEL|SERIAL)|(BINARY|INTERFACE)_AGE"
#define KIND "ERR|ERROR|OPT|OPTION|INFO|ATTR|ATTRIBUTE|CTRL|FLAGS?|PARAM|PROP|PROPERTY"
#define AS_TEXT "ONLY|STR|STRING|TEXT|TXT|NAME|FULL|LONG|SHORT|DOT|DOTTED|S|W|" DETAIL

enum pattern {
    VERSION_SUFFIX,
    BARE_PART,
    QUALIFIER,
    SELECTOR,
    JOINED_SELECTOR,
    NUMBERED_PART,
    VERSION_HINT,
    STAMP,
    DATE,
    AGREED,
    BUILD_FACT,
    NUMBERED_FACT,
    DATED_TEXT,
    FOLDER_NAME,
    RENDEZVOUS_NAME,
    INSTALL_PATH,
    FIXED_PATH,
};

static const char *const patterns[CONSTANT_PATTERN_COUNT] = {
    // The end of X_VERSION, X_MAJOR_VERSION or X_VERSION_MAJOR.
    [VERSION_SUFFIX] = "(^|_)((" DETAIL ")_)*(" VERSION_WORD ")(_?(" DETAIL "))*_*$",
    // The end of X_MINOR.
    [BARE_PART] = "_(" PART ")_*$",
    // The end of what comes before the suffix, in X_API_VERSION.
    [QUALIFIER] = "_(API|LIB[A-Z0-9]*|LIBRARY|HEADERS?|PACKAGE|SDK)$",
    // A word that makes it a code, an option or a field, or the version of something that programs
    // and the library must agree on.
    [SELECTOR] = ("(^|_)(" KIND "|GET|SET|QUERY|CMD|MIN|MAX|BAD|WRONG|INVALID|UNKNOWN|UNSUPPORTED|"
                  "INCOMPATIBLE|PROTOCOL)(_|$)|_(E|MSG|KEY|TAG|FIELD|OFFSET|TYPE|CAP|HAS|HAVE|"
                  "STATUS|CONTEXT|ABI|STRUCT|FORMAT|PROTO|WIRE)(_|$)"),
    // The same at the end of a word, as in CURLOPT. But GETOPT is a library's name.
    [JOINED_SELECTOR] = "(" KIND ")(_|$)",
    // The end of X_VERSION_MINOR or X_VERNUM, which no code or option is called.
    [NUMBERED_PART] = "_VER(NUM|(SION)?_(" PART ")(_NUM|_NUMBER)?)_*$",

    [VERSION_HINT] = "VERSION|(^|_)(VERS?|RELEASE|CURRENT|API_LEVEL|" PART ")(_|$)",
    [STAMP] =
        ("(^|_)((BUILD|RELEASE|COMPILE|COPYRIGHT|VERSION)_?(DATE|TIME|TIMESTAMP|YEAR|MONTH|DAY)|"
         "BUILD_?(NUM|NUMBER)|(GIT|SVN|HG|VCS)_(REV|REVISION))$"),
    [DATE] = "(^|_)(DATE|TIMESTAMP)$",
    [AGREED] = ("(^|_)(ABI|PROTOCOL|PROTO|FORMAT|FMT_STR|WIRE|MAGIC|SCHEMA|KEY|MIN|MAX|DEFAULT|OID|"
                "URI|NS|NAMESPACE)(_|$)"),
    // These need no digit in their value.
    [BUILD_FACT] =
        ("(^|_)(COPYRIGHT(_[A-Z]+)?|CODE_?NAME|PRE_?RELEASE|PACKAGE_(STRING|BUGREPORT)|"
         "(C|CXX|CPP|F|FC|LD)FLAGS|COMPILER(_[A-Z]+)?|CONFIGURE(D?_[A-Z_]+)?|CONFIGURATION_LINE|"
         "(BUILD|BUILT|COMPILED?)_(DATE|TIME|TIMESTAMP|HOST|HOSTNAME|MACHINE|SYSTEM|USER|BY|ON|"
         "TYPE|"
         "ID|INFO|NUMBER|FLAGS|OPTIONS|CONFIG|METADATA)|SOURCE_ID|"
         "(GIT|SVN|HG|VCS|SCM|REPO|COMMIT)_(REV|REVISION|COMMIT|HASH|SHA1?|ID|BRANCH|DESCRIBE|TAG)|"
         "(VERSION|VER|RELEASE)_(EXTRA|SUFFIX|TAG|STATUS|STAGE|LABEL|GREEK|COMMIT|STABILITY|PRE|"
         "TWEAK|NAME|TYPE))"
         "(_(STR|STRING))?$"),
    [NUMBERED_FACT] = ("(VERSION|VERSTR|(^|_)(VERS?|RELEASE|REVISION|REV|COMMIT|DATE|DATETIME|"
                       "TIMESTAMP|BUILD|BANNER|IDENT|USER_?AGENT))(_?(" AS_TEXT "|INFO|TIME))*$"),
    // "libx 2.4.3", "2022-12-11" or "Dec 11 2022", whatever its name. Not an OID or an IP address.
    [DATED_TEXT] = ("[a-z][ /-]v?[0-9]+\\.[0-9]+\\.[0-9]+[^.0-9]|20[0-9]{2}-[01][0-9]-[0-3][0-9]|"
                    "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* [ 0-9,]*20[0-9]{2}"),
    [FOLDER_NAME] = "(DIRS?|DIRECTORY|FOLDER|PREFIX|PATH|ROOT|HOME)(_|$)",
    [RENDEZVOUS_NAME] =
        "(SOCK|SOCKET|PIPE|FIFO|LOCK|SHM|URL|URI|DBUS|BUS|OBJECT|ENDPOINT|ROUTE)(_|$)",
    [INSTALL_PATH] = ("^\"/(usr|opt|home|root|builddir|nix|gnu|snap)[/\"]|"
                      "/(bin|sbin|etc|lib|lib64|libexec|share|include|src|build)[/\"]"),
    [FIXED_PATH] = "^\"/((dev|proc|sys|run|var/run|org|com|net|io|api|v[0-9]+)[/\"]|\")",
};

void constant_names_deinit(struct constant_names *names)
{
    for (size_t i = 0; i < CONSTANT_PATTERN_COUNT; i++)
        if (names->compiled[i])
            regfree(&names->patterns[i]);
    name_map_deinit(&names->known);
    name_map_deinit(&names->constants_by_prefix);
    arena_deinit(&names->arena);
}

void constant_names_add(struct constant_names *names, const char *name, bool is_public)
{
    name_map_entry(&names->known, name)->value = 1 + is_public;
}

const char *name_as_macro(struct arena *arena, const char *name)
{
    AUTO_VEC text_buffer words = {0};
    text_append(&words, "");
    for (const char *at = name; *at; at++) {
        unsigned char letter = (unsigned char)*at, previous = at > name ? at[-1] : ':';
        if (previous == ':' && letter == 'k' && isupper((unsigned char)at[1]))
            continue;
        bool starts_word =
            !isalnum(previous) ||
            (isupper(letter) && (islower(previous) || islower((unsigned char)at[1])));
        if (isalnum(letter))
            text_printf(&words, "%s%c", starts_word && words.count ? "_" : "", toupper(letter));
    }
    return text_take(&words, arena);
}

static const regex_t *compiled(struct constant_names *names, enum pattern pattern)
{
    if (!names->compiled[pattern])
        regcomp(&names->patterns[pattern], patterns[pattern], REG_EXTENDED | REG_ICASE);
    names->compiled[pattern] = true;
    return &names->patterns[pattern];
}

static bool matches(struct constant_names *names, enum pattern pattern, const char *text)
{
    return regexec(compiled(names, pattern), text, 0, NULL, 0) == 0;
}

// What comes before the match, or NULL if there is none.
static const char *before(struct constant_names *names, enum pattern suffix, const char *name)
{
    regmatch_t match;
    if (regexec(compiled(names, suffix), name, 1, &match, 0) != 0)
        return NULL;
    return arena_substring(&names->arena, name, (size_t)match.rm_so);
}

static bool is_known(struct constant_names *names, const char *prefix, const char *rest)
{
    return name_map_get(&names->known, arena_printf(&names->arena, "%s%s", prefix, rest)) ||
           name_map_get(&names->known, arena_printf(&names->arena, "%s%s__", prefix, rest));
}

static void count_prefixes(struct constant_names *names)
{
    FOR_EACH (entry, names->known.entries) {
        const char *text = entry->name;
        for (const char *end = text; entry->value == 2 && *end && (end = strchr(end + 1, '_'));) {
            const char *prefix = arena_substring(&names->arena, text, (size_t)(end - text));
            name_map_entry(&names->constants_by_prefix, prefix)->value++;
        }
    }
}

// Several words are the library's name, as in FOO_BAR_VERSION, if it never uses the first alone.
static bool is_library_prefix(struct constant_names *names, const char *prefix)
{
    size_t length = strspn(prefix, "_");
    length += strcspn(prefix + length, "_");
    if (!prefix[length + strspn(prefix + length, "_")] || matches(names, QUALIFIER, prefix))
        return true;
    if (!names->constants_by_prefix.entries.count)
        count_prefixes(names);
    const char *first = arena_substring(&names->arena, prefix, length);
    return name_map_get(&names->constants_by_prefix, prefix) ==
           name_map_get(&names->constants_by_prefix, first);
}

static bool selects(struct constant_names *names, const char *prefix)
{
    return matches(names, SELECTOR, prefix) || matches(names, JOINED_SELECTOR, prefix);
}

// X_ALARM_MAJOR and X_ALARM_MINOR alone are more likely two severities.
static bool has_more_of_a_version(struct constant_names *names, const char *prefix)
{
    static const char *const others[] = {"_PATCH",    "_PATCHLEVEL", "_PATCH_LEVEL", "_MICRO",
                                         "_SUBMINOR", "_REVISION",   "_REV",         "_RELEASE",
                                         "_BUILD",    "_VERSION"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (is_known(names, prefix, others[i]))
            return true;
    return false;
}

bool is_version_name(struct constant_names *names, const char *name)
{
    const char *prefix = before(names, VERSION_SUFFIX, name);
    if (prefix && matches(names, SELECTOR, prefix))
        return false;
    if (prefix &&
        (matches(names, NUMBERED_PART, name) || is_known(names, prefix, "_VERSION_MAJOR")))
        return true;
    if (prefix)
        return !matches(names, JOINED_SELECTOR, prefix) &&
               (is_known(names, prefix, "_MAJOR_VERSION") || is_library_prefix(names, prefix));

    // Not ROW_MAJOR, nor HTTP_PATCH.
    prefix = before(names, BARE_PART, name);
    return prefix && !selects(names, prefix) &&
           is_known(names, prefix,
                    strcasestr(name + strlen(prefix), "MAJOR") ? "_MINOR" : "_MAJOR") &&
           (is_library_prefix(names, prefix) || has_more_of_a_version(names, prefix));
}

bool may_name_version(struct constant_names *names, const char *name)
{
    return matches(names, VERSION_HINT, name) && !is_agreed_name(names, name);
}

bool is_version_part(struct constant_names *names, const char *name)
{
    const char *prefix = before(names, BARE_PART, name);
    return prefix && !selects(names, prefix) &&
           (is_known(names, prefix, "_MAJOR_VERSION") || is_known(names, prefix, "_VERSION_MAJOR"));
}

// A year, less the month and day if they are written 2022-12-11; YYMMDD; YYYYMMDD; or Unix time.
static bool can_be_date(uint64_t value)
{
    bool has_day = value % 100 - 1 < 31 && value / 100 % 100 - 1 < 12;
    return value & (value - 1) &&
           ((value > 1900 && value < 2200) || (value > 900000000 && value < 4000000000) ||
            (has_day && ((value > 100000 && value < 1000000) || (value / 10000 - 1900 < 300))));
}

bool is_build_stamp(struct constant_names *names, const char *name, uint64_t value)
{
    name = name_as_macro(&names->arena, name);
    const char *prefix = before(names, STAMP, name);
    if (!prefix && can_be_date(value))
        prefix = before(names, DATE, name);
    return prefix && !selects(names, prefix);
}

bool is_agreed_name(struct constant_names *names, const char *name)
{
    return matches(names, AGREED, name_as_macro(&names->arena, name));
}

static bool is_build_path(struct constant_names *names, const char *name, const char *text)
{
    return !matches(names, RENDEZVOUS_NAME, name) && !matches(names, FIXED_PATH, text) &&
           (matches(names, INSTALL_PATH, text) || matches(names, FOLDER_NAME, name));
}

bool describes_release(struct constant_names *names, const char *name, const char *text)
{
    name = name_as_macro(&names->arena, name);
    if (starts_with(text, "\"/"))
        return is_build_path(names, name, text);
    bool has_digit = strpbrk(text, "0123456789");
    const char *last_word = strrchr(name, '_');
    // X_BUILD_DATE is a key if it is "build-date".
    if (!has_digit && strcasestr(text, last_word ? last_word + 1 : name))
        return false;
    if (has_digit && *text == '"' && matches(names, DATED_TEXT, text) && !strstr(text, "://"))
        return !matches(names, AGREED, name) && !matches(names, SELECTOR, name);
    const char *prefix = before(names, BUILD_FACT, name);
    if (!prefix && has_digit)
        prefix = before(names, NUMBERED_FACT, name);
    return prefix && !matches(names, AGREED, prefix) && !matches(names, SELECTOR, prefix);
}
