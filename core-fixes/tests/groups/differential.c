// usage: differential ROUNDS [no-memory] [aliased]
// Compares each group operation with a plain scan, on seeded random groups. Prints a line for each
// operation that differed, and for each kind of input or failure that came up.
#include "fixture.h"

#include "failing_malloc.h"
#include "ompi/runtime/params.h"
#include <err.h>

// A member is a number below POOL. The first of them is this process.
enum { POOL = 700, JOBS = 3, MAX_MEMBERS = 2 * POOL, MAX_RANGES = 4 };

typedef struct {
    MPI_Group handle;
    int size;
    int members[MAX_MEMBERS];
} Group;

static bool no_memory, aliased;

static void note_once(const char *event, const char *subject)
{
    static char seen[4096];
    char line[80];
    snprintf(line, sizeof line, "%s %s\n", event, subject);
    if (strstr(seen, line) == NULL) {
        snprintf(seen + strlen(seen), sizeof seen - strlen(seen), "%s", line);
        fputs(line, stdout);
    }
}

static opal_process_name_t name_of(int member)
{
    if (member == 0)
        return ompi_proc_local()->super.proc_name;
    return (opal_process_name_t){FIRST_JOB + member % JOBS, member / JOBS};
}

// Half the pool has process objects, and may be held either way, as happens in a running job.
static ompi_proc_t *pointer_to(int member, bool prefer_sentinel)
{
    if (member != 0 && (prefer_sentinel || member >= POOL / 2))
        return (ompi_proc_t *)ompi_proc_name_to_sentinel(name_of(member));
    return (ompi_proc_t *)ompi_proc_for_name(name_of(member));
}

static int scan(const Group *group, int member)
{
    for (int rank = 0; rank < group->size; rank++)
        if (group->members[rank] == member)
            return rank;
    return MPI_UNDEFINED;
}

static void make_dense(Group *group, const int *members, int size)
{
    group->size = size;
    if (size == 0) {
        MPI_Group_incl(MPI_GROUP_EMPTY, 0, NULL, &group->handle);
        note_once("saw", "empty");
        return;
    }
    group->handle = allocate_group(size);
    for (int i = 0, style = random_below(3); i < size; i++) {
        group->members[i] = members[i];
        group->handle->grp_proc_pointers[i] = pointer_to(members[i], random_below(2) < style);
    }
    ompi_group_increment_proc_count(group->handle);
    group->handle->grp_my_rank = scan(group, 0);
}

static void make_random(Group *group)
{
    static const int size_limits[] = {3, 20, 100, POOL, POOL};
    int *members = ascending_ranks(POOL), size = random_below(size_limits[random_below(5)]);
    shuffle(members, random_below(2) ? POOL : size);
    make_dense(group, members, size);
    free(members);
}

// Picks ranks in one of the patterns that the sparse formats are for.
static int pick_ranks(int size, int *ranks)
{
    enum { STRIDE, RUNS, SCATTERED, SHUFFLED, PATTERNS };
    int count = 0, pattern = random_below(PATTERNS), stride = 1 + random_below(5);
    int density = 1 + random_below(20), start = random_below(size);
    for (int i = 0; i < size; i++) {
        bool picked = pattern == STRIDE ? i >= start && (i - start) % stride == 0
                      : pattern == RUNS ? i / 16 % stride == 0
                                        : random_below(20) < density;
        if (picked)
            ranks[count++] = pattern == RUNS ? (start + i) % size : i;
    }
    if (pattern == SHUFFLED)
        shuffle(ranks, count);
    return count;
}

static void make_subset(Group *child, const Group *parent)
{
    int ranks[MAX_MEMBERS];
    child->size = parent->size == 0 ? 0 : pick_ranks(parent->size, ranks);
    for (int i = 0; i < child->size; i++)
        child->members[i] = parent->members[ranks[i]];
    MPI_Group_incl(parent->handle, child->size, ranks, &child->handle);
    note_once("saw", OMPI_GROUP_IS_BITMAP(child->handle)     ? "bitmap"
                     : OMPI_GROUP_IS_STRIDED(child->handle)  ? "strided"
                     : OMPI_GROUP_IS_SPORADIC(child->handle) ? "sporadic"
                                                             : "dense");
}

