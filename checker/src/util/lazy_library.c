#include "util/lazy_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool find_functions(void *library, const char *const *names, char *pointers)
{
    for (; *names; names++, pointers += sizeof(void *)) {
        void *function = dlsym(library, *names);
        if (!function)
            return false;
        // Another thread may be calling it already.
        if (memcmp(pointers, &function, sizeof function) != 0)
            memcpy(pointers, &function, sizeof function);
    }
    return true;
}

bool load_library(const char *soname, const char *const *names, void *pointers, struct error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *library = dlopen(soname, RTLD_LAZY);
    bool loaded = (library && find_functions(library, names, pointers)) ||
                  FAIL(error, "%s is needed for this; install it (%s)", soname, dlerror());
    pthread_mutex_unlock(&lock);
    return loaded;
}
