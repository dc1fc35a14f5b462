#include "input/kind.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "baseline/baseline.h"
#include "elf/foreign.h"
#include "input/package.h"
#include "util/file.h"
#include "util/path.h"

enum { TAR_MAGIC_OFFSET = 257 };

struct head {
    char bytes[FOREIGN_HEAD_SIZE + 1];
    size_t length;
};

// Opening a pipe to look would use up its writer.
static void read_head(const char *path, struct head *head)
{
    struct stat status;
    *head = (struct head){0};
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    ssize_t length = read(descriptor, head->bytes, FOREIGN_HEAD_SIZE);
    head->length = length > 0 ? (size_t)length : 0;
    close(descriptor);
}

bool is_named_like_a_package(const char *path)
{
    static const char *const globs[] = {"*.deb",     "*.ddeb",      "*.rpm",      "*.conda",
                                        "*.tar",     "*.tar.[gx]z", "*.tar.bz2",  "*.tar.zst",
                                        "*.tar.lz4", "*.tar.lz",    "*.tar.lzma", "*.tar.Z",
                                        "*.t[gx]z",  "*.tbz2",      "*.tzst"};
    for (size_t i = 0; i < COUNT_OF(globs); i++)
        if (fnmatch(globs[i], path_name(path), FNM_PERIOD) == 0)
            return true;
    return false;
}

// A damaged package is a package, so that the message says what is wrong with it.
static bool is_package(const char *path, const struct head *head)
{
    bool is_binary = strlen(head->bytes) < head->length;
    return starts_with(head->bytes, "\xed\xab\xee\xdb") || starts_with(head->bytes, "PK\3\4") ||
           (is_binary && (starts_with(head->bytes + TAR_MAGIC_OFFSET, "ustar") ||
                          is_named_like_a_package(path) || holds_an_archive(path)));
}

enum input_kind input_kind_of(const char *path)
{
    if (is_folder(path))
        return INPUT_FOLDER;
    struct head head;
    read_head(path, &head);
    if (starts_with(head.bytes, ELFMAG))
        return INPUT_ELF;
    if (starts_with(head.bytes, ARMAG))
        return starts_with(head.bytes + SARMAG, "debian-binary") ? INPUT_PACKAGE
                                                                 : INPUT_STATIC_ARCHIVE;
    if (strstr(head.bytes, BASELINE_MAGIC " "))
        return INPUT_BASELINE;
    if (is_package(path, &head))
        return INPUT_PACKAGE;
    return describe_foreign(head.bytes, head.length) ? INPUT_FOREIGN : INPUT_BASELINE;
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

bool is_linker_script_file(const char *path)
{
    struct head head;
    read_head(path, &head);
    return is_linker_script(head.bytes, head.length);
}

bool refuse_input(const char *path, struct error *error)
{
    struct head head;
    read_head(path, &head);
    switch (input_kind_of(path)) {
    case INPUT_FOLDER:
        return FAIL(error, "%s: a folder, where a library or a baseline is needed", path);
    case INPUT_PACKAGE:
        return FAIL(error, "%s: a package, where a library or a baseline is needed", path);
    case INPUT_STATIC_ARCHIVE:
        return FAIL(error, "%s: a static archive, where a shared library is needed", path);
    case INPUT_FOREIGN:
        return FAIL(error, "%s: not an ELF file, nor a baseline, but %s", path,
                    describe_foreign(head.bytes, head.length));
    case INPUT_ELF:
    case INPUT_BASELINE:
        break;
    }
    return FAIL(error, "%s: cannot be read as an ELF file", path);
}
