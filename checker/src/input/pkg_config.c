#include "input/pkg_config.h"

#include <limits.h>

#include "util/file.h"
#include "util/map.h"
#include "util/path.h"

enum { FILE_SIZE_LIMIT = 64 * 1024 };

struct variables {
    struct name_map numbers; // 1 + an index in `values`
    string_list values;
};

static const char *expand(const struct variables *variables, char *text, struct arena *arena)
{
    AUTO_VEC text_buffer expanded = {0};
    for (char *start, *end;
         expanded.count < PATH_MAX && (start = strstr(text, "${")) && (end = strchr(start, '}'));
         text = end + 1) {
        *start = *end = '\0';
        uint32_t number = name_map_get(&variables->numbers, start + 2);
        text_printf(&expanded, "%s%.*s", text, PATH_MAX,
                    number && variables->values.items ? variables->values.items[number - 1] : "");
    }
    text_append(&expanded, text);
    return text_take(&expanded, arena);
}

// The longest tail of the folder that exists in the root, or in a prefix that holds the file.
static const char *find_folder(const char *folder, const char *path, const char *root,
                               struct arena *arena)
{
    for (const char *tail = path_clean(arena, "", folder); tail && strstr(tail, "/include");
         tail = strchr(tail + 1, '/')) {
        for (const char *above = path_folder(arena, path);
             path_within(above, root) && strlen(above) > 1; above = path_folder(arena, above))
            if (is_folder(path_join(arena, above, tail + 1)))
                return path_join(arena, above, tail + 1);
    }
    return NULL;
}

static void add_flags(char *flags, const char *path, const char *root, struct arena *arena,
                      string_list *folders, string_list *defines)
{
    char *rest;
    for (char *flag = strtok_r(flags, " \t\"'", &rest); flag;
         flag = strtok_r(NULL, " \t\"'", &rest)) {
        // A value in quotes has been cut off.
        if (starts_with(flag, "-D") && flag[2] && !ends_with(flag, "=") && !strchr(flag, '\\'))
            VEC_PUSH(*defines, flag + 2);
        const char *folder =
            starts_with(flag, "-I") ? find_folder(flag + 2, path, root, arena) : NULL;
        FOR_EACH (known, *folders)
            if (same_text(*known, folder))
                folder = NULL;
        if (folder)
            VEC_PUSH(*folders, folder);
    }
}

void read_pkg_config_flags(const char *path, const char *root, struct arena *arena,
                           string_list *folders, string_list *defines)
{
    AUTO_VEC text_buffer text = {0};
    struct error reported_on_compiling;
    if (!read_text_file(path, FILE_SIZE_LIMIT, &text, &reported_on_compiling))
        return;
    struct variables variables = {0};
    char *rest;
    for (char *line = strtok_r(text.items, "\r\n", &rest); line;
         line = strtok_r(NULL, "\r\n", &rest)) {
        char *sign = line + strcspn(line, "=:");
        bool assigns = *sign == '=';
        if (!*sign)
            continue;
        char *value =
            arena_string(arena, expand(&variables, sign + 1 + strspn(sign + 1, " "), arena));
        line[strcspn(line, "=: ")] = '\0';
        if (assigns) {
            VEC_PUSH(variables.values, value);
            name_map_entry(&variables.numbers, line)->value = (uint32_t)variables.values.count;
        } else if (strcasecmp(line, "Cflags") == 0) {
            add_flags(value, path, root, arena, folders, defines);
        }
    }
    name_map_deinit(&variables.numbers);
    free(variables.values.items);
}
