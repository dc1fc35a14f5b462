#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <paths.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/path.h"

enum { OPEN_FOLDERS = 16 };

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

// Not a fork: other threads are running, and a copy of this process could find their locks taken.
static int spawn_janitor(int watched)
{
    // After a signal, a thread or a compiler may still be adding files, and rm then fails.
    char *script = "trap '' HUP INT QUIT TERM; read -r nothing; left=100\n"
                   "until command -p rm -rf \"$1\" || [ $((left -= 1)) = 0 ]; do :; done";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, watched, STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int failure =
        posix_spawn(&janitor, _PATH_BSHELL, &actions, &attributes,
                    (char *[]){"sh", "-c", script, "abigate", root, NULL}, (char *[]){NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool start_janitor(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    int failure = spawn_janitor(ends[0]);
    close(ends[0]);
    lifeline = ends[1];
    errno = failure;
    if (failure)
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
    // A signal between making the root and starting the janitor would leave it behind.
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
