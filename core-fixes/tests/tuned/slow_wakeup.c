// Preloaded, this pauses a helper thread of mpirun after it posts an event, so that the main thread
// runs the event first. A busy machine does the same now and then.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

void event_active(void *event, int reasons, short calls)
{
    void (*post)(void *, int, short) = dlsym(RTLD_NEXT, "event_active");
    post(event, reasons, calls);
    if (gettid() != getpid() && strcmp(program_invocation_short_name, "mpirun") == 0)
        usleep(20000);
}
