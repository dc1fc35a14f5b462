// Pairs that are built, run and judged together, since starting the tools is most of the cost.
#pragma once

#include "pair.h"
#include "util/error.h"

struct target {
    const char *name, *triple;
    const char *emulator; // NULL for the machine that this runs on
    bool has_int128;
    const char *const *conventions, *const *switches; // both end with NULL
};

enum { TARGET_COUNT = 6 };
extern const struct target targets[TARGET_COUNT];

enum judge { WITH_HEADERS, WITHOUT_HEADERS, ABIDIFF, JUDGE_COUNT };

struct outcome {
    const char *mutation;
    bool is_sound; // the program works with the library that it was built against
    bool misbehaves;
    bool alarms[JUDGE_COUNT];
};

struct batch {
    uint64_t seed;
    unsigned number;
    unsigned first, count; // of its pairs
    const struct target *target;
    bool by_clang;
    const char *new_switch; // if there is one, it is the mutation of every pair
    struct outcome *outcomes;
};

struct tools {
    const char *abigate;
    const char *abidiff; // NULL to leave it out
    const char *runner_folder;
};

// Fills in the outcomes, and leaves the sources and binaries in `folder`.
bool run_batch(struct batch *batch, const struct tools *tools, const char *folder,
               struct error *error);
