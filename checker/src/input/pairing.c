#include "input/pairing.h"

#include "elf/sonames.h"
#include "util/path.h"

// In order of confidence.
enum match {
    SAME_PLACE,
    SAME_SONAME,
    SAME_FILE_NAME,
    OTHER_ARCHITECTURE,
    SONAME_STILL_PROVIDED, // by a library that has a partner already
    LINKED_AS,
    RENUMBERED,
    REPLACED_IN_PLACE,
    MATCH_COUNT,
};

// libtool gives a plug-in its file name for a soname, which is unique only within its folder.
static bool has_local_name(const struct release_library *library)
{
    return !library->soname ||
           (!starts_with(library->soname, "lib") && ends_with(library->soname, ".so"));
}

// Not through libx.so, which only a development package installs.
bool stands_in_for(const struct release_library *newer, const struct release_library *older)
{
    return older->soname && !same_text(older->soname, newer->soname) &&
           strstr(older->soname, ".so.") && !same_text(older->soname, path_name(newer->path)) &&
           is_linked_as(newer, older->soname);
}

static bool matches(enum match match, const struct release_library *older,
                    const struct release_library *newer)
{
    bool same_machine = same_architecture(&older->architecture, &newer->architecture);
    bool same_soname = same_text(older->soname, newer->soname);
    switch (match) {
    case SAME_PLACE:
        return same_soname && same_text(older->place, newer->place);
    case SAME_SONAME:
        return older->soname && same_soname && same_machine;
    case SONAME_STILL_PROVIDED:
        return !has_local_name(older) && same_soname && same_machine;
    case SAME_FILE_NAME:
        return same_soname && same_text(path_name(older->place), path_name(newer->place));
    case OTHER_ARCHITECTURE:
        return older->soname && same_soname;
    case LINKED_AS:
        return same_machine && stands_in_for(newer, older);
    case RENUMBERED:
        return (older->soname || newer->soname) &&
               same_library_stem(path_name(library_name(older)), path_name(library_name(newer)));
    case REPLACED_IN_PLACE:
        return same_text(older->place, newer->place);
    case MATCH_COUNT:
        break;
    }
    return false;
}

void pair_libraries(const struct release *older, const struct release *newer,
                    const struct release_library **partners, bool *taken)
{
    for (enum match match = 0; match < MATCH_COUNT; match++) {
        for (size_t i = 0; i < older->libraries.count; i++) {
            for (size_t j = 0; j < newer->libraries.count && !partners[i]; j++) {
                if ((!taken[j] || match == SONAME_STILL_PROVIDED || match == LINKED_AS) &&
                    matches(match, &older->libraries.items[i], &newer->libraries.items[j])) {
                    partners[i] = &newer->libraries.items[j];
                    taken[j] = true;
                }
            }
        }
    }
}
