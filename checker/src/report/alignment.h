// Lines up the members of two versions of a record.
#pragma once

#include "compare/findings.h"
#include "report/geometry.h"

enum change {
    CHANGE_NONE,
    CHANGE_SHIFTED, // pushed along by a change before it
    CHANGE_MOVED,   // taken out of its order
    CHANGE_RESIZED,
    CHANGE_RETYPED,
    CHANGE_ADDED,
    CHANGE_REMOVED,
};

struct match {
    enum change change;
    const struct row *older, *newer; // one is NULL for a member that was added or removed
    bool reordered;
};

struct alignment {
    struct geometry older, newer;
    VEC(struct match) matches; // in the new order, with removed members where they were
    bool differs;
};

void alignment_init(struct alignment *alignment, const struct changed_record *record,
                    enum opening opening);
void alignment_deinit(struct alignment *alignment);

// One line of a side-by-side view: a member, or a run that is unchanged or shifted by one amount.
struct aligned_line {
    enum change change;
    size_t count;
    const char *old_offset, *old_size, *new_offset, *new_size; // "" on a side that lacks it
    const char *member, *remark;
};

struct aligned_line alignment_line(struct alignment *alignment, size_t start, bool fold);
// "shifted", "added" and so on.
const char *change_name(enum change change);
// "352 -> 384 bytes (+32)".
const char *spell_growth(struct arena *arena, uint64_t old_size, uint64_t new_size);
