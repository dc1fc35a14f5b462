// Every call that creates a communicator and takes an info. Needs 2 ranks.
#include "scenario.h"

static MPI_Info given(void)
{
    return info_of(PAIRS("mpi_assert_no_any_source", "true", "mpi_assert_no_any_tag", "yes",
                         "mpi_assert_exact_length", "banana", "buffering", "none", "colour",
                         "red"));
}

// Frees both arguments, the info first: the communicator must not depend on it.
static void check(MPI_Comm comm, MPI_Info info)
{
    MPI_Request send;
    int token = 0, complete;
    MPI_Info_free(&info);
    REQUIRE(comm != MPI_COMM_NULL, "no communicator");
    expect_comm(comm,
                PAIRS("mpi_assert_no_any_source", "true", "mpi_assert_no_any_tag", "true",
                      "mpi_assert_exact_length", "false", "buffering", "none", "colour", "absent"));

    // In force, and not only reported. On the intercommunicator too, the peer has our own rank.
    MPI_Isend(NULL, 0, MPI_INT, rank_in(comm), 0, comm, &send);
    MPI_Test(&send, &complete, MPI_STATUS_IGNORE);
    REQUIRE(!complete, "a send was buffered");
    MPI_Barrier(comm);
    MPI_Recv(&token, 0, MPI_INT, rank_in(comm), 0, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
}

static void dup_with_info(void)
{
    MPI_Info info = given();
    MPI_Comm comm;
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
    check(comm, info);
}

static void split_by(int type, int key)
{
    MPI_Info info = given();
    MPI_Comm comm;
    MPI_Comm_split_type(MPI_COMM_WORLD, type, key, info, &comm);
    if (type == MPI_UNDEFINED)
        MPI_Info_free(&info);
    else
        check(comm, info);
}

static void split_type(void)
{
    split_by(MPI_COMM_TYPE_SHARED, 0);
}

static void split_type_reordered(void)
{
    split_by(MPI_COMM_TYPE_SHARED, -rank_in(MPI_COMM_WORLD));
}

static void split_type_partial(void)
{
    split_by(rank_in(MPI_COMM_WORLD) == 0 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, 0);
}

static void dist_graph(void)
{
    int rank = rank_in(MPI_COMM_WORLD), peer = 1 - rank, one = 1;
    for (int reorder = 0; reorder <= 1; reorder++) {
        MPI_Info info = given();
        MPI_Comm comm;
        MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &one, &peer, &one, info, reorder, &comm);
        check(comm, info);
    }
}

static void dist_graph_adjacent(void)
{
    int peer = 1 - rank_in(MPI_COMM_WORLD), one = 1;
    MPI_Info info = given();
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &peer, &one, 1, &peer, &one, info, 0, &comm);
    check(comm, info);
}

#if OMPI_MAJOR_VERSION >= 5
static void split_type_unguided(void)
{
    split_by(MPI_COMM_TYPE_HW_UNGUIDED, 0);
}

static void idup_with_info(void)
{
    MPI_Info info = given();
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_idup_with_info(MPI_COMM_WORLD, info, &comm, &request);
    MPI_Info_set(info, "buffering", "default");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check(comm, info);
}

static void from_group(void)
{
    MPI_Info info = given();
    MPI_Comm comm;
    MPI_Group world;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Comm_create_from_group(world, "test", info, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&world);
    check(comm, info);
}

static void intercomm_from_groups(void)
{
    int rank = rank_in(MPI_COMM_WORLD);
    MPI_Info info = given();
    MPI_Comm comm;
    MPI_Group world, local, remote;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &rank, &local);
    MPI_Group_excl(world, 1, &rank, &remote);
    MPI_Intercomm_create_from_groups(local, 0, remote, 0, "test", info, MPI_ERRORS_ARE_FATAL,
                                     &comm);
    check(comm, info);
}
#endif

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"dup-with-info", dup_with_info},
        {"split-type", split_type},
        {"split-type-reordered", split_type_reordered},
        {"split-type-partial", split_type_partial},
        {"dist-graph", dist_graph},
        {"dist-graph-adjacent", dist_graph_adjacent},
#if OMPI_MAJOR_VERSION >= 5
        {"split-type-unguided", split_type_unguided},
        {"idup-with-info", idup_with_info},
        {"from-group", from_group},
        {"intercomm-from-groups", intercomm_from_groups},
#endif
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}
