// Makes each allocation of a communicator's first use fail in turn.
#include "../info/scenario.h"

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names for its own allocator
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

static _Thread_local volatile int until_failure;

static bool may_allocate(void)
{
    return until_failure == 0 || --until_failure > 0;
}

void *malloc(size_t size)
{
    return may_allocate() ? __libc_malloc(size) : NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    return may_allocate() ? __libc_calloc(nmemb, size) : NULL;
}

// Returns whether the allocation that was to fail came about.
static bool first_use_failing_at(int allocation, MPI_Info info, int *errors)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    until_failure = allocation;
    int named = MPI_Comm_set_name(comm, "named");
    int hinted = MPI_Comm_set_info(comm, info);
    bool failed = until_failure == 0;
    until_failure = 0;

    REQUIRE(named == MPI_SUCCESS, "MPI_Comm_set_name failed at allocation %d", allocation);
    if (hinted != MPI_SUCCESS) {
        ++*errors;
        REQUIRE(MPI_Comm_set_info(comm, info) == MPI_SUCCESS, "a second try failed");
    }
    expect_comm(comm, PAIRS("mpi_assert_no_any_source", "true", "mpi_assert_no_any_tag", "false",
                            "buffering", "default"));
    MPI_Comm_free(&comm);
    return failed;
}

static void each_allocation(void)
{
    MPI_Info info = info_of(PAIRS("mpi_assert_no_any_source", "true", "colour", "red"));
    int allocation = 1, errors = 0;
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    // OPAL exits if it cannot allocate for a class's first object, so let that happen before.
    first_use_failing_at(0, info, &errors);
    while (first_use_failing_at(allocation, info, &errors))
        allocation++;
    printf("%d allocations, %d errors\n", allocation - 1, errors);
    REQUIRE(errors > 0, "no failure was reported");
    MPI_Info_free(&info);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {{"each-allocation", each_allocation}};
    return scenario_main(argv, MPI_THREAD_MULTIPLE, table, COUNT(table));
}
