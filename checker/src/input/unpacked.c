#include "input/unpacked.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "util/file.h"
#include "util/path.h"
#include "util/scratch.h"

enum { DEPTH_LIMIT = 100 };

struct label {
    const char *root, *text;
};

static pthread_mutex_t labels_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena labels_arena;
static VEC(struct label) labels;

bool unpacked_init(struct unpacked *unpacked, const char *label, struct error *error)
{
    pthread_mutex_lock(&labels_lock);
    unpacked->root = scratch_folder(&labels_arena, error);
    if (unpacked->root)
        VEC_PUSH(labels, (struct label){unpacked->root, arena_string(&labels_arena, label)});
    pthread_mutex_unlock(&labels_lock);
    return unpacked->root;
}

void unpacked_deinit(struct unpacked *unpacked)
{
    name_map_deinit(&unpacked->by_path);
    free(unpacked->entries.items);
    arena_deinit(&unpacked->arena);
}

static const char *apply_label(struct arena *arena, const char *text, const struct label *label)
{
    AUTO_VEC text_buffer labelled = {0};
    const char *rest = text;
    for (const char *at; (at = strstr(rest, label->root));) {
        text_append_bytes(&labelled, rest, (size_t)(at - rest));
        rest = at + strlen(label->root);
        text_printf(&labelled, "%s%s", label->text, *rest == '/' ? ":" : "");
        rest += *rest == '/';
    }
    return rest == text ? text : arena_printf(arena, "%s%s", labelled.items, rest);
}

const char *unpacked_label(struct arena *arena, const char *text)
{
    pthread_mutex_lock(&labels_lock);
    // An archive may lie in a package, whose label is older.
    for (size_t i = labels.count; text && i--;)
        text = apply_label(arena, text, &labels.items[i]);
    pthread_mutex_unlock(&labels_lock);
    return text;
}

static bool climbs(const char *name)
{
    return same_text(name, "..") || starts_with(name, "../") || ends_with(name, "/..") ||
           strstr(name, "/../");
}

static size_t depth_of(const char *name)
{
    size_t depth = 0;
    for (; *name; name++)
        depth += *name == '/';
    return depth;
}

const char *unpacked_place(struct unpacked *unpacked, const char *name, struct error *error)
{
    struct arena *arena = &unpacked->arena;
    if (climbs(name)) {
        error_set(error, "its entry %s leads outside it", name);
        return NULL;
    }
    if (depth_of(name) > DEPTH_LIMIT) {
        error_set(error, "an entry lies deeper than the limit of %d folders", DEPTH_LIMIT);
        return NULL;
    }
    const char *path = arena_printf(arena, "%s%s", unpacked->root, path_clean(arena, "", name));
    const char *folder = path_folder(arena, path);
    return is_folder(folder) || make_folders(folder, error) ? path : NULL;
}

// Packages of one release do differ in such files as .PKGINFO.
static bool belongs_to_the_abi(const char *name)
{
    return ends_with(name, ".so") || strstr(name, ".so.") || ends_with(name, ".a") ||
           ends_with(name, ".h") || strstr(name, "/include/");
}

bool unpacked_record(struct unpacked *unpacked, const char *path, const char *link_target,
                     uint32_t checksum, struct error *error)
{
    struct unpacked_entry entry = {unpacked->package, arena_string(&unpacked->arena, link_target),
                                   checksum};
    struct name_entry *known = name_map_entry(&unpacked->by_path, path);
    if (!known->value) {
        VEC_PUSH(unpacked->entries, entry);
        known->value = (uint32_t)unpacked->entries.count;
    }
    struct unpacked_entry *earlier = &unpacked->entries.items[known->value - 1];
    const char *name = path + strlen(unpacked->root);
    if (earlier->package != entry.package && belongs_to_the_abi(name) &&
        (earlier->checksum != checksum || !same_text(earlier->link_target, link_target)))
        return FAIL(error,
                    "it and %s each have their own %s; a folder is one release, so move one "
                    "of them away",
                    earlier->package, name + 1);
    *earlier = entry;
    return true;
}

bool unpacked_make_links(struct unpacked *unpacked, struct error *error)
{
    struct arena *arena = &unpacked->arena;
    FOR_EACH (entry, unpacked->by_path.entries) {
        const char *target = unpacked->entries.items[entry->value - 1].link_target;
        if (!target)
            continue;
        // As after chroot: "/" is the root, and ".." stops there.
        const char *folder = path_folder(arena, entry->name + strlen(unpacked->root));
        target = arena_printf(arena, "%s%s", unpacked->root, path_clean(arena, folder, target));
        if (symlink(target, entry->name) != 0 && errno != EEXIST)
            return FAIL(error, "cannot create %s: %s", entry->name, strerror(errno));
    }
    return true;
}
