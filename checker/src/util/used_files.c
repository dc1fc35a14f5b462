#include "util/used_files.h"

#include <pthread.h>

#include "util/map.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map used;

uint64_t file_identity(const struct stat *status)
{
    return hash_mix(hash_mix(0, status->st_dev), status->st_ino);
}

static void note(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return;
    pthread_mutex_lock(&lock);
    *map_slot(&used, file_identity(status)) = 1;
    pthread_mutex_unlock(&lock);
}

void note_used_descriptor(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0)
        note(&status);
}

void note_used_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        note(&status);
}

bool was_used(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    pthread_mutex_lock(&lock);
    bool found = map_get(&used, file_identity(&status));
    pthread_mutex_unlock(&lock);
    return found;
}
