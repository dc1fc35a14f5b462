// mpi_assert_allow_overtaking with the ob1 PML. Needs 2 ranks.
#include "ompi_config.h"

#include "ompi/communicator/communicator.h"
#include "ompi/mca/pml/pml.h"
#include "opal/mca/btl/btl.h"
#include "opal/runtime/opal_progress.h"
#include "scenario.h"

#define OVERTAKING "mpi_assert_allow_overtaking"

enum { LARGE_INTS = 100000, MATCH_FRAGMENT = MCA_BTL_TAG_PML + 1 };

// Shared memory seldom reorders, so this stands between the transport and ob1, as a second
// network path would. It delivers the next two short messages in reverse.
static mca_btl_active_message_callback_t ob1_receiver;
static char held_bytes[256];
static mca_btl_base_segment_t held = {.seg_addr.pval = held_bytes};
static mca_btl_base_module_t *held_btl;
static double held_since;

static bool hold_if_first(const mca_btl_base_segment_t *segment)
{
    if (held.seg_len > 0) {
        mca_btl_base_active_message_trigger[MATCH_FRAGMENT] = ob1_receiver;
        return false;
    }
    REQUIRE(segment->seg_len <= sizeof held_bytes, "a fragment is too long to hold");
    memcpy(held_bytes, segment->seg_addr.pval, segment->seg_len);
    held.seg_len = segment->seg_len;
    held_since = MPI_Wtime();
    return true;
}

#if OMPI_MAJOR_VERSION >= 5
static mca_btl_base_receive_descriptor_t held_descriptor;

static void deliver_held(void)
{
    held_descriptor.des_segments = &held;
    ob1_receiver.cbfunc(held_btl, &held_descriptor);
}

static void swap_two(mca_btl_base_module_t *btl, const mca_btl_base_receive_descriptor_t *arrived)
{
    if (hold_if_first(arrived->des_segments)) {
        held_btl = btl;
        held_descriptor = *arrived;
        return;
    }
    ob1_receiver.cbfunc(btl, arrived);
    deliver_held();
}
#else
static mca_btl_base_descriptor_t held_descriptor;

static void deliver_held(void)
{
    held_descriptor.des_segments = &held;
    ob1_receiver.cbfunc(held_btl, MATCH_FRAGMENT, &held_descriptor, ob1_receiver.cbdata);
}

static void swap_two(mca_btl_base_module_t *btl, mca_btl_base_tag_t tag,
                     mca_btl_base_descriptor_t *arrived, void *data)
{
    if (hold_if_first(arrived->des_segments)) {
        held_btl = btl;
        held_descriptor = *arrived;
        return;
    }
    ob1_receiver.cbfunc(btl, tag, arrived, data);
    deliver_held();
}
#endif

// A progress callback. It lets a message go that no other has followed, and the next one is held.
static int deliver_if_alone(void)
{
    if (mca_btl_base_active_message_trigger[MATCH_FRAGMENT].cbfunc != swap_two ||
        held.seg_len == 0 || MPI_Wtime() - held_since < 0.5)
        return 0;
    deliver_held();
    held.seg_len = 0;
    return 1;
}

