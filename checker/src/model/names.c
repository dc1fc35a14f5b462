#include "model/names.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>

// Each name repeats those within it, so all of them could take quadratic room.
enum { ARGUMENT_NAME_LIMIT = 256 };

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' ||
           character & 0x80;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_name_character(text[length]))
        length++;
    return length;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && starts_with(text, word);
}

static enum type_kind take_keyword(const char **text)
{
    static const struct {
        const char *word;
        enum type_kind kind;
    } keywords[] = {{"struct ", TYPE_STRUCT},
                    {"class ", TYPE_STRUCT},
                    {"union ", TYPE_UNION},
                    {"enum ", TYPE_ENUM}};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (starts_with(*text, keywords[i].word)) {
            *text += strlen(keywords[i].word);
            *text += strspn(*text, " ");
            return keywords[i].kind;
        }
    }
    return TYPE_NONE;
}

const char *without_keyword(const char *text)
{
    take_keyword(&text);
    return text;
}

struct qualified_name name_split(const char *text)
{
    struct qualified_name split = {.kind = take_keyword(&text)};
    split.name = split.last = text;
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        // An operator's name may have brackets that do not pair, or the scopes of a type.
        if (at == split.last && is_word(at, word_length(at), "operator")) {
            size_t brackets = starts_with(at, "operator()") ? strlen("operator()") : 0;
            split.stem_length = brackets ? brackets : strcspn(at, "(");
            return split;
        }
        if (strchr("<([{", *at))
            depth++;
        else if (strchr(">)]}", *at) && depth)
            depth--;
        else if (!depth && at[0] == ':' && at[1] == ':')
            split.last = ++at + 1;
    }
    split.stem_length = strcspn(split.last, "<([");
    return split;
}

const char *name_scope(struct arena *arena, const char *text)
{
    struct qualified_name split = name_split(text);
    size_t length = (size_t)(split.last - split.name);
    return arena_substring(arena, split.name, length ? length - strlen("::") : 0);
}

void list_argument_names(struct arena *arena, const char *text, string_list *names)
{
    static const char marks[] = "<>(), *&";
    for (const char *at = strchr(text, '<'); at && *(at += strspn(at, marks));
         at += strcspn(at, marks)) {
        const char *end = at;
        for (size_t depth = 0; *end && (depth || *end == '<' || !strchr(marks, *end)); end++)
            depth += (*end == '<') - (*end == '>');
        if (*at != ':')
            VEC_PUSH(*names, arena_substring(arena, at, (size_t)(end - at)));
        if (names->count == ARGUMENT_NAME_LIMIT)
            return;
    }
}

// Appends the built-in type that a run of words such as "long unsigned int" names, if one does.
static const char *respell_built_in(const char *at, text_buffer *out)
{
    enum { SIGNED, UNSIGNED, SHORT, LONG, INT, CHAR, INT128, DOUBLE, WORD_COUNT };
    static const char *const words[] = {"signed", "unsigned", "short",    "long",
                                        "int",    "char",     "__int128", "double"};
    unsigned counts[WORD_COUNT] = {0};
    const char *end = NULL;
    for (;; at = end + (*end == ' ')) {
        size_t length = word_length(at), i = 0;
        while (i < WORD_COUNT && !is_word(at, length, words[i]))
            i++;
        if (i == WORD_COUNT)
            break;
        counts[i]++;
        end = at + length;
    }
    if (!end)
        return NULL;
    counts[SIGNED] &= counts[CHAR];
    counts[INT] =
        !(counts[SHORT] || counts[LONG] || counts[CHAR] || counts[INT128] || counts[DOUBLE]);
    const char *space = "";
    for (size_t i = 0; i < WORD_COUNT; i++)
        for (; counts[i]; counts[i]--, space = " ")
            text_printf(out, "%s%s", space, words[i]);
    return end;
}

// Where the type that ends at `end` starts.
static size_t start_of_type(const text_buffer *out, size_t end)
{
    size_t depth = 0;
    for (size_t at = end; at; at--) {
        char character = out->items[at - 1];
        if (strchr(">)", character))
            depth++;
        else if (!depth && strchr("<(,", character))
            return at + (character == ',');
        else if (strchr("<(", character))
            depth--;
    }
    return 0;
}

static const char *respell_word(const char *at, size_t length, text_buffer *out)
{
    char previous = out->count ? VEC_LAST(*out) : ' ';
    bool follows_type = is_name_character(previous) || previous == '>';
    bool is_qualifier =
        out->items && (is_word(at, length, "const") || is_word(at, length, "volatile"));
    size_t start = follows_type && is_qualifier ? start_of_type(out, out->count) : 0;
    if (follows_type && is_qualifier && !same_text(out->items + start, "const")) {
        start += starts_with(out->items + start, "const ") ? strlen("const ") : 0;
        size_t tail = out->count - start;
        text_printf(out, "%*s", (int)length + 1, "");
        memmove(out->items + start + length + 1, out->items + start, tail);
        memcpy(out->items + start, at, length);
        out->items[start + length] = ' ';
        return at + length;
    }
    text_append(out, follows_type || (previous == ')' && !isdigit((unsigned char)*at)) ? " " : "");
    if (is_word(at, length, "__complex__")) {
        text_append(out, "_Complex");
        return at + length;
    }
    const char *end = respell_built_in(at, out);
    if (end)
        return end;
    // A number loses its suffix.
    text_append_bytes(out, at, isdigit((unsigned char)*at) ? strspn(at, "0123456789") : length);
    return at + length;
}

