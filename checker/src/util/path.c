#include "util/path.h"

#include <libgen.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(struct arena *arena, const char *path)
{
    return dirname(arena_string(arena, path));
}

const char *path_join(struct arena *arena, const char *folder, const char *path)
{
    if (*path == '/' || same_text(folder, "."))
        return path;
    return arena_printf(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", path);
}

char *path_clean(struct arena *arena, const char *folder, const char *path)
{
    char *joined = arena_printf(arena, "%s/%s", path[0] == '/' ? "" : folder, path);
    char *clean = arena_allocate(arena, strlen(joined) + 2, 1), *end = clean, *rest;
    for (char *part = strtok_r(joined, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        if (same_text(part, "..") && end > clean)
            *(end = strrchr(clean, '/')) = '\0';
        else if (!same_text(part, ".") && !same_text(part, ".."))
            end = stpcpy(stpcpy(end, "/"), part);
    }
    return clean;
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_resolve(struct arena *arena, const char *path)
{
    AUTO_FREE char *resolved = realpath(path, NULL);
    return arena_string(arena, resolved);
}
