// Creates, uses and frees objects with hints, for valgrind. It checks nothing itself, so that it
// runs the same on stock. Creates a file in the current folder.
#include "../info/scenario.h"

enum { ROUNDS = 20 };

static MPI_Info hints(void)
{
    return info_of(PAIRS("mpi_assert_no_any_source", "true", "buffering", "banana", "no_locks",
                         "true", "cb_nodes", "1", "colour", "red"));
}

static void use_comm(MPI_Comm comm)
{
    MPI_Info info = hints();
    MPI_Comm_set_name(comm, "named");
    MPI_Comm_set_info(comm, info);
    MPI_Info_free(&info);
    MPI_Comm_get_info(comm, &info);
    MPI_Info_free(&info);
}

static void use_window_and_file(MPI_Info info)
{
    MPI_Win win;
    MPI_File file;
    MPI_Info used;
    void *base;
    MPI_Win_allocate_shared(8, 1, info, MPI_COMM_SELF, &base, &win);
    MPI_Win_set_info(win, info);
    MPI_Win_get_info(win, &used);
    MPI_Info_free(&used);
    MPI_Win_free(&win);

    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  info, &file);
    MPI_File_set_info(file, info);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", info);
    MPI_File_get_info(file, &used);
    MPI_Info_free(&used);
    MPI_File_close(&file);
}

static void churn(void)
{
    MPI_Info info = hints();
    use_comm(MPI_COMM_WORLD);
    for (int i = 0; i < ROUNDS; i++) {
        MPI_Comm comms[3];
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
        MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comms[1]);
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, info, &comms[2]);
        for (size_t j = 0; j < COUNT(comms); j++) {
            use_comm(comms[j]);
            MPI_Comm_free(&comms[j]);
        }
        use_window_and_file(info);
    }
    MPI_Info_free(&info);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {{"churn", churn}};
    // The communicator's lock is only ever allocated with threads.
    return scenario_main(argv, MPI_THREAD_MULTIPLE, table, COUNT(table));
}
