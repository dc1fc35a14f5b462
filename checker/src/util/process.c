#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void collect(int descriptor, text_buffer *text)
{
    char bytes[64 * 1024];
    text->count = 0;
    text_append(text, "");
    for (ssize_t length; (length = pread(descriptor, bytes, sizeof bytes, (off_t)text->count)) > 0;)
        text_append_bytes(text, bytes, (size_t)length);
    close(descriptor);
}

static int spawn(const string_list *arguments, int out, int err, pid_t *child)
{
    AUTO_VEC string_list terminated = {0};
    FOR_EACH (argument, *arguments)
        VEC_PUSH(terminated, *argument);
    VEC_PUSH(terminated, NULL);

    AUTO_VEC string_list environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "LC_ALL="))
            VEC_PUSH(environment, *variable);
    VEC_PUSH(environment, "LC_ALL=C");
    VEC_PUSH(environment, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    int failure = posix_spawnp(child, arguments->items[0], &actions, NULL,
                               (char *const *)terminated.items, (char *const *)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_run(const string_list *arguments, struct process_output *output, struct error *error)
{
    // Files in memory cannot fill up and block the child, as two pipes could.
    int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC);
    pid_t child = 0;
    int status = 0;
    int failure = out < 0 || err < 0 ? errno : spawn(arguments, out, err, &child);
    if (!failure && waitpid(child, &status, 0) < 0)
        failure = errno;
    collect(out, &output->out);
    collect(err, &output->err);
    output->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return !failure || FAIL(error, "cannot run %s: %s", arguments->items[0], strerror(failure));
}

void process_output_deinit(struct process_output *output)
{
    free(output->out.items);
    free(output->err.items);
    *output = (struct process_output){0};
}
