# The hints that change how messages travel.

load scenario

@test "sends overtake while the hint is on, and only then" {
    program info/overtaking 2
    fixed_in 5.0.7 sends-overtake 'got 1, then 2'
    passes 4.1.4-fixed sends-overtake
}

@test "overtaking does not reorder collectives" {
    program info/overtaking 2
    fixed_in 4.1.4 collectives-keep-order 'got 2, then 1'
    passes 5.0.7-fixed collectives-keep-order
}

@test "overtaking does not reorder the leaders' messages in Intercomm_create" {
    program info/overtaking 2
    fixed_in 4.1.4 intercomm-create 'the remote group has 0 ranks'
    passes 5.0.7-fixed intercomm-create
}

@test "a send does not overtake the last message of Comm_create_group" {
    program info/overtaking 2
    fixed_in 4.1.4 create-group "received a message of the library's"
    passes 5.0.7-fixed create-group
}

@test "Comm_create_group and Intercomm_create send as ever from a rank without the hint" {
    program info/overtaking 2
    holds_in_both constructors-do-not-wait
}

@test "overtaking does not reorder partitioned operations" {
    program info/overtaking 2
    passes 5.0.7-fixed partitions-keep-order
}

@test "overtaking can be switched at any time, with every protocol and collectives in between" {
    program info/overtaking 2
    fixed_in 4.1.4 switched-at-any-time hung
    passes 5.0.7-fixed switched-at-any-time
}

@test "collectives stay in order past the last sequence number" {
    program info/overtaking 2
    holds_in_both sequence-wraps
}

@test "overtaking does not mark the communicator dynamic" {
    program info/overtaking 2
    fixed_in 5.0.7 not-dynamic 'the communicator is marked dynamic'
}

@test "mpi_assert_no_any_source does not hang a collective" {
    program info/comm 2 --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_barrier_algorithm 1
    fixed_in_both library-uses-any-source hung
}

@test "buffering=none makes every standard send synchronous, until it is set back" {
    program info/buffering 2
    fixed_in_both every-send 'MPI_Send was buffered'
}

@test "buffering=none reaches a persistent send that was created before" {
    program info/buffering 2
    fixed_in_both request-older-than-hint 'MPI_Start was buffered'
}

@test "buffering=none leaves collectives, buffered sends and other communicators alone" {
    program info/buffering 2
    holds_in_both nothing-else
}

@test "buffering=none exposes a program that relies on buffering" {
    program info/buffering 2
    for release in "${RELEASES[@]}"; do
        passes "$release-stock" unsafe-exchange
        fails "$release-fixed" unsafe-exchange hung
    done
}
