#include "elf/debuginfod.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "util/lazy_library.h"
#include "util/text.h"

#define FUNCTIONS(X) X(debuginfod_begin) X(debuginfod_find_debuginfo) X(debuginfod_end)

static struct {
    FUNCTIONS(LAZY_POINTER)
} library;

static debuginfod_client *client;

static void end_client(void)
{
    library.debuginfod_end(client);
}

bool fetching_enable(struct error *error)
{
    static const char *const names[] = {FUNCTIONS(LAZY_NAME) NULL};
    const char *servers = getenv(DEBUGINFOD_URLS_ENV_VAR);
    if (!servers || !servers[strspn(servers, " ")])
        return FAIL(error, "--debuginfod needs the servers' addresses in DEBUGINFOD_URLS");
    if (!load_library("libdebuginfod.so.1", names, &library, error))
        return FAIL_IN(error, "--debuginfod");
    client = library.debuginfod_begin();
    if (!client)
        return FAIL(error, "--debuginfod: cannot start the client");
    atexit(end_client);
    return true;
}

bool fetching_is_enabled(void)
{
    return client;
}

const char *fetch_debug_file(const uint8_t *build_id, size_t length, struct arena *arena,
                             struct error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    AUTO_FREE char *path = NULL;
    pthread_mutex_lock(&lock);
    int descriptor = library.debuginfod_find_debuginfo(client, build_id, (int)length, &path);
    pthread_mutex_unlock(&lock);
    if (descriptor == -ENOENT)
        error_set(error, "no debuginfod server has its debug file");
    else if (descriptor < 0)
        error_set(error, "debuginfod failed: %s", strerror(-descriptor));
    else
        close(descriptor);
    return descriptor < 0 ? NULL : arena_string(arena, path);
}
