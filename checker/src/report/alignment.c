#include "report/alignment.h"

#include <inttypes.h>
#include <sys/param.h>

#include "report/wording.h"

enum { SHORTEST_FOLD = 2 };

// Of a list of matches, those in the longest run that kept their order.
static void mark_in_order(const struct match *matches, size_t count, bool *in_order)
{
    AUTO_FREE size_t *ends = allocate(count + 1, sizeof *ends); // of the best run of each length
    AUTO_FREE size_t *before = allocate(count, sizeof *before);
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!matches[i].older)
            continue;
        size_t low = 0, high = longest;
        while (low < high) {
            size_t middle = (low + high + 1) / 2;
            if (matches[ends[middle]].older < matches[i].older)
                low = middle;
            else
                high = middle - 1;
        }
        before[i] = ends[low];
        ends[low + 1] = i;
        longest = MAX(longest, low + 1);
    }
    for (size_t at = ends[longest]; longest--; at = before[at])
        in_order[at] = true;
}

static const char *row_type(struct geometry *geometry, const struct row *row)
{
    return spell_member(&geometry->arena, geometry->table, row->member, NULL);
}

static enum change classify(struct alignment *alignment, const struct match *match)
{
    if (!match->older)
        return CHANGE_ADDED;
    if (match->older->bits != match->newer->bits)
        return CHANGE_RESIZED;
    if (!same_text(row_type(&alignment->older, match->older),
                   row_type(&alignment->newer, match->newer)))
        return CHANGE_RETYPED;
    if (match->older->bit_offset == match->newer->bit_offset)
        return CHANGE_NONE;
    return match->reordered ? CHANGE_MOVED : CHANGE_SHIFTED;
}

static void add_removed(struct alignment *alignment, const bool *kept, size_t *next, size_t end)
{
    for (; *next < end; ++*next) {
        const struct row *row = &alignment->older.rows.items[*next];
        if (row->path && !kept[*next])
            VEC_PUSH(alignment->matches, (struct match){.change = CHANGE_REMOVED, .older = row});
    }
}

void alignment_init(struct alignment *alignment, const struct changed_record *record,
                    enum opening opening)
{
    *alignment = (struct alignment){0};
    geometry_init(&alignment->older, record->old_table, record->old_type, opening);
    geometry_init(&alignment->newer, record->new_table, record->new_type, opening);
    const struct row *old_rows = alignment->older.rows.items;
    size_t old_count = alignment->older.rows.count;

    CLEANUP(name_map_deinit) struct name_map numbers = {0};
    for (size_t i = 0; i < old_count; i++)
        if (old_rows[i].path)
            name_map_entry(&numbers, old_rows[i].path)->value = (uint32_t)i + 1;
    AUTO_FREE bool *kept = allocate(old_count, sizeof *kept);
    AUTO_VEC VEC(struct match) present = {0};
    FOR_EACH (row, alignment->newer.rows) {
        if (!row->path)
            continue;
        uint32_t number = name_map_get(&numbers, row->path);
        VEC_PUSH(present,
                 (struct match){.older = number ? &old_rows[number - 1] : NULL, .newer = row});
        if (number)
            kept[number - 1] = true;
    }
    AUTO_FREE bool *in_order = allocate(present.count, sizeof *in_order);
    mark_in_order(present.items, present.count, in_order);

    // Between two members that kept their order, what went comes before what came.
    size_t next_old = 0;
    for (size_t i = 0, anchor = 0; i < present.count; i++) {
        for (anchor = MAX(anchor, i); anchor < present.count && !in_order[anchor];)
            anchor++;
        add_removed(alignment, kept, &next_old,
                    anchor < present.count ? (size_t)(present.items[anchor].older - old_rows)
                                           : old_count);
        present.items[i].reordered = !in_order[i];
        present.items[i].change = classify(alignment, &present.items[i]);
        VEC_PUSH(alignment->matches, present.items[i]);
    }
    add_removed(alignment, kept, &next_old, old_count);

    const struct type *older = alignment->older.type, *newer = alignment->newer.type;
    alignment->differs = older->size != newer->size || older->alignment != newer->alignment ||
                         older->kind != newer->kind;
    FOR_EACH (match, alignment->matches)
        alignment->differs |= match->change != CHANGE_NONE;
}

