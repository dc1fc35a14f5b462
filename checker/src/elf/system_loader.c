#include "elf/system_loader.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include "util/process.h"

static char *output_of(struct arena *arena, const char *program, const char *argument)
{
    const char *command[] = {program, argument};
    CLEANUP(process_output_deinit) struct process_output output = {0};
    struct error not_there;
    bool ran = process_run(&(string_list){.items = command, .count = COUNT_OF(command)}, &output,
                           &not_there);
    return arena_string(arena, ran && output.out.items ? output.out.items : "");
}

// Lines of `KEY="TEXT"` or `KEY=0xNUMBER`, since glibc 2.33.
static void read_diagnostics(struct system_loader *system, char *text)
{
    char *levels = NULL;
    unsigned long active = 0;
    for (char *value; (value = strsep(&text, "\n"));) {
        const char *key = strsep(&value, "=");
        if (!value)
            continue;
        value += *value == '"';
        value[strcspn(value, "\"")] = '\0';
        if (same_text(key, "dl_dst_lib"))
            system->lib = value;
        else if (same_text(key, "dl_platform"))
            system->platform = value;
        else if (same_text(key, "dl_hwcaps_subdirs"))
            levels = value;
        else if (same_text(key, "dl_hwcaps_subdirs_active"))
            active = strtoul(value, NULL, 0);
        else if (starts_with(key, "path.system_dirs[") && ends_with(value, "/"))
            VEC_PUSH(system->folders, arena_substring(&system->arena, value, strlen(value) - 1));
    }
    for (const char *level; (level = strsep(&levels, ":")); active >>= 1)
        if (active & 1)
            VEC_PUSH(system->tuned_folders, arena_printf(&system->arena, "glibc-hwcaps/%s", level));
}

static bool suits_processor(const struct system_loader *system, const char *path)
{
    FOR_EACH (folder, system->tuned_folders)
        if (strstr(path, *folder))
            return true;
    return !strstr(path, "/glibc-hwcaps/");
}

// Lines of "\tNAME (KIND) => PATH", best first.
static void read_cache(struct system_loader *system, char *text)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        char *kind = strstr(line, " ("), *arrow = kind ? strstr(kind, ") => ") : NULL;
        if (*line != '\t' || !arrow || !suits_processor(system, arrow))
            continue;
        *kind = '\0';
        struct name_entry *entry = name_map_entry(&system->cache, line + 1);
        if (!entry->value) {
            VEC_PUSH(system->cached_paths, (string_list){0});
            entry->value = (uint32_t)system->cached_paths.count;
        }
        VEC_PUSH(system->cached_paths.items[entry->value - 1], arrow + strlen(") => "));
    }
}

void system_loader_init(struct system_loader *system)
{
    *system = (struct system_loader){0};
    // The loader that started abigate, never one that a checked file names.
    const ElfW(Ehdr) *header =
        (const void *)getauxval(AT_BASE); // NOLINT(performance-no-int-to-ptr)
    Dl_info loader;
    if (header && dladdr(header, &loader) && loader.dli_fname) {
        system->architecture = (struct architecture){
            .machine = header->e_machine,
            .bits = header->e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
            .big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB,
        };
        read_diagnostics(system, output_of(&system->arena, loader.dli_fname, "--list-diagnostics"));
    }
    read_cache(system, output_of(&system->arena, "/sbin/ldconfig", "-p"));
}

void system_loader_deinit(struct system_loader *system)
{
    FOR_EACH (paths, system->cached_paths)
        free(paths->items);
    free(system->cached_paths.items);
    free(system->tuned_folders.items);
    free(system->folders.items);
    name_map_deinit(&system->cache);
    arena_deinit(&system->arena);
}