static void begin_call(void)
{
    fail_allocation(no_memory ? random_below(4) : 0);
}

static void end_call(const char *operation, bool failed_to_allocate, bool right)
{
    if (!right)
        note_once("differs", operation);
    else if (failed_to_allocate)
        note_once("recovered", operation);
}

static bool has_members(MPI_Group handle, const Group *expected)
{
    int size, my_rank;
    MPI_Group_size(handle, &size);
    MPI_Group_rank(handle, &my_rank);
    if (size != expected->size || my_rank != scan(expected, 0) ||
        (size == 0 && handle != MPI_GROUP_EMPTY))
        return false;
    for (int i = 0; i < size; i++)
        if (opal_compare_proc(ompi_group_get_proc_name(handle, i), name_of(expected->members[i])))
            return false;
    return true;
}

// A constructor may fail for want of memory, but must never return a wrong group.
static void end_constructor(const char *operation, int error, MPI_Group *made,
                            const Group *expected)
{
    bool failed_to_allocate = allocation_failed();
    if (error != MPI_SUCCESS) {
        note_once(failed_to_allocate ? "refused" : "differs", operation);
        return;
    }
    end_call(operation, failed_to_allocate, has_members(*made, expected));
    MPI_Group_free(made);
}

static void check_translate(const Group *from, const Group *to)
{
    int ranks[MAX_MEMBERS], expected[MAX_MEMBERS], separate[MAX_MEMBERS];
    int count = 1 + random_below(random_below(2) ? 3 : POOL);
    int *result = aliased ? ranks : separate;
    for (int i = 0; i < count; i++) {
        bool null = from->size == 0 || random_below(10) == 0;
        ranks[i] = null ? MPI_PROC_NULL : random_below(from->size);
        expected[i] = null ? MPI_PROC_NULL : scan(to, from->members[ranks[i]]);
    }
    begin_call();
    int error = MPI_Group_translate_ranks(from->handle, count, ranks, to->handle, result);
    end_call(from->size == 0 || to->size == 0 ? "translate-empty" : "translate",
             allocation_failed(), !error && memcmp(result, expected, count * sizeof(int)) == 0);
}

static void append_members(Group *result, const Group *from, const Group *filter, bool in_filter)
{
    for (int i = 0; i < from->size; i++)
        if ((scan(filter, from->members[i]) != MPI_UNDEFINED) == in_filter)
            result->members[result->size++] = from->members[i];
}

static void check_set_operations(const Group *first, const Group *second)
{
    Group shared = {0}, only_first = {0}, either = *first;
    MPI_Group made;
    append_members(&shared, first, second, true);
    append_members(&only_first, first, second, false);
    append_members(&either, second, first, false);

    begin_call();
    int error = MPI_Group_intersection(first->handle, second->handle, &made);
    end_constructor("intersection", error, &made, &shared);
    begin_call();
    error = MPI_Group_difference(first->handle, second->handle, &made);
    end_constructor("difference", error, &made, &only_first);
    begin_call();
    error = MPI_Group_union(first->handle, second->handle, &made);
    end_constructor("union", error, &made, &either);

    begin_call();
    bool overlap = groups_overlap(first->handle, second->handle);
    end_call("overlap", allocation_failed(), overlap == (shared.size > 0));

    int relation, expected = MPI_UNEQUAL;
    if (first->size == second->size && shared.size == first->size)
        expected = memcmp(first->members, second->members, first->size * sizeof(int)) ? MPI_SIMILAR
                                                                                      : MPI_IDENT;
    begin_call();
    error = MPI_Group_compare(first->handle, second->handle, &relation);
    end_call("compare", allocation_failed(), !error && relation == expected);
}

static void keep_others(Group *kept, const Group *group, const bool *excluded)
{
    for (int i = 0; i < group->size; i++)
        if (!excluded[i])
            kept->members[kept->size++] = group->members[i];
}

