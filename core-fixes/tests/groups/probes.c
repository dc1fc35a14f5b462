// Prints "SHAPE SIZE PROBES": how many slots of the reverse index an average lookup reads.
// The table is private to group.c of the fixed source tree.
#include "ompi/group/group.c" // NOLINT(bugprone-suspicious-include)

#include "fixture.h"

static double mean_probes(GroupPair pair, int size)
{
    ompi_group_index_t index;
    ompi_group_index_init(&index, pair.second);
    ompi_group_index_build(&index);
    size_t capacity = ompi_group_index_capacity(&index), probes = 0;
    for (int rank = 0; rank < size; rank++) {
        uint64_t key = ompi_group_index_key(pair.first, rank);
        size_t end = ompi_group_index_probe(&index, key) - index.slots;
        probes += 1 + (end + capacity - ompi_group_index_home(&index, key)) % capacity;
    }
    ompi_group_index_fini(&index);
    return (double)probes / size;
}

int main(int argc, char **argv)
{
    static const char *const shapes[] = {"shuffled", "disjoint", "two-job"};
    MPI_Init(&argc, &argv);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        for (int size = 1000; size <= 1000000; size *= 10) {
            GroupPair pair = make_pair(shapes[i], size);
            printf("%s %d %.2f\n", shapes[i], size, mean_probes(pair, size));
            MPI_Group_free(&pair.first);
            MPI_Group_free(&pair.second);
        }
    }
    MPI_Finalize();
    return 0;
}
