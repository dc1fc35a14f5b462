#include "input/kind.h"

#include "elf/elf_file.h"
#include "util/file.h"

enum input_kind input_kind_of(const char *path)
{
    if (is_folder(path))
        return INPUT_FOLDER;
    if (is_elf_file(path))
        return INPUT_ELF;
    return ends_with(path, ".a") ? INPUT_STATIC_ARCHIVE : INPUT_BASELINE;
}

bool is_release(const char *path)
{
    enum input_kind kind = input_kind_of(path);
    return kind == INPUT_FOLDER || kind == INPUT_PACKAGE;
}

bool is_binary(const char *path)
{
    enum input_kind kind = input_kind_of(path);
    return kind == INPUT_ELF || kind == INPUT_STATIC_ARCHIVE;
}

bool refuse_input(const char *path, struct error *error)
{
    if (is_folder(path))
        return FAIL(error, "%s: a folder, where a library or a baseline is needed", path);
    return FAIL(error, "%s: a static archive; link it into a shared library, or name one object",
                path);
}