// The text ends in a list of template arguments. Drops the last if it is the usual one for the
// first, as ", std::allocator<int>" is for "int". People leave those out too.
static bool drop_default_argument(text_buffer *out)
{
    static const char *const names[] = {"allocator<", "char_traits<", "default_delete<"};
    if (VEC_LAST(*out) != '>')
        return false;
    size_t last = start_of_type(out, out->count), first = last, first_end = 0;
    const char *inner = out->items + last;
    if (last < 2 || inner[-2] != ',' || !starts_with(inner, "std::"))
        return false;
    inner += starts_with(inner, "std::__1::") ? strlen("std::__1::") : strlen("std::");
    size_t i = 0;
    while (i < COUNT_OF(names) && !starts_with(inner, names[i]))
        i++;
    if (i == COUNT_OF(names))
        return false;
    inner += strlen(names[i]);
    while (first >= 2 && out->items[first - 2] == ',')
        first = start_of_type(out, first_end = first - 2);
    size_t length = first_end - first;
    if (strlen(inner) != length + 1 || strncmp(inner, out->items + first, length) != 0)
        return false;
    out->items[out->count = last - 2] = '\0';
    return true;
}

const char *canonical_name(struct arena *arena, const char *text)
{
    if (!strpbrk(text, "<[") || strnlen(text, NAME_LENGTH_LIMIT + 1) > NAME_LENGTH_LIMIT)
        return text;
    AUTO_VEC text_buffer out = {0};
    for (const char *at = text; *at;) {
        size_t length = word_length(at);
        if (length) {
            at = respell_word(at, length, &out);
        } else if (*at == '>' && out.count && drop_default_argument(&out)) {
            continue;
        } else if (starts_with(at, "[abi:") && strchr(at, ']')) {
            at = strchr(at, ']') + 1; // DWARF leaves ABI tags out
        } else {
            text_append_bytes(&out, at, *at != ' ');
            text_append(&out, *at++ == ',' ? " " : "");
        }
    }
    return text_take(&out, arena);
}

bool is_standard_name(const char *name)
{
    return starts_with(name, "std::") || starts_with(name, "__gnu_") ||
           starts_with(name, "__cxxabiv1::") || starts_with(name, "__pstl::");
}

static const char *module_separator(const char *symbol)
{
    return starts_with(symbol, "__") && symbol[2] ? strstr(symbol + 3, "_MOD_") : NULL;
}

enum language symbol_language(const char *symbol)
{
    if (starts_with(symbol, "_Z"))
        return LANGUAGE_CXX;
    return module_separator(symbol) ? LANGUAGE_FORTRAN : LANGUAGE_C;
}

struct demangling {
    text_buffer text;
    jmp_buf give_up;
};

// Substitutions let a short symbol stand for a name of gigabytes. This form of the demangler
// allocates nothing, so it can be left at any point.
static void collect(const char *text, size_t length, void *context)
{
    struct demangling *demangling = context;
    if (demangling->text.count + length > NAME_LENGTH_LIMIT)
        longjmp(demangling->give_up, 1);
    text_append_bytes(&demangling->text, text, length);
}

static bool run_demangler(const char *symbol, int options, struct demangling *demangling)
{
    if (setjmp(demangling->give_up))
        return false;
    return cplus_demangle_v3_callback(symbol, options, collect, demangling);
}

static const char *demangle_cxx(struct arena *arena, const char *symbol, int options)
{
    struct demangling demangling = {0};
    const char *name =
        run_demangler(symbol, options, &demangling) ? text_take(&demangling.text, arena) : NULL;
    free(demangling.text.items);
    return name;
}

const char *demangle_without_parameters(struct arena *arena, const char *symbol)
{
    return demangle_cxx(arena, symbol, DMGL_ANSI | DMGL_VERBOSE | DMGL_TYPES);
}

const char *demangle(struct arena *arena, const char *symbol)
{
    AUTO_FREE char *plain = allocate(strlen(symbol) + 1, 1);
    memcpy(plain, symbol, strcspn(symbol, "@"));
    const char *separator = module_separator(plain);
    if (separator)
        return arena_printf(arena, "%.*s::%s", (int)(separator - plain - 2), plain + 2,
                            separator + strlen("_MOD_"));
    return demangle_cxx(arena, plain, DMGL_PARAMS | DMGL_ANSI);
}

const char *source_name_of(struct arena *arena, const char *symbol)
{
    const char *name = symbol_language(symbol) == LANGUAGE_C ? NULL : demangle(arena, symbol);
    return name ? name : symbol;
}

const char *without_parameters(struct arena *arena, const char *name)
{
    struct qualified_name split = name_split(name);
    return arena_substring(arena, name, (size_t)(split.last - name) + split.stem_length);
}

bool symbol_matches(const string_list *globs, const char *symbol)
{
    if (matches_any(globs, symbol))
        return true;
    if (!globs->count || symbol_language(symbol) == LANGUAGE_C)
        return false;
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *source_name = source_name_of(&arena, symbol),
               *canonical = canonical_name(&arena, source_name);
    return matches_any(globs, source_name) || matches_any(globs, canonical) ||
           matches_any(globs, without_parameters(&arena, canonical));
}
