#include "compare/patterns.h"

#include <ctype.h>
#include <fnmatch.h>

#include "model/names.h"

// The words of a name in lower case, each after an underscore: "_k_color_max" for kColorMax__.
static void spell_words(const char *name, text_buffer *words)
{
    text_append(words, "_");
    name = name_split(name).last;
    name += strspn(name, "_");
    for (const char *at = name; *at; at++) {
        char letter = (char)tolower((unsigned char)*at);
        if (at > name && letter != *at && at[-1] != '_' &&
            (islower((unsigned char)at[-1]) || islower((unsigned char)at[1])))
            text_append(words, "_");
        text_append_bytes(words, &letter, 1);
    }
    while (words->count && VEC_LAST(*words) == '_')
        words->items[--words->count] = '\0';
}

static bool has_words(const char *const *globs, size_t count, const char *name)
{
    AUTO_VEC text_buffer words = {0};
    spell_words(name, &words);
    for (size_t i = 0; i < count; i++)
        if (fnmatch(globs[i], words.items, 0) == 0)
            return true;
    return false;
}

// Real members have such names too: pad_value, padding_left, reserved_bytes.
static bool goes_on_with_a_word(const char *name)
{
    static const char *const globs[] = {"_pad_[a-z]*", "_padding_[a-z]*", "_reserved_[a-z]*",
                                        "_spare_[a-z]*", "_unused_[a-z]*"};
    return *name != '_' && has_words(globs, COUNT_OF(globs), name);
}

bool is_surely_reserved(const struct public_patterns *patterns, const char *name)
{
    // Not "pad*", which would excuse a member called paddle.
    static const char *const defaults[] = {
        "_reserved*",
        "*_reserved[0-9]*",
        "*_reserved_[0-9]*",
        "_rsvd*",
        "_rsv",
        "_rsv[0-9]*",
        "_resv",
        "_resv[0-9_]*",
        "_unused*",
        "*_unused[0-9]*",
        "_spare",
        "_spare_*",
        "*_spare[0-9]*",
        "_pad",
        "_pad_*",
        "*_pad[0-9]*",
        "_pad[a-z][0-9]*",
        "_padbyte*",
        "_padbit*",
        "_padword*",
        "_padding*",
        "*_padding[0-9]*",
        "_filler*",
        "_dummy*",
    };
    if (patterns->reserved_members.count)
        return matches_any(&patterns->reserved_members, name);
    return has_words(defaults, COUNT_OF(defaults), name) && !goes_on_with_a_word(name);
}

// Nearly every name lacks all of these, and the globs are slow to find that out.
static bool has_reserved_stem(const char *name)
{
    static const char *const stems['z' + 1][4] = {['d'] = {"dummy"},
                                                  ['e'] = {"expansion"},
                                                  ['f'] = {"filler", "future"},
                                                  ['p'] = {"pad"},
                                                  ['r'] = {"reserved", "resv", "rsv"},
                                                  ['s'] = {"spare"},
                                                  ['u'] = {"unused"}};
    for (; *name; name++) {
        size_t letter = (unsigned char)*name | 0x20;
        for (size_t i = 0; letter < COUNT_OF(stems) && stems[letter][i]; i++)
            if ((name[1] | 0x20) == stems[letter][i][1] &&
                !strncasecmp(name, stems[letter][i], strlen(stems[letter][i])))
                return true;
    }
    return false;
}

bool is_reserved_member(const struct public_patterns *patterns, const char *name)
{
    static const char *const doubtful[] = {
        "*_reserved", "*_reserved_*", "*_unused",    "*_spare",           "*_pad",
        "*_padding",  "_future",      "_future_use", "_future_expansion", "_expansion"};
    if (patterns->reserved_members.count)
        return is_surely_reserved(patterns, name);
    if (!has_reserved_stem(name))
        return same_text(name, "__res");
    return is_surely_reserved(patterns, name) || goes_on_with_a_word(name) ||
           has_words(doubtful, COUNT_OF(doubtful), name);
}

static bool matches_qualified(const string_list *globs, const char *name)
{
    return globs->count && (matches_any(globs, name) || matches_any(globs, name_split(name).last));
}

bool is_ignored_constant(const struct public_patterns *patterns, const char *name)
{
    return matches_qualified(&patterns->ignored_constants, name);
}

bool is_end_marker_name(const struct public_patterns *patterns, const char *name)
{
    // Not any name with such a word in it, which would excuse OPT_MAX_SIZE and FIELD_LAST_NAME.
    static const char *const defaults[] = {
        "*_max",        "*_count",        "*_cnt",        "*_last",        "*_end",
        "*_num",        "*_nr",           "*_sentinel",   "_max_*",        "_last_*",
        "_num_*",       "_n_*",           "_nr_*",        "*_num_*s",      "*_n_*s",
        "*_max_value",  "*_max_enum",     "*_max_id",     "*_last*entry",  "*_last*code",
        "*_last*value", "*_last*type",    "*_end_marker", "*_end_of_list", "*_nb",
        "_nb_*",        "*_number_of_*s", "*_num_of_*s",  "*_lastone",     "*_max_code",
        "_k_num_*",     "_k_max_*",       "_k_last_*",    "*_maxbit",      "*_max_bit",
    };
    return patterns->end_markers.count ? matches_qualified(&patterns->end_markers, name)
                                       : has_words(defaults, COUNT_OF(defaults), name);
}

bool is_lower_bound_name(const char *name)
{
    static const char *const names[] = {"*_min", "*_first", "*_begin", "*_start", "*_cur"};
    return has_words(names, COUNT_OF(names), name);
}

bool marks_end_of(const char *marker, const char *name)
{
    static const char fillers[] = " max count cnt last end num nr n nb number of sentinel value k "
                                  "enum id entry marker list code maxbit bit ";
    AUTO_VEC text_buffer marker_words = {0}, words = {0}, word = {0};
    spell_words(marker, &marker_words);
    for (const char *part = name; part; part = strstr(part, "::") ? strstr(part, "::") + 2 : NULL) {
        word.count = 0;
        text_append_bytes(&word, part, strcspn(part, ":"));
        spell_words(word.items, &words);
    }
    text_append(&words, "_");
    for (const char *at = marker_words.items; *at++;) {
        int length = (int)strcspn(at, "_");
        word.count = 0;
        text_printf(&word, " %.*s ", length, at);
        bool is_filler = strstr(fillers, word.items);
        // NUM_CODECS counts CODEC_RAW.
        word.count = 0;
        text_printf(&word, "_%.*s", length - (length > 2 && at[length - 1] == 's'), at);
        if (!is_filler && !strstr(words.items, word.items))
            return false;
        at += length;
    }
    return true;
}