static void check_excl(const Group *group)
{
    int ranks[MAX_MEMBERS], count = group->size == 0 ? 0 : pick_ranks(group->size, ranks);
    bool excluded[MAX_MEMBERS] = {0};
    Group kept = {0};
    MPI_Group made;
    for (int i = 0; i < count; i++)
        excluded[ranks[i]] = true;
    keep_others(&kept, group, excluded);
    begin_call();
    int error = MPI_Group_excl(group->handle, count, ranks, &made);
    end_constructor("excl", error, &made, &kept);
}

static void check_range_excl(const Group *group)
{
    int ranges[MAX_RANGES][3], count = 0;
    bool excluded[MAX_MEMBERS] = {0};
    Group kept = {0};
    MPI_Group made;
    for (int low = 0; low < group->size && count < MAX_RANGES; count++) {
        int high = low + random_below(group->size - low), step = 1 + random_below(4);
        bool down = random_below(2);
        ranges[count][0] = down ? high : low;
        ranges[count][1] = down ? low : high;
        ranges[count][2] = down ? -step : step;
        for (int rank = ranges[count][0]; low <= rank && rank <= high; rank += ranges[count][2])
            excluded[rank] = true;
        low = high + 1 + random_below(3);
    }
    keep_others(&kept, group, excluded);
    begin_call();
    int error = MPI_Group_range_excl(group->handle, count, ranges, &made);
    end_constructor("range_excl", error, &made, &kept);
}

// A repeated member is erroneous but accepted, and translates to its first rank.
static void check_first_match(const Group *group)
{
    Group twice;
    int members[MAX_MEMBERS];
    for (int i = 0; i < 2 * group->size; i++)
        members[i] = group->members[i % group->size];
    make_dense(&twice, members, 2 * group->size);
    check_translate(group, &twice);
    MPI_Group_free(&twice.handle);
}

// Fresh groups, because other calls may replace a sentinel with the object.
static void check_overlap_of_sentinel_and_object(void)
{
    MPI_Group groups[] = {allocate_group(1), allocate_group(1)};
    groups[0]->grp_proc_pointers[0] = pointer_to(1, true);
    groups[1]->grp_proc_pointers[0] = pointer_to(1, false);
    ompi_group_increment_proc_count(groups[1]);
    end_call("overlap-sentinel", false, groups_overlap(groups[0], groups[1]));
    MPI_Group_free(&groups[0]);
    MPI_Group_free(&groups[1]);
}

static void run_round(void)
{
    enum { ROOT, CHILD, SIBLING, GRANDCHILD, REST, REORDERED, STRANGER, GROUPS };
    static Group groups[GROUPS];
    make_random(&groups[ROOT]);
    make_random(&groups[STRANGER]);
    make_subset(&groups[CHILD], &groups[ROOT]);
    make_subset(&groups[SIBLING], &groups[ROOT]);
    make_subset(&groups[GRANDCHILD], &groups[CHILD]);

    Group list = {0};
    append_members(&list, &groups[ROOT], &groups[CHILD], false);
    make_dense(&groups[REST], list.members, list.size);
    list = groups[CHILD];
    shuffle(list.members, random_below(2) ? list.size : 0);
    make_dense(&groups[REORDERED], list.members, list.size);

    for (int i = 0; i < GROUPS; i++) {
        check_excl(&groups[i]);
        check_range_excl(&groups[i]);
        for (int j = 0; j < GROUPS; j++) {
            check_translate(&groups[i], &groups[j]);
            check_set_operations(&groups[i], &groups[j]);
        }
    }
    check_first_match(&groups[ROOT]);
    for (int i = 0; i < GROUPS; i++)
        MPI_Group_free(&groups[i].handle);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: differential ROUNDS [no-memory] [aliased]");
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    ompi_use_sparse_group_storage = OMPI_GROUP_SPARSE;

    check_overlap_of_sentinel_and_object();
    // With all allocations working first: Open MPI aborts if it cannot set a class up.
    run_round();
    for (int i = 2; i < argc; i++) {
        no_memory |= strcmp(argv[i], "no-memory") == 0;
        aliased |= strcmp(argv[i], "aliased") == 0;
    }
    for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--)
        run_round();
    puts("done");
    MPI_Finalize();
    return 0;
}
