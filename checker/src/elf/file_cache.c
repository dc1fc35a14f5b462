#include "elf/file_cache.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void classify(struct known_file *file, enum file_kind kind, const char *problem)
{
    file->kind = kind;
    if (problem)
        file->problem = memcpy(allocate(strlen(problem) + 1, 1), problem, strlen(problem));
}

static void classify_failure(struct known_file *file, int number)
{
    classify(file,
             number == ENOENT   ? FILE_ABSENT
             : number == EACCES ? FILE_DENIED
                                : FILE_UNREACHABLE,
             strerror(number));
}

static uint16_t half_word(const struct known_file *file, uint16_t stored)
{
    return file->architecture.big_endian ? be16toh(stored) : le16toh(stored);
}

static void read_linked_file(struct known_file *file, const char *path, const Elf32_Ehdr *header)
{
    struct error error;
    if (!linkage_read(path, &file->linkage, &error)) {
        size_t named = starts_with(error.message, path) ? strlen(path) : 0;
        classify(file, FILE_DAMAGED, error.message + named + strspn(error.message + named, ": "));
        return;
    }
    const struct linkage *linkage = &file->linkage;
    uint8_t system = header->e_ident[EI_OSABI];
    file->architecture = linkage->architecture;
    if (!linkage->is_dynamic && !linkage->has_code)
        classify(file, FILE_INERT, "holds only debug information");
    else if (!linkage->is_dynamic)
        classify(file, FILE_STATIC, "is a static program");
    else if (linkage->is_program || half_word(file, header->e_type) == ET_EXEC)
        classify(file, FILE_DYNAMIC, "is a program");
    else if (system != ELFOSABI_SYSV && system != ELFOSABI_GNU && system != ELFOSABI_ARM_AEABI)
        classify(file, FILE_DYNAMIC, "is for another operating system");
    else
        classify(file, FILE_DYNAMIC, NULL);
}

// The fields that are read here are in the same place in both classes.
static void read_regular_file(struct known_file *file, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Elf32_Ehdr header = {0};
    ssize_t length = descriptor < 0 ? -1 : read(descriptor, &header, sizeof header);
    int failure = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (length < 0) {
        classify_failure(file, failure);
    } else if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
        classify(file, FILE_NOT_ELF, length ? "is not an ELF file" : "is empty");
    } else if ((size_t)length < sizeof header) {
        classify(file, FILE_DAMAGED, "its ELF header is cut short");
    } else {
        file->architecture.bits = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
        file->architecture.big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
        file->architecture.machine = half_word(file, header.e_machine);
        uint16_t type = half_word(file, header.e_type);
        if (type == ET_DYN || type == ET_EXEC)
            read_linked_file(file, path, &header);
        else
            classify(file, FILE_INERT, "is not a linked file");
    }
}

struct known_file *known_file_read(const char *path, const struct stat *status)
{
    struct known_file *file = allocate(1, sizeof *file);
    file->identity = file_identity(status);
    file->size = (uint64_t)status->st_size;
    if (S_ISREG(status->st_mode))
        read_regular_file(file, path);
    else
        classify(file, FILE_NOT_ELF, "is not a regular file");
    return file;
}

struct known_file *known_file_failed(int failure)
{
    struct known_file *file = allocate(1, sizeof *file);
    file->identity = (uint64_t)failure;
    classify_failure(file, failure);
    return file;
}

void known_file_free(struct known_file *file)
{
    linkage_deinit(&file->linkage);
    free(file->problem);
    free(file);
}

void file_cache_deinit(struct file_cache *cache)
{
    FOR_EACH (file, cache->files)
        known_file_free(*file);
    free(cache->files.items);
    name_map_deinit(&cache->by_path);
    map_deinit(&cache->by_identity);
    arena_deinit(&cache->arena);
}

struct known_file *file_cache_find(const struct file_cache *cache, uint64_t identity)
{
    uint32_t number = map_get(&cache->by_identity, identity);
    return number ? cache->files.items[number - 1] : NULL;
}

void file_cache_add(struct file_cache *cache, struct known_file *file)
{
    VEC_PUSH(cache->files, file);
    *map_slot(&cache->by_identity, file->identity) = (uint32_t)cache->files.count;
}

// All the paths that fail in one way share an entry.
static uint32_t look_up(struct file_cache *cache, const char *path)
{
    struct stat status;
    int failure = stat(path, &status) == 0 ? 0 : errno;
    uint64_t identity = failure ? (uint64_t)failure : file_identity(&status);
    if (!file_cache_find(cache, identity))
        file_cache_add(cache,
                       failure ? known_file_failed(failure) : known_file_read(path, &status));
    return map_get(&cache->by_identity, identity);
}

struct known_file *file_cache_get(struct file_cache *cache, const char *path)
{
    uint32_t number = name_map_get(&cache->by_path, path);
    if (!number) {
        number = look_up(cache, path);
        name_map_entry(&cache->by_path, arena_string(&cache->arena, path))->value = number;
    }
    return cache->files.items[number - 1];
}
