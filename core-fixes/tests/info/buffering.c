// The hint "buffering". Rank 0 sends to rank 1, and then says so on MPI_COMM_WORLD.
#include "scenario.h"

enum { TAG = 7, PAYLOAD = 42 };
enum outcome { BUFFERED, SYNCHRONOUS };

// Too short a wait could only miss a buffered send. It cannot fail a synchronous one.
static const double WAIT_SECONDS = 0.1;
static int payload = PAYLOAD;

static void by_send(MPI_Comm comm)
{
    MPI_Send(&payload, 1, MPI_INT, 1, TAG, comm);
}

static void by_isend(MPI_Comm comm)
{
    MPI_Request request;
    MPI_Isend(&payload, 1, MPI_INT, 1, TAG, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void start_and_free(MPI_Request request)
{
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void by_send_init(MPI_Comm comm)
{
    MPI_Request request;
    MPI_Send_init(&payload, 1, MPI_INT, 1, TAG, comm, &request);
    start_and_free(request);
}

static void by_sendrecv(MPI_Comm comm)
{
    MPI_Sendrecv(&payload, 1, MPI_INT, 1, TAG, NULL, 0, MPI_INT, MPI_PROC_NULL, TAG, comm,
                 MPI_STATUS_IGNORE);
}

// The replacing calls take a short cut for MPI_PROC_NULL, so they get a message from this rank.
static MPI_Request send_to_self(MPI_Comm comm)
{
    MPI_Request request;
    MPI_Isend(&payload, 1, MPI_INT, 0, TAG, comm, &request);
    return request;
}

static void by_sendrecv_replace(MPI_Comm comm)
{
    MPI_Request incoming = send_to_self(comm);
    int buffer = PAYLOAD;
    MPI_Sendrecv_replace(&buffer, 1, MPI_INT, 1, TAG, 0, TAG, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&incoming, MPI_STATUS_IGNORE);
}

#if OMPI_MAJOR_VERSION >= 5
static void by_isendrecv(MPI_Comm comm)
{
    MPI_Request requests[2] = {send_to_self(comm)};
    int buffer;
    MPI_Isendrecv(&payload, 1, MPI_INT, 1, TAG, &buffer, 1, MPI_INT, 0, TAG, comm, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void by_isendrecv_replace(MPI_Comm comm)
{
    MPI_Request requests[2] = {send_to_self(comm)};
    int buffer = PAYLOAD;
    MPI_Isendrecv_replace(&buffer, 1, MPI_INT, 1, TAG, 0, TAG, comm, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}
#endif

static void by_bsend(MPI_Comm comm)
{
    static char space[MPI_BSEND_OVERHEAD + 1024];
    MPI_Buffer_attach(space, sizeof space);
    MPI_Bsend(&payload, 1, MPI_INT, 1, TAG, comm);
}

static void announce(void)
{
    MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

static void await_announcement(void)
{
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void expect(enum outcome outcome, const char *name, void (*send)(MPI_Comm), MPI_Comm comm)
{
    int received = 0, announced = 0;
    if (rank_in(comm) == 0) {
        send(comm);
        announce();
        return;
    }
    if (outcome == BUFFERED) {
        await_announcement();
    } else {
        MPI_Probe(0, TAG, comm, MPI_STATUS_IGNORE);
        for (double end = MPI_Wtime() + WAIT_SECONDS; !announced && MPI_Wtime() < end;)
            MPI_Iprobe(0, 0, MPI_COMM_WORLD, &announced, MPI_STATUS_IGNORE);
        REQUIRE(!announced, "%s was buffered", name);
    }
    MPI_Recv(&received, 1, MPI_INT, 0, TAG, comm, MPI_STATUS_IGNORE);
    REQUIRE(received == PAYLOAD, "%s delivered %d", name, received);
    if (outcome == SYNCHRONOUS)
        await_announcement();
}

static void expect_of_all(enum outcome outcome, MPI_Comm comm)
{
    expect(outcome, "MPI_Send", by_send, comm);
    expect(outcome, "MPI_Isend", by_isend, comm);
    expect(outcome, "MPI_Send_init", by_send_init, comm);
    expect(outcome, "MPI_Sendrecv", by_sendrecv, comm);
    expect(outcome, "MPI_Sendrecv_replace", by_sendrecv_replace, comm);
#if OMPI_MAJOR_VERSION >= 5
    expect(outcome, "MPI_Isendrecv", by_isendrecv, comm);
    expect(outcome, "MPI_Isendrecv_replace", by_isendrecv_replace, comm);
#endif
}

static void every_send(void)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    expect_of_all(BUFFERED, comm);
    set_comm(comm, PAIRS("buffering", "none"));
    expect_of_all(SYNCHRONOUS, comm);
    set_comm(comm, PAIRS("buffering", "default"));
    expect_of_all(BUFFERED, comm);
    MPI_Comm_free(&comm);
}

static MPI_Request older_request;

static void by_older_request(__attribute__((unused)) MPI_Comm comm)
{
    start_and_free(older_request);
}

static void request_older_than_hint(void)
{
    MPI_Comm comm = dup_world_with(PAIRS("buffering", "default"));
    if (rank_in(comm) == 0)
        MPI_Send_init(&payload, 1, MPI_INT, 1, TAG, comm, &older_request);
    set_comm(comm, PAIRS("buffering", "none"));
    expect(SYNCHRONOUS, "MPI_Start", by_older_request, comm);
    MPI_Comm_free(&comm);
}

static void nothing_else(void)
{
    MPI_Comm comm = dup_world_with(PAIRS("buffering", "none")), child;
    MPI_Comm_dup(comm, &child);
    expect(SYNCHRONOUS, "MPI_Send", by_send, comm);
    expect_of_all(BUFFERED, child);
    expect(BUFFERED, "MPI_Bsend", by_bsend, comm);

    // The root leaves a small broadcast before the other rank has entered it.
    if (rank_in(comm) == 1)
        await_announcement();
    MPI_Bcast(&payload, 1, MPI_INT, 0, comm);
    if (rank_in(comm) == 0)
        announce();
    MPI_Comm_free(&child);
    MPI_Comm_free(&comm);
}

// The mistake that the hint is for: both ranks send before they receive.
static void unsafe_exchange(void)
{
    int peer = 1 - rank_in(MPI_COMM_WORLD);
    set_comm(MPI_COMM_WORLD, PAIRS("buffering", "none"));
    MPI_Send(&payload, 1, MPI_INT, peer, TAG, MPI_COMM_WORLD);
    MPI_Recv(&payload, 1, MPI_INT, peer, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"every-send", every_send},
        {"request-older-than-hint", request_older_than_hint},
        {"nothing-else", nothing_else},
        {"unsafe-exchange", unsafe_exchange},
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}
