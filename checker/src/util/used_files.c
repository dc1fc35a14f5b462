#include "util/used_files.h"

#include <pthread.h>

#include "util/map.h"
#include "util/path.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map used;

uint64_t file_identity(const struct stat *status)
{
    return hash_mix(hash_mix(0, status->st_dev), status->st_ino);
}

// A file that is not there yet goes by its folder and name. 0 if it is no regular file.
static uint64_t identity_at(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISREG(status.st_mode) ? file_identity(&status) : 0;
    CLEANUP(arena_deinit) struct arena arena = {0};
    return stat(path_folder(&arena, path), &status) == 0
               ? hash_mix(file_identity(&status), hash_string(path_name(path)))
               : 0;
}

static void note(uint64_t identity)
{
    if (!identity)
        return;
    pthread_mutex_lock(&lock);
    *map_slot(&used, identity) = 1;
    pthread_mutex_unlock(&lock);
}

void note_used_descriptor(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        note(file_identity(&status));
}

void note_used_file(const char *path)
{
    note(identity_at(path));
}

bool was_used(const char *path)
{
    uint64_t identity = identity_at(path);
    pthread_mutex_lock(&lock);
    bool found = identity && map_get(&used, identity);
    pthread_mutex_unlock(&lock);
    return found;
}
