#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/path.h"

enum { OPEN_FOLDERS = 16, REMOVAL_ATTEMPTS = 100 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char root[PATH_MAX];
// A process of its own removes the root once the lifeline closes. That works after SIGKILL and
// after a crash, and leaves a signal handler nothing to do but wait.
static pid_t janitor;
static int lifeline = -1;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void scratch_remove(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static _Noreturn void run_janitor(int watched)
{
    setsid();
    dup2(watched, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char nothing;
    while (read(STDIN_FILENO, &nothing, 1) > 0)
        continue;
    // After a signal, a thread or a compiler may still be adding files.
    for (int i = 0; i < REMOVAL_ATTEMPTS && access(root, F_OK) == 0; i++)
        scratch_remove(root);
    _exit(0);
}

static void finish(void)
{
    close(lifeline);
    waitpid(janitor, NULL, 0);
}

static void finish_and_die(int number)
{
    finish();
    // Not SA_RESETHAND, with which a second signal to another thread would cut the wait short.
    signal(number, SIG_DFL);
    raise(number);
}

static void finish_on_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = finish_and_die}, current;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
}

static bool start_janitor(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    janitor = fork();
    if (janitor == 0)
        run_janitor(ends[0]);
    close(ends[0]);
    lifeline = ends[1];
    if (janitor < 0)
        return false;
    atexit(finish);
    finish_on_signals();
    return true;
}

static bool make_root(struct arena *arena, const char *parent)
{
    const char *resolved = path_resolve(arena, parent);
    if (!resolved)
        return false;
    // The janitor keeps this mask, so only the lifeline ends it.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    snprintf(root, sizeof root, "%s", path_join(arena, resolved, "abigate-XXXXXX"));
    bool made = mkdtemp(root), watched = made && start_janitor();
    if (made && !watched)
        rmdir(root);
    if (!watched)
        *root = '\0';
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return watched;
}

const char *scratch_folder(struct arena *arena, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    pthread_mutex_lock(&lock);
    const char *folder =
        *root || make_root(arena, parent) ? mkdtemp(arena_printf(arena, "%s/XXXXXX", root)) : NULL;
    if (!folder)
        error_set(error, "cannot create a folder in %s: %s", parent, strerror(errno));
    pthread_mutex_unlock(&lock);
    return folder;
}
