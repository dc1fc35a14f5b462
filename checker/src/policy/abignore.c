#include "policy/abignore.h"

#include "model/names.h"
#include "policy/ini_file.h"
#include "policy/ini_value.h"
#include "policy/regex_globs.h"
#include "util/file.h"

struct property {
    const char *key, *value;
    bool is_list, is_used;
};

struct suppression {
    const char *kind;
    unsigned line;
    VEC(struct property) properties;
    const char *obstacle; // why it cannot be carried over, or NULL
};

struct importer {
    struct arena arena;
    const char *path;
    struct suppression current; // its `kind` is NULL before the first
    text_buffer carried, left_out;
    struct imported *imported;
};

// The value, or NULL. The property then counts as carried over.
static const char *take(struct importer *importer, const char *key)
{
    FOR_EACH (property, importer->current.properties) {
        if (same_text(property->key, key) && !property->is_list && !property->is_used) {
            property->is_used = true;
            return property->value;
        }
    }
    return NULL;
}

// Takes the property only if it has one of the values, which are separated by spaces.
static bool take_if(struct importer *importer, const char *key, const char *values)
{
    FOR_EACH (property, importer->current.properties)
        if (same_text(property->key, key) && !strchr(property->value, ' ') &&
            strstr(arena_printf(&importer->arena, " %s ", values),
                   arena_printf(&importer->arena, " %s ", property->value)))
            return take(importer, key) != NULL;
    return false;
}

// From KEY, or else KEY_regexp. False if there is neither.
static bool take_globs(struct importer *importer, const char *key, string_list *globs)
{
    struct arena *arena = &importer->arena;
    const char *name = take(importer, key);
    const char *regex = name ? NULL : take(importer, arena_printf(arena, "%s_regexp", key));
    if (name)
        VEC_PUSH(*globs, glob_of_name(arena, canonical_name(arena, name)));
    else if (regex && !regex_to_globs(arena, regex, globs))
        importer->current.obstacle = arena_printf(arena, "no globs match just what %s does", regex);
    return name || regex;
}

static const char *translate_type(struct importer *importer, string_list *globs)
{
    if (!take_globs(importer, "name", globs))
        importer->current.obstacle = "it names no type";
    take_if(importer, "type_kind", "struct class union typedef");
    if (!take_if(importer, "has_data_member_inserted_at", "end"))
        return "private-types";
    take_if(importer, "accessed_through", "pointer reference reference-or-pointer");
    take_if(importer, "has_size_change", "yes true");
    return "extensible-types";
}

static const char *translate_symbol(struct importer *importer, string_list *globs)
{
    AUTO_VEC string_list names = {0};
    AUTO_VEC string_list versions = {0};
    bool has_name =
        take_globs(importer, "name", &names) || take_globs(importer, "symbol_name", &names);
    if (!take_globs(importer, "symbol_version", &versions) && !has_name)
        importer->current.obstacle = "it names no symbol or version";
    if (!has_name)
        VEC_PUSH(names, "*");
    FOR_EACH (name, names) {
        if (!versions.count)
            VEC_PUSH(*globs, *name);
        FOR_EACH (version, versions)
            VEC_PUSH(*globs, arena_printf(&importer->arena, "%s@%s", *name, *version));
    }
    take_if(importer, "change_kind", "all");
    take(importer, "allow_other_aliases");
    return "private-symbols";
}

// Nothing in it may end the comment, or reach a terminal as a control.
static void append_comment(text_buffer *out, const char *text)
{
    text_append(out, "# ");
    for (; *text; text++)
        text_printf(out, *text < ' ' || *text > '~' || starts_with(text, "##") ? "\\x%02x" : "%c",
                    (unsigned char)*text);
    text_append(out, "\n");
}

// The wildcards stay as they are, and all else that the config's syntax knows is escaped.
static const char *spell_globs(struct arena *arena, const char *key, const string_list *globs)
{
    AUTO_VEC text_buffer text = {0};
    text_printf(&text, "%s =", key);
    FOR_EACH (glob, *globs) {
        text_append(&text, **glob ? " " : " \"\"");
        for (const char *at = *glob; *at; at++) {
            bool is_plain = *at >= ' ' && *at <= '~';
            text_printf(&text,
                        !is_plain                  ? "\\x%02x"
                        : strchr(" ,;#\"'<(", *at) ? "\\%c"
                                                   : "%c",
                        (unsigned char)*at);
        }
    }
    return text_take(&text, arena);
}

static void leave_out(struct importer *importer, const char *heading, const char *nearest)
{
    struct arena *arena = &importer->arena;
    text_buffer *out = &importer->left_out;
    importer->imported->left_out++;
    text_append(out, "\n");
    append_comment(
        out, arena_printf(arena, "Not carried over: %s: %s", heading, importer->current.obstacle));
    FOR_EACH (property, importer->current.properties)
        append_comment(out, arena_printf(arena, "    %s = %s", property->key, property->value));
    if (nearest)
        append_comment(out, arena_printf(arena, "  This line would excuse more: %s", nearest));
}

