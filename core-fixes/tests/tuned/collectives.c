#include "collectives.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

// A block can be twice the call's size, and have a gap after each int.
enum { ROOM = 4, UNTOUCHED = -1, EVERYONE = MAX_RANKS };

static int sent[MAX_RANKS * MAX_INTS * ROOM + 1], got[sizeof sent / sizeof *sent],
    wanted[sizeof sent / sizeof *sent];

// A buffer as the arguments of a call describe it.
typedef struct {
    void *buffer;
    int count;
    MPI_Datatype type;
} Side;

typedef struct {
    int counts[MAX_RANKS], offsets[MAX_RANKS];
} Blocks;

static size_t bytes_in_use(const Call *call)
{
    return ((size_t)call->size * call->ints * ROOM + 1) * sizeof(int);
}

static void clear(const Call *call)
{
    memset(sent, UNTOUCHED, bytes_in_use(call));
    memset(got, UNTOUCHED, bytes_in_use(call));
    memset(wanted, UNTOUCHED, bytes_in_use(call));
}

static bool right(const Call *call, int error)
{
    return error == MPI_SUCCESS && memcmp(got, wanted, bytes_in_use(call)) == 0;
}

static int value(int from, int to, int index)
{
    return (index % 100003 * (MAX_RANKS + 1) + to) * MAX_RANKS + from;
}

// Writes the block that `from` sends to `to`, starting at the buffer's int number `start`.
static void put(int *buffer, Layout layout, int start, int ints, int from, int to)
{
    for (int i = 0; i < ints; i++)
        buffer[(size_t)(start + i) * layout.stride] = value(from, to, i);
}

static Side junk(const Call *call, void *buffer)
{
    return (Side){buffer, call->junk_count, call->junk_type};
}

static Side sending(const Call *call, int ints)
{
    return (Side){sent, ints / call->send.ints, call->send.type};
}

static Side receiving(const Call *call)
{
    return (Side){got, call->ints / call->receive.ints, call->receive.type};
}

// The blocks of the v collectives have three sizes, one of them 0, and lie in reverse order.
static int uneven_ints(const Call *call, int which)
{
    return (which + 1) % 3 * call->ints;
}

static int uneven_start(const Call *call, int peer)
{
    return (call->size - 1 - peer) * 2 * call->ints;
}

static Blocks uneven_blocks(const Call *call, Layout layout, int shift)
{
    Blocks blocks;
    for (int peer = 0; peer < call->size; peer++) {
        blocks.counts[peer] = uneven_ints(call, peer + shift) / layout.ints;
        blocks.offsets[peer] = uneven_start(call, peer) / layout.ints;
    }
    return blocks;
}

// Puts this rank's one block where the call takes it from.
static Side contribute(const Call *call, bool in_place, int start, int ints)
{
    if (in_place) {
        put(got, call->receive, start, ints, call->rank, EVERYONE);
        return junk(call, MPI_IN_PLACE);
    }
    put(sent, call->send, 0, ints, call->rank, EVERYONE);
    return sending(call, ints);
}

static void want_every_block(const Call *call, int to)
{
    for (int peer = 0; peer < call->size; peer++)
        put(wanted, call->receive, peer * call->ints, call->ints, peer, to);
}

static bool allgather(const Call *call)
{
    clear(call);
    Side out = contribute(call, call->in_place, call->rank * call->ints, call->ints);
    Side in = receiving(call);
    want_every_block(call, EVERYONE);
    return right(call, MPI_Allgather(out.buffer, out.count, out.type, in.buffer, in.count, in.type,
                                     call->comm));
}

static bool allgatherv(const Call *call)
{
    clear(call);
    Side out = contribute(call, call->in_place, uneven_start(call, call->rank),
                          uneven_ints(call, call->rank));
    Blocks in = uneven_blocks(call, call->receive, 0);
    for (int peer = 0; peer < call->size; peer++)
        put(wanted, call->receive, uneven_start(call, peer), uneven_ints(call, peer), peer,
            EVERYONE);
    return right(call, MPI_Allgatherv(out.buffer, out.count, out.type, got, in.counts, in.offsets,
                                      call->receive.type, call->comm));
}

static bool gather(const Call *call)
{
    bool is_root = call->rank == call->root;
    clear(call);
    Side out = contribute(call, call->in_place && is_root, call->rank * call->ints, call->ints);
    Side in = is_root ? receiving(call) : junk(call, NULL);
    if (is_root)
        want_every_block(call, EVERYONE);
    return right(call, MPI_Gather(out.buffer, out.count, out.type, in.buffer, in.count, in.type,
                                  call->root, call->comm));
}

static bool scatter(const Call *call)
{
    bool is_root = call->rank == call->root, in_place = call->in_place && is_root;
    clear(call);
    Side out = is_root ? sending(call, call->ints) : junk(call, NULL);
    Side in = in_place ? junk(call, MPI_IN_PLACE) : receiving(call);
    for (int peer = 0; is_root && peer < call->size; peer++)
        put(sent, call->send, peer * call->ints, call->ints, call->root, peer);
    if (!in_place)
        put(wanted, call->receive, 0, call->ints, call->root, call->rank);
    return right(call, MPI_Scatter(out.buffer, out.count, out.type, in.buffer, in.count, in.type,
                                   call->root, call->comm));
}

static bool alltoall(const Call *call)
{
    clear(call);
    Side out = call->in_place ? junk(call, MPI_IN_PLACE) : sending(call, call->ints);
    Side in = receiving(call);
    for (int peer = 0; peer < call->size; peer++)
        put(call->in_place ? got : sent, call->in_place ? call->receive : call->send,
            peer * call->ints, call->ints, call->rank, peer);
    want_every_block(call, call->rank);
    return right(call, MPI_Alltoall(out.buffer, out.count, out.type, in.buffer, in.count, in.type,
                                    call->comm));
}