static void swap_next_two_at_rank_1(MPI_Comm comm)
{
    MPI_Barrier(comm);
    if (rank_in(comm) == 1) {
        held.seg_len = 0;
        ob1_receiver = mca_btl_base_active_message_trigger[MATCH_FRAGMENT];
        mca_btl_base_active_message_trigger[MATCH_FRAGMENT].cbfunc = swap_two;
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void transfer_by_send(int *value, MPI_Comm comm)
{
    if (rank_in(comm) == 0)
        MPI_Send(value, 1, MPI_INT, 1, 0, comm);
    else
        MPI_Recv(value, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
}

static void transfer_by_bcast(int *value, MPI_Comm comm)
{
    MPI_Bcast(value, 1, MPI_INT, 0, comm);
}

// Rank 0 transfers 1 and then 2, and they arrive in reverse.
static void expect_first(int expected, void (*transfer)(int *, MPI_Comm), MPI_Comm comm)
{
    int first = 1, second = 2;
    swap_next_two_at_rank_1(comm);
    transfer(&first, comm);
    transfer(&second, comm);
    if (rank_in(comm) == 1) {
        REQUIRE(held.seg_len > 0, "nothing was held back");
        REQUIRE(first == expected && second == 3 - expected, "got %d, then %d", first, second);
    }
}

static void sends_overtake(void)
{
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "false"));
    expect_first(1, transfer_by_send, comm);
    set_comm(comm, PAIRS(OVERTAKING, "true"));
    expect_first(2, transfer_by_send, comm);
    set_comm(comm, PAIRS(OVERTAKING, "false"));
    expect_first(1, transfer_by_send, comm);
    MPI_Comm_free(&comm);
}

static void collectives_keep_order(void)
{
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "true"));
    expect_first(1, transfer_by_bcast, comm);
    MPI_Comm_free(&comm);
}

// The two leaders exchange several messages under the application's tag.
static void intercomm_create(void)
{
    MPI_Comm bridge = dup_world_with(PAIRS(OVERTAKING, "true")), inter;
    int remote_size = 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    swap_next_two_at_rank_1(bridge);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, bridge, 1 - rank_in(bridge), 0, &inter);
    MPI_Comm_remote_size(inter, &remote_size);
    REQUIRE(remote_size == 1, "the remote group has %d ranks", remote_size);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&bridge);
}

// The call uses the application's tag, and ends with a message from rank 0 to rank 1.
static void create_group(void)
{
    enum { SENT = 4242 };
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "true")), made;
    MPI_Group group;
    int value = rank_in(comm) == 0 ? SENT : 0;
    MPI_Comm_group(comm, &group);
    swap_next_two_at_rank_1(comm);
    opal_progress_register(deliver_if_alone);
    MPI_Comm_create_group(comm, group, 0, &made);
    transfer_by_send(&value, comm);
    REQUIRE(value == SENT, "received a message of the library's");
    opal_progress_unregister(deliver_if_alone);
    if (rank_in(comm) == 1)
        mca_btl_base_active_message_trigger[MATCH_FRAGMENT] = ob1_receiver;
    MPI_Group_free(&group);
    MPI_Comm_free(&made);
    MPI_Comm_free(&comm);
}

static mca_pml_base_module_t real_pml;
static int synchronous_sends;

static int count_send(const void *buffer, size_t count, MPI_Datatype type, int peer, int tag,
                      mca_pml_base_send_mode_t mode, MPI_Comm comm)
{
    synchronous_sends += mode == MCA_PML_BASE_SEND_SYNCHRONOUS;
    return real_pml.pml_send(buffer, count, type, peer, tag, mode, comm);
}

static int count_isend(const void *buffer, size_t count, MPI_Datatype type, int peer, int tag,
                       mca_pml_base_send_mode_t mode, MPI_Comm comm, MPI_Request *request)
{
    synchronous_sends += mode == MCA_PML_BASE_SEND_SYNCHRONOUS;
    return real_pml.pml_isend(buffer, count, type, peer, tag, mode, comm, request);
}

// Rank 0 sends in both calls, and only rank 1 has the hint.
static void constructors_do_not_wait(void)
{
    int rank = rank_in(MPI_COMM_WORLD);
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, rank == 1 ? "true" : "false")), made, inter;
    MPI_Group group;
    MPI_Comm_group(comm, &group);
    real_pml = mca_pml;
    mca_pml.pml_send = count_send;
    mca_pml.pml_isend = count_isend;
    MPI_Comm_create_group(comm, group, 0, &made);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, comm, 1 - rank, 0, &inter);
    mca_pml = real_pml;
    REQUIRE(rank == 1 || synchronous_sends == 0, "%d sends were synchronous", synchronous_sends);
    MPI_Group_free(&group);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&made);
    MPI_Comm_free(&comm);
}

