// The hints of windows. Needs 2 ranks.
#include "scenario.h"

enum flavor { CREATE, ALLOCATE, SHARED, DYNAMIC, FLAVORS };
enum { WINDOW_BYTES = 64 };

static MPI_Win window_with(enum flavor flavor, const char *const *pairs)
{
    static long memory[WINDOW_BYTES / sizeof(long)];
    MPI_Info info = info_of(pairs);
    MPI_Win win;
    void *base;
    int error;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (flavor == CREATE)
        error = MPI_Win_create(memory, WINDOW_BYTES, 1, info, MPI_COMM_WORLD, &win);
    else if (flavor == ALLOCATE)
        error = MPI_Win_allocate(WINDOW_BYTES, 1, info, MPI_COMM_WORLD, &base, &win);
    else if (flavor == SHARED)
        error = MPI_Win_allocate_shared(WINDOW_BYTES, 1, info, MPI_COMM_WORLD, &base, &win);
    else
        error = MPI_Win_create_dynamic(info, MPI_COMM_WORLD, &win);
    REQUIRE(error == MPI_SUCCESS, "no window of flavor %d", flavor);
    MPI_Info_free(&info);
    return win;
}

static void set(MPI_Win win, const char *const *pairs)
{
    MPI_Info info = info_of(pairs);
    MPI_Win_set_info(win, info);
    MPI_Info_free(&info);
}

static void expect(MPI_Win win, const char *const *pairs)
{
    MPI_Info info;
    MPI_Win_get_info(win, &info);
    expect_hints(info, pairs);
}

static void expect_defaults_despite(const char *const *pairs)
{
    for (enum flavor flavor = CREATE; flavor < FLAVORS; flavor++) {
        MPI_Win win = window_with(flavor, pairs);
        for (int round = 0; round < 2; round++) {
            expect(win, PAIRS("accumulate_ops", "same_op_no_op", "accumulate_ordering",
                              "rar,raw,war,waw", "no_locks", "false", "same_size", "false",
                              "same_disp_unit", "false", "colour", "absent",
                              "alloc_shared_noncontig", flavor == SHARED ? "false" : "absent"));
            set(win, pairs);
        }
        MPI_Win_free(&win);
    }
}

static void defaults(void)
{
    expect_defaults_despite(PAIRS("colour", "red"));
}

static void invalid_at_creation(void)
{
    expect_defaults_despite(PAIRS("accumulate_ops", "banana", "accumulate_ordering", "banana",
                                  "no_locks", "truely", "same_size", "banana", "blocking_fence",
                                  "banana", "alloc_shared_noncontig", "banana",
                                  "mpi_minimum_memory_alignment", "4099"));
}

static void invalid_later(void)
{
    const char *const *valid =
        PAIRS("no_locks", "true", "accumulate_ops", "same_op", "accumulate_ordering", "none");
    for (enum flavor flavor = CREATE; flavor < FLAVORS; flavor++) {
        MPI_Win win = window_with(flavor, PAIRS("colour", "red"));
        set(win, valid);
        set(win, PAIRS("no_locks", "banana", "accumulate_ops", "0", "accumulate_ordering", "2"));
        expect(win, valid);
        MPI_Win_free(&win);
    }
}

static void still_in_force(void)
{
    MPI_Win win = window_with(ALLOCATE, PAIRS("same_size", "true", "accumulate_ops", "same_op"));
    set(win, PAIRS("same_size", "false"));
    expect(win, PAIRS("same_size", "true", "accumulate_ops", "same_op"));
    MPI_Win_free(&win);
}

static void ordering(void)
{
    static const char *const invalid[] = {"none,rar", "rar,", ",rar",   "rar,,waw",
                                          "rarwaw",   "ra",   "rar waw"};
    MPI_Win win = window_with(ALLOCATE, PAIRS("accumulate_ordering", " raw , waw"));
    expect(win, PAIRS("accumulate_ordering", "raw,waw"));
    for (size_t i = 0; i < COUNT(invalid); i++) {
        set(win, PAIRS("accumulate_ordering", invalid[i], "accumulate_order", "none"));
        expect(win, PAIRS("accumulate_ordering", "raw,waw", "accumulate_order", "absent"));
    }
    MPI_Win_free(&win);
}

static void locks_again(void)
{
    MPI_Win win = window_with(ALLOCATE, PAIRS("no_locks", "true"));
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    set(win, PAIRS("no_locks", "false"));
    REQUIRE(MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win) == MPI_SUCCESS, "the lock was refused");
    REQUIRE(MPI_Win_unlock(0, win) == MPI_SUCCESS, "the unlock was refused");
    expect(win, PAIRS("no_locks", "false"));
    MPI_Win_free(&win);
}

static void no_locks_on_one_rank(void)
{
    bool first = rank_in(MPI_COMM_WORLD) == 0;
    MPI_Win win = window_with(ALLOCATE, PAIRS("colour", "red"));
    set(win, PAIRS(first ? "no_locks" : "colour", "true"));
    MPI_Barrier(MPI_COMM_WORLD);
    expect(win, PAIRS("no_locks", first ? "true" : "false"));
    MPI_Win_free(&win);
}

static void no_locks_from_mca(void)
{
    MPI_Win win = window_with(ALLOCATE, PAIRS("colour", "red"));
    expect(win, PAIRS("no_locks", "true"));
    MPI_Win_free(&win);
}

static void shared_layout(void)
{
    MPI_Win win = window_with(SHARED, PAIRS("alloc_shared_noncontig", "true"));
    MPI_Aint size;
    int unit;
    char *bases[2];
    for (int rank = 0; rank < 2; rank++)
        MPI_Win_shared_query(win, rank, &size, &unit, &bases[rank]);
    REQUIRE(bases[1] - bases[0] > WINDOW_BYTES, "the segments are contiguous");
    set(win, PAIRS("alloc_shared_noncontig", "false", "blocking_fence", "true"));
    expect(win, PAIRS("alloc_shared_noncontig", "true", "blocking_fence", "false"));
    MPI_Win_free(&win);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"defaults", defaults},
        {"invalid-at-creation", invalid_at_creation},
        {"invalid-later", invalid_later},
        {"still-in-force", still_in_force},
        {"ordering", ordering},
        {"locks-again", locks_again},
        {"no-locks-on-one-rank", no_locks_on_one_rank},
        {"no-locks-from-mca", no_locks_from_mca},
        {"shared-layout", shared_layout},
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}
