/* Calls the four OpenSHMEM functions that 5.0 lost. Each PE prints "ok" for each pair of them. */
#include <pshmem.h>
#include <pshmemx.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <unistd.h>

static long work[SHMEM_SYNC_SIZE];

static void pass_number(const char *name, void *(*allocate)(size_t, long),
                        void (*synchronise)(int, int, int, long *))
{
    int me = shmem_my_pe(), count = shmem_n_pes();
    int *box = allocate(sizeof *box, SHMEM_HINT_LOW_LAT_MEM);
    *box = -1;
    shmem_barrier_all();
    /* PE 0 is late, so its neighbour finds nothing unless it really waits. */
    if (me == 0)
        usleep(200000);
    shmem_int_p(box, me, (me + 1) % count);
    shmem_quiet();
    synchronise(0, 0, count, work);
    printf("%s %s\n", *box == (me + count - 1) % count ? "ok" : "wrong", name);
    shmem_free(box);
}

int main(void)
{
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        work[i] = SHMEM_SYNC_VALUE;
    shmem_init();
    pass_number("shmem", shmemx_malloc_with_hint, shmem_sync);
    pass_number("pshmem", pshmemx_malloc_with_hint, pshmem_sync);
    shmem_finalize();
    return 0;
}