void alignment_deinit(struct alignment *alignment)
{
    geometry_deinit(&alignment->older);
    geometry_deinit(&alignment->newer);
    free(alignment->matches.items);
}

const char *change_name(enum change change)
{
    static const char *const names[] = {"unchanged", "shifted", "moved",  "resized",
                                        "retyped",   "added",   "removed"};
    return names[change];
}

const char *spell_growth(struct arena *arena, uint64_t old_size, uint64_t new_size)
{
    if (old_size == new_size)
        return counted(arena, new_size, "byte");
    return arena_printf(arena, "%" PRIu64 " -> %" PRIu64 " bytes (%+" PRId64 ")", old_size,
                        new_size, (int64_t)(new_size - old_size));
}

static const char *spell_difference(struct arena *arena, uint64_t old_bits, uint64_t new_bits)
{
    int64_t bits = (int64_t)(new_bits - old_bits);
    if (bits % 8)
        return arena_printf(arena, "%+" PRId64 " bit%s", bits, bits == 1 || bits == -1 ? "" : "s");
    return arena_printf(arena, "%+" PRId64, bits / 8);
}

static const char *remark_on(struct alignment *alignment, const struct match *match)
{
    struct arena *arena = &alignment->newer.arena;
    const struct row *older = match->older, *newer = match->newer;
    const char *name = change_name(match->change);
    if (!older || !newer || match->change == CHANGE_NONE)
        return name;
    if (match->change == CHANGE_SHIFTED || match->change == CHANGE_MOVED)
        return arena_printf(arena, "%s %s", name,
                            spell_difference(arena, older->bit_offset, newer->bit_offset));
    if (match->change == CHANGE_RESIZED)
        name =
            arena_printf(arena, "%s %s", name, spell_difference(arena, older->bits, newer->bits));
    if (match->reordered && older->bit_offset != newer->bit_offset)
        name = arena_printf(arena, "%s, moved %s", name,
                            spell_difference(arena, older->bit_offset, newer->bit_offset));
    const char *old_type = row_type(&alignment->older, older);
    if (same_text(old_type, row_type(&alignment->newer, newer)))
        return name;
    return arena_printf(arena, "%s, was %s", name, old_type);
}

static size_t run_length(const struct alignment *alignment, size_t start)
{
    const struct match *run = &alignment->matches.items[start];
    size_t count = 1;
    while (run->change <= CHANGE_SHIFTED && start + count < alignment->matches.count &&
           run[count].change == run->change &&
           run[count].newer->bit_offset - run[count].older->bit_offset ==
               run->newer->bit_offset - run->older->bit_offset)
        count++;
    return count;
}

// The bytes that a run covers, holes included.
static struct row span_of(const struct match *run, size_t count, bool is_old)
{
    uint64_t start = UINT64_MAX, end = 0;
    for (size_t i = 0; i < count; i++) {
        const struct row *row = is_old ? run[i].older : run[i].newer;
        start = MIN(start, row->bit_offset);
        end = MAX(end, row->bit_offset + row->bits);
    }
    return (struct row){.bit_offset = start, .bits = end - start};
}

struct aligned_line alignment_line(struct alignment *alignment, size_t start, bool fold)
{
    struct arena *arena = &alignment->newer.arena;
    const struct match *match = &alignment->matches.items[start];
    struct aligned_line line = {.change = match->change,
                                .count = fold ? run_length(alignment, start) : 1,
                                .remark = remark_on(alignment, match)};
    const struct row *older = match->older, *newer = match->newer;
    struct row old_span, new_span;
    if (line.count >= SHORTEST_FOLD) {
        line.member =
            arena_printf(arena, "%zu members: %s%s %s", line.count, newer->path,
                         line.count == 2 ? "," : " ...", match[line.count - 1].newer->path);
        old_span = span_of(match, line.count, true);
        new_span = span_of(match, line.count, false);
        older = &old_span;
        newer = &new_span;
    } else {
        const struct row *row = newer ? newer : older;
        line.member = spell_member(arena, newer ? alignment->newer.table : alignment->older.table,
                                   row->member, row->path);
    }
    line.old_offset = older ? spell_offset(arena, older) : "";
    line.old_size = older ? spell_size(arena, older) : "";
    line.new_offset = newer ? spell_offset(arena, newer) : "";
    line.new_size = newer ? spell_size(arena, newer) : "";
    return line;
}