#if OMPI_MAJOR_VERSION >= 5
// Partitioned operations match in the order of their init calls, each of which sends a message.
static void partitions_keep_order(void)
{
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "true"));
    bool sender = rank_in(comm) == 0;
    int values[2] = {sender ? 1 : 0, sender ? 2 : 0};
    MPI_Request requests[2];
    swap_next_two_at_rank_1(comm);
    for (int i = 0; i < 2; i++)
        if (sender)
            MPI_Psend_init(&values[i], 1, 1, MPI_INT, 1, 0, comm, MPI_INFO_NULL, &requests[i]);
        else
            MPI_Precv_init(&values[i], 1, 1, MPI_INT, 0, 0, comm, MPI_INFO_NULL, &requests[i]);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&requests[i]);
        if (sender)
            MPI_Pready(0, requests[i]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    REQUIRE(sender || held.seg_len > 0, "nothing was held back");
    REQUIRE(values[0] == 1 && values[1] == 2, "got %d, then %d", values[0], values[1]);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Comm_free(&comm);
}
#endif

// Every protocol, with collectives in between.
static void exchange(MPI_Comm comm)
{
    static int out[LARGE_INTS], in[LARGE_INTS];
    static const int sizes[] = {0, 1, 500, LARGE_INTS};
    int peer = 1 - rank_in(comm);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        MPI_Request sends[3];
        int sum = 1;
        MPI_Isend(out, sizes[i], MPI_INT, peer, 0, comm, &sends[0]);
        MPI_Issend(out, sizes[i], MPI_INT, peer, 0, comm, &sends[1]);
        MPI_Send_init(out, sizes[i], MPI_INT, peer, 0, comm, &sends[2]);
        MPI_Start(&sends[2]);
        for (size_t j = 0; j < COUNT(sends); j++)
            MPI_Recv(in, sizes[i], MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
        MPI_Waitall(COUNT(sends), sends, MPI_STATUSES_IGNORE);
        MPI_Request_free(&sends[2]);
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
        REQUIRE(sum == 2, "the sum is %d", sum);
        MPI_Bcast(in, sizes[i], MPI_INT, 0, comm);
    }
}

// MPI_Comm_set_info does not synchronise, so the ranks differ for a while. Here they differ in
// every way, for a whole exchange.
static void switched_at_any_time(void)
{
    static const char *const steps[][2] = {
        {"true", "false"}, {"true", "true"}, {"false", "true"}, {"false", "false"}};
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "false"));
    for (size_t i = 0; i < COUNT(steps); i++) {
        set_comm(comm, PAIRS(OVERTAKING, steps[i][rank_in(comm)]));
        exchange(comm);
    }
    MPI_Comm_free(&comm);
}

static void sequence_wraps(void)
{
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "true"));
    int value = 0;
    for (int i = 0; i < UINT16_MAX + 100; i++) {
        transfer_by_bcast(&value, comm);
        transfer_by_send(&value, comm);
    }
    expect_first(1, transfer_by_bcast, comm);
    MPI_Comm_free(&comm);
}

static void not_dynamic(void)
{
    MPI_Comm comm = dup_world_with(PAIRS(OVERTAKING, "true"));
    REQUIRE(!OMPI_COMM_IS_DYNAMIC(comm), "the communicator is marked dynamic");
    REQUIRE(OMPI_COMM_CHECK_ASSERT_ALLOW_OVERTAKE(comm), "the assertion is not set");
    MPI_Comm_free(&comm);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"sends-overtake", sends_overtake},
        {"collectives-keep-order", collectives_keep_order},
        {"switched-at-any-time", switched_at_any_time},
        {"sequence-wraps", sequence_wraps},
        {"intercomm-create", intercomm_create},
        {"create-group", create_group},
        {"constructors-do-not-wait", constructors_do_not_wait},
        {"not-dynamic", not_dynamic},
#if OMPI_MAJOR_VERSION >= 5
        {"partitions-keep-order", partitions_keep_order},
#endif
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}