// A property that is left over narrows the suppression in a way that the config cannot.
static void end_suppression(struct importer *importer)
{
    struct suppression *current = &importer->current;
    struct arena *arena = &importer->arena;
    if (!current->kind)
        return;
    const char *label = take(importer, "label"), *key = NULL;
    take(importer, "drop");
    take(importer, "drop_artifact");
    AUTO_VEC string_list globs = {0};
    if (same_text(current->kind, "suppress_type"))
        key = translate_type(importer, &globs);
    else if (same_text(current->kind, "suppress_function") ||
             same_text(current->kind, "suppress_variable"))
        key = translate_symbol(importer, &globs);
    else
        current->obstacle = "the config has nothing of this kind";
    FOR_EACH (property, current->properties)
        if (property->is_list && current->obstacle)
            current->obstacle =
                arena_printf(arena, "a comma or brace makes the value of %s a list", property->key);
    const char *line = current->obstacle ? NULL : spell_globs(arena, key, &globs);
    FOR_EACH (glob, globs)
        if (!current->obstacle && same_text(key, "private-symbols") && !(*glob)[strspn(*glob, "*")])
            current->obstacle = "the config cannot tell all functions from all variables";
    FOR_EACH (property, current->properties)
        if (!property->is_used && !current->obstacle)
            current->obstacle = arena_printf(arena, "the config cannot say %s = %s", property->key,
                                             property->value);

    const char *heading =
        arena_printf(arena, "%s:%u [%s]", importer->path, current->line, current->kind);
    if (current->obstacle) {
        leave_out(importer, heading, line);
    } else {
        append_comment(&importer->carried,
                       label ? arena_printf(arena, "%s %s", heading, label) : heading);
        text_printf(&importer->carried, "%s\n", line);
        importer->imported->carried++;
    }
    free(current->properties.items);
    *current = (struct suppression){0};
}

// As in libabigail, ; and # start a comment anywhere, and a backslash takes the next character as
// it is or continues the line. `is_list` says that a comma or brace was not escaped.
static const char *take_line(struct arena *arena, const char **rest, unsigned *number,
                             bool *is_list)
{
    AUTO_VEC text_buffer line = {0};
    const char *at = *rest + strspn(*rest, INI_BLANKS);
    for (*is_list = false; *at && !strchr("\r\n;#", *at); at++) {
        bool is_escape = *at == '\\' && at[1];
        *is_list |= strchr(",{", *at) != NULL;
        at += is_escape + (is_escape && starts_with(at + 1, "\r\n"));
        *number += *at == '\n';
        text_append_bytes(&line, at, *at != '\n');
    }
    at += strcspn(at, "\r\n");
    *rest = at + (starts_with(at, "\r\n") ? 2 : *at != '\0');
    ++*number;
    while (line.count && strchr(INI_BLANKS, VEC_LAST(line)))
        line.count--;
    return text_take(&line, arena);
}

static bool read_line(struct importer *importer, const char *line, unsigned number, bool is_list,
                      struct error *error)
{
    struct arena *arena = &importer->arena;
    if (*line == '[' && ends_with(line, "]")) {
        end_suppression(importer);
        line += 1 + strspn(line + 1, INI_BLANKS);
        importer->current.kind = arena_substring(arena, line, strcspn(line, INI_BLANKS "]"));
        importer->current.line = number;
        return true;
    }
    if (!importer->current.kind)
        return FAIL(error, "%s:%u: expected a section such as [suppress_type]", importer->path,
                    number);
    size_t length = strcspn(line, INI_BLANKS "=");
    const char *value = line + length + strspn(line + length, INI_BLANKS);
    value += *value == '=';
    VEC_PUSH(importer->current.properties,
             (struct property){arena_substring(arena, line, length),
                               value + strspn(value, INI_BLANKS),
                               is_list && !starts_with(line, "label"), false});
    return true;
}

bool abignore_import(const char *path, struct imported *imported, struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    if (!read_text_file(path, INI_SIZE_LIMIT, &text, error))
        return false;
    struct importer importer = {.path = path, .imported = imported};
    bool was_read = true, is_list;
    unsigned number = 0;
    for (const char *rest = text.items; was_read && *rest;) {
        const char *line = take_line(&importer.arena, &rest, &number, &is_list);
        was_read = !*line || read_line(&importer, line, number, is_list, error);
    }
    end_suppression(&importer);
    text_printf(&imported->config, "[public]\n%s%s",
                importer.carried.count ? importer.carried.items : "",
                importer.left_out.count ? importer.left_out.items : "");
    free(importer.carried.items);
    free(importer.left_out.items);
    arena_deinit(&importer.arena);
    return was_read;
}
