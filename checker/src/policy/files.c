#include "policy/files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "util/file.h"
#include "util/process.h"

#define BASELINE_SUFFIX ".abi"

// `words` ends in NULL.
static bool run_git(const char *folder, const char *const *words, struct process_output *output,
                    struct error *error)
{
    AUTO_VEC string_list arguments = {0};
    VEC_PUSH(arguments, "git");
    VEC_PUSH(arguments, "-C");
    VEC_PUSH(arguments, folder);
    for (; *words; words++)
        VEC_PUSH(arguments, *words);
    if (!process_run(&arguments, output, error))
        return false;
    const char *message = output->err.items;
    return !output->status || FAIL(error, "git: %.*s", (int)strcspn(message, "\n"), message);
}

bool commit_open(const char *ref, const char *folder, struct arena *arena, struct commit *commit,
                 struct error *error)
{
    CLEANUP(process_output_deinit) struct process_output output = {0};
    const char *wanted = arena_printf(arena, "%s^{commit}", ref);
    const char *words[] = {"rev-parse", "--verify", "--quiet", "--end-of-options", wanted, NULL};
    if (!run_git(folder, words, &output, error)) {
        if (output.status == 1)
            error_set(error, "git has no such commit; in a shallow clone, fetch it first");
        return FAIL_IN(error, "--against %s", ref);
    }
    const char *id = arena_substring(arena, output.out.items, strcspn(output.out.items, "\n"));
    *commit = (struct commit){.ref = ref, .id = id, .folder = folder};
    return true;
}

bool files_read(const struct commit *commit, const char *path, size_t limit, text_buffer *text,
                struct error *error)
{
    if (!commit)
        return read_text_file(path, limit, text, error);
    CLEANUP(process_output_deinit) struct process_output output = {0};
    AUTO_VEC text_buffer object = {0};
    text_printf(&object, "%s:./%s", commit->id, path);
    const char *words[] = {"cat-file", "blob", object.items, NULL};
    if (!run_git(commit->folder, words, &output, error))
        return FAIL_IN(error, "%s:%s", commit->ref, path);
    if (output.out.count > limit)
        return FAIL(error, "%s:%s: larger than the limit of %zu bytes", commit->ref, path, limit);
    text_append_bytes(text, output.out.items, output.out.count);
    return clean_text(text, 0, error) || FAIL_IN(error, "%s:%s", commit->ref, path);
}

// Hidden files are editors' locks and the like.
static void add_baseline_name(const char *file, struct arena *arena, string_list *names)
{
    if (*file != '.' && ends_with(file, BASELINE_SUFFIX))
        VEC_PUSH(*names, arena_substring(arena, file, strlen(file) - strlen(BASELINE_SUFFIX)));
}

static bool list_in_commit(const struct commit *commit, const char *folder, struct arena *arena,
                           string_list *names, struct error *error)
{
    CLEANUP(process_output_deinit) struct process_output output = {0};
    const char *inside = arena_printf(arena, "%s/", folder);
    const char *words[] = {"ls-tree", "-z", "--name-only", commit->id, "--", inside, NULL};
    if (!run_git(commit->folder, words, &output, error))
        return FAIL_IN(error, "%s:%s", commit->ref, folder);
    for (size_t at = 0; at < output.out.count; at += strlen(output.out.items + at) + 1)
        add_baseline_name(path_name(output.out.items + at), arena, names);
    return true;
}

static bool list_on_disk(const char *folder, struct arena *arena, string_list *names,
                         struct error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || FAIL(error, "%s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(listing));)
        add_baseline_name(entry->d_name, arena, names);
    closedir(listing);
    return true;
}

bool files_list_baselines(const struct commit *commit, const char *folder, struct arena *arena,
                          string_list *names, struct error *error)
{
    bool listed = commit ? list_in_commit(commit, folder, arena, names, error)
                         : list_on_disk(folder, arena, names, error);
    VEC_SORT(*names, compare_text_pointers);
    return listed;
}

const char *files_label(const struct commit *commit, struct arena *arena, const char *path)
{
    return commit ? arena_printf(arena, "%s:%s", commit->ref, path) : path;
}

const char *baseline_path(struct arena *arena, const char *folder, const char *name)
{
    return path_join(arena, folder, arena_printf(arena, "%s" BASELINE_SUFFIX, name));
}

bool same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return same_text(a, b) || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                               first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}