static bool alltoallv(const Call *call)
{
    clear(call);
    Blocks out = uneven_blocks(call, call->send, call->rank);
    Blocks in = uneven_blocks(call, call->receive, call->rank);
    for (int peer = 0; peer < call->size; peer++) {
        int start = uneven_start(call, peer), ints = uneven_ints(call, peer + call->rank);
        put(call->in_place ? got : sent, call->in_place ? call->receive : call->send, start, ints,
            call->rank, peer);
        put(wanted, call->receive, start, ints, peer, call->rank);
    }
    if (call->in_place)
        return right(call, MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, call->junk_type, got, in.counts,
                                         in.offsets, call->receive.type, call->comm));
    return right(call, MPI_Alltoallv(sent, out.counts, out.offsets, call->send.type, got, in.counts,
                                     in.offsets, call->receive.type, call->comm));
}

static bool bcast(const Call *call)
{
    clear(call);
    Side side = receiving(call);
    if (call->rank == call->root)
        put(got, call->receive, 0, call->ints, call->root, EVERYONE);
    put(wanted, call->receive, 0, call->ints, call->root, EVERYONE);
    return right(call, MPI_Bcast(side.buffer, side.count, side.type, call->root, call->comm));
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool barrier(const Call *call)
{
    if (call->rank == call->root)
        usleep(2000);
    double last_entry = now();
    int error = MPI_Barrier(call->comm);
    double left = now();
    MPI_Allreduce(MPI_IN_PLACE, &last_entry, 1, MPI_DOUBLE, MPI_MAX, call->plain_comm);
    return error == MPI_SUCCESS && left >= last_entry;
}

// A reduction takes one type on all ranks, so these use plain ints. Returns the send buffer.
static void *offer_terms(const Call *call, bool in_place, int ints)
{
    clear(call);
    put(in_place ? got : sent, (Layout){MPI_INT, 1, 1}, 0, ints, call->rank, EVERYONE);
    return in_place ? MPI_IN_PLACE : sent;
}

// Wants sums over the first ranks. In place, the standard leaves the rest of the buffer undefined.
static bool summed(const Call *call, int error, int ranks, int start, int ints)
{
    if (call->in_place)
        memcpy(wanted, got, (size_t)call->size * call->ints * 2 * sizeof(int));
    for (int i = 0; i < ints; i++) {
        wanted[i] = 0;
        for (int rank = 0; rank < ranks; rank++)
            wanted[i] += value(rank, EVERYONE, start + i);
    }
    return right(call, error);
}

static bool allreduce(const Call *call)
{
    void *from = offer_terms(call, call->in_place, call->ints);
    int error = MPI_Allreduce(from, got, call->ints, MPI_INT, MPI_SUM, call->comm);
    return summed(call, error, call->size, 0, call->ints);
}

static bool reduce(const Call *call)
{
    bool is_root = call->rank == call->root;
    void *from = offer_terms(call, call->in_place && is_root, call->ints);
    int error = MPI_Reduce(from, is_root ? got : NULL, call->ints, MPI_INT, MPI_SUM, call->root,
                           call->comm);
    return summed(call, error, call->size, 0, is_root ? call->ints : 0);
}

static bool reduce_scatter(const Call *call)
{
    int counts[MAX_RANKS], start = 0, total = 0;
    for (int peer = 0; peer < call->size; peer++) {
        if (peer == call->rank)
            start = total;
        total += counts[peer] = uneven_ints(call, peer);
    }
    void *from = offer_terms(call, call->in_place, total);
    int error = MPI_Reduce_scatter(from, got, counts, MPI_INT, MPI_SUM, call->comm);
    return summed(call, error, call->size, start, uneven_ints(call, call->rank));
}

static bool reduce_scatter_block(const Call *call)
{
    void *from = offer_terms(call, call->in_place, call->size * call->ints);
    int error = MPI_Reduce_scatter_block(from, got, call->ints, MPI_INT, MPI_SUM, call->comm);
    return summed(call, error, call->size, call->rank * call->ints, call->ints);
}

static bool scan(const Call *call)
{
    void *from = offer_terms(call, call->in_place, call->ints);
    int error = MPI_Scan(from, got, call->ints, MPI_INT, MPI_SUM, call->comm);
    return summed(call, error, call->rank + 1, 0, call->ints);
}

static bool exscan(const Call *call)
{
    void *from = offer_terms(call, call->in_place, call->ints);
    int error = MPI_Exscan(from, got, call->ints, MPI_INT, MPI_SUM, call->comm);
    return call->rank == 0 ? error == MPI_SUCCESS : summed(call, error, call->rank, 0, call->ints);
}

Collective *collective_named(const char *name)
{
    static const struct {
        const char *name;
        Collective *function;
    } table[] = {
        {"allgather", allgather},
        {"allgatherv", allgatherv},
        {"allreduce", allreduce},
        {"alltoall", alltoall},
        {"alltoallv", alltoallv},
        {"barrier", barrier},
        {"bcast", bcast},
        {"exscan", exscan},
        {"gather", gather},
        {"reduce", reduce},
        {"reduce_scatter", reduce_scatter},
        {"reduce_scatter_block", reduce_scatter_block},
        {"scan", scan},
        {"scatter", scatter},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (strcmp(table[i].name, name) == 0)
            return table[i].function;
    return NULL;
}
