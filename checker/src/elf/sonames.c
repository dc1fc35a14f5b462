#include "elf/sonames.h"

static size_t stem_length(const char *name)
{
    const char *suffix = strstr(name, ".so");
    size_t length = suffix ? (size_t)(suffix - name) : strlen(name), start = length;
    while (start && strchr("0123456789.", name[start - 1]))
        start--;
    // In libx-2.1.so and libpython3.11.so they are a release; in libmp3.so, part of the name.
    if (start && start < length && name[start - 1] == '-')
        return start - 1;
    return memchr(name + start, '.', length - start) ? start : length;
}

bool same_library_stem(const char *a, const char *b)
{
    size_t length = stem_length(a);
    return length == stem_length(b) && strncmp(a, b, length) == 0;
}

bool extends_library_stem(const char *name, const char *library)
{
    size_t length = stem_length(library);
    return length < stem_length(name) && strncmp(name, library, length) == 0 &&
           (name[length] == '_' || name[length] == '-');
}
