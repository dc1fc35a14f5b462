// MPI_Comm_set_info and MPI_Comm_get_info.
#include "scenario.h"

static const char *const ASSERTIONS[] = {"mpi_assert_no_any_source", "mpi_assert_no_any_tag",
                                         "mpi_assert_exact_length", "mpi_assert_allow_overtaking"};

static void expect_only_defaults(MPI_Comm comm)
{
    MPI_Info info;
    int keys;
    for (size_t i = 0; i < COUNT(ASSERTIONS); i++)
        expect_comm(comm, PAIRS(ASSERTIONS[i], "false"));
    MPI_Comm_get_info(comm, &info);
    MPI_Info_get_nkeys(info, &keys);
    expect_hints(info, PAIRS("buffering", "default"));
    REQUIRE(keys == COUNT(ASSERTIONS) + 1, "%d keys", keys);
}

static void defaults(void)
{
    expect_only_defaults(MPI_COMM_WORLD);
    expect_only_defaults(MPI_COMM_SELF);
}

static void each_assertion(void)
{
    for (size_t i = 0; i < COUNT(ASSERTIONS); i++) {
        set_comm(MPI_COMM_SELF, PAIRS(ASSERTIONS[i], "true"));
        for (size_t j = 0; j < COUNT(ASSERTIONS); j++)
            expect_comm(MPI_COMM_SELF, PAIRS(ASSERTIONS[j], j <= i ? "true" : "false"));
    }
    for (size_t i = 0; i < COUNT(ASSERTIONS); i++)
        set_comm(MPI_COMM_SELF, PAIRS(ASSERTIONS[i], "false"));
    expect_only_defaults(MPI_COMM_SELF);
}

static void unknown_key(void)
{
    MPI_Comm comm = dup_world_with(PAIRS("colour", "red"));
    expect_comm(comm, PAIRS("colour", "absent"));
    set_comm(comm, PAIRS("colour", "blue", "no_locks", "true"));
    expect_comm(comm, PAIRS("colour", "absent", "no_locks", "absent"));
    MPI_Comm_free(&comm);
}

static void invalid_at_creation(void)
{
    MPI_Comm comm = dup_world_with(PAIRS("mpi_assert_no_any_source", "banana"));
    expect_comm(comm, PAIRS("mpi_assert_no_any_source", "false"));
    MPI_Comm_free(&comm);
}

static void invalid_later(void)
{
    static const char *const invalid[] = {"banana", "nonsense", "truely", "falsetto",  "1x",
                                          "0x",     " ",        "-1",     "true,false"};
    static const char *const earlier[][2] = {{"true", "none"}, {"false", "default"}};
    const char *key = "mpi_assert_no_any_source";
    for (size_t i = 0; i < COUNT(earlier); i++) {
        set_comm(MPI_COMM_SELF, PAIRS(key, earlier[i][0], "buffering", earlier[i][1]));
        for (size_t j = 0; j < COUNT(invalid); j++) {
            set_comm(MPI_COMM_SELF, PAIRS(key, invalid[j], "buffering", invalid[j]));
            expect_comm(MPI_COMM_SELF, PAIRS(key, earlier[i][0], "buffering", earlier[i][1]));
        }
    }
}

static void spellings(void)
{
    static const char *const meanings[][2] = {{" true ", "true"}, {"No", "false"},
                                              {"1", "true"},      {"0", "false"},
                                              {"YES", "true"},    {"\tFalse", "false"}};
    for (size_t i = 0; i < COUNT(meanings); i++) {
        set_comm(MPI_COMM_SELF, PAIRS("mpi_assert_no_any_source", meanings[i][0]));
        expect_comm(MPI_COMM_SELF, PAIRS("mpi_assert_no_any_source", meanings[i][1]));
    }
}

static void result_is_a_copy(void)
{
    MPI_Info info;
    MPI_Comm_get_info(MPI_COMM_WORLD, &info);
    MPI_Info_set(info, "mpi_assert_no_any_source", "true");
    expect_comm(MPI_COMM_WORLD, PAIRS("mpi_assert_no_any_source", "false"));
    MPI_Comm_set_info(MPI_COMM_WORLD, info);
    MPI_Info_free(&info);
    expect_comm(MPI_COMM_WORLD, PAIRS("mpi_assert_no_any_source", "true"));
}

static void nothing_is_inherited(void)
{
    MPI_Comm parent = dup_world_with(PAIRS("mpi_assert_no_any_tag", "true", "buffering", "none"));
    MPI_Comm children[5];
    MPI_Request request;
    MPI_Comm_dup(parent, &children[0]);
    MPI_Comm_idup(parent, &children[1], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_dup_with_info(parent, MPI_INFO_NULL, &children[2]);
    MPI_Comm_split(parent, 0, 0, &children[3]);
    MPI_Cart_create(parent, 1, (int[]){2}, (int[]){0}, 0, &children[4]);
    for (size_t i = 0; i < COUNT(children); i++) {
        expect_only_defaults(children[i]);
        MPI_Comm_free(&children[i]);
    }
    MPI_Comm_free(&parent);
}

// The collective components read this key once, while the communicator is created.
static void creation_only_hint(void)
{
    const char *key = "ompi_comm_coll_preference";
    MPI_Comm comm = dup_world_with(PAIRS(key, "basic"));
    set_comm(comm, PAIRS(key, "tuned"));
    expect_comm(comm, PAIRS(key, "basic"));
    MPI_Comm_free(&comm);
    set_comm(MPI_COMM_WORLD, PAIRS(key, "tuned"));
    expect_comm(MPI_COMM_WORLD, PAIRS(key, "absent"));
}

// The root of a linear barrier receives from MPI_ANY_SOURCE, here before its message arrives.
static void library_uses_any_source(void)
{
    MPI_Comm comm = dup_world_with(PAIRS("mpi_assert_no_any_source", "true"));
    if (rank_in(comm) == 0)
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"defaults", defaults},
        {"each-assertion", each_assertion},
        {"unknown-key", unknown_key},
        {"invalid-at-creation", invalid_at_creation},
        {"invalid-later", invalid_later},
        {"spellings", spellings},
        {"result-is-a-copy", result_is_a_copy},
        {"nothing-is-inherited", nothing_is_inherited},
        {"creation-only-hint", creation_only_hint},
        {"library-uses-any-source", library_uses_any_source},
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}
