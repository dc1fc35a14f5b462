# Hints on communicators.

load scenario

setup() {
    program info/comm 2
}

@test "get_info returns the defaults, and nothing else" {
    fixed_in_both defaults 'mpi_assert_no_any_tag is absent'
}

@test "each documented assertion can be set, and unmentioned ones keep their values" {
    fixed_in_both each-assertion 'mpi_assert_no_any_tag is absent'
}

@test "unknown keys are not returned" {
    fixed_in 4.1.4 unknown-key 'colour is red'
    passes 5.0.7-fixed unknown-key
}

@test "an invalid value at creation leaves the default" {
    fixed_in 4.1.4 invalid-at-creation 'mpi_assert_no_any_source is banana'
    passes 5.0.7-fixed invalid-at-creation
}

@test "an invalid value leaves the earlier one" {
    fixed_in_both invalid-later 'mpi_assert_no_any_source is banana' \
        'mpi_assert_no_any_source is false'
}

@test "other spellings of a boolean come back as true or false" {
    fixed_in 4.1.4 spellings 'mpi_assert_no_any_source is  true'
    passes 5.0.7-fixed spellings
}

@test "get_info returns a new object, which set_info accepts" {
    holds_in_both result-is-a-copy
}

@test "a new communicator inherits no hints" {
    holds_in_both nothing-is-inherited
}

@test "the manual of each dup says that it inherits no hints, by MPI-4.0's rule" {
    local name page
    for name in dup idup dup_with_info; do
        for page in "$(mpi_prefix 4.1.4-fixed)/share/man/man3/MPI_Comm_$name.3" \
            "$(mpi_prefix 5.0.7-fixed)/../src/docs/man-openmpi/man3/MPI_Comm_$name.3.rst"; do
            grep -qE 'hints of .*comm.* are not copied|Neither call copies the hints' "$page"
            grep -q 'the rule of MPI-4.0' "$page"
        done
    done
}

@test "a hint that is read at creation keeps the value that was used" {
    fixed_in_both creation-only-hint 'ompi_comm_coll_preference is absent'
}

@test "dup_with_info, split_type and dist_graph_create_adjacent take hints" {
    program info/constructors 2
    fixed_in_both dup-with-info mpi_assert_no_any_tag
    holds_in_both split-type
    holds_in_both dist-graph-adjacent
}

@test "split_type keeps its hints when it reorders or drops ranks" {
    program info/constructors 2
    fixed_in_both split-type-reordered 'mpi_assert_no_any_source is false'
    fixed_in_both split-type-partial 'mpi_assert_no_any_source is false'
}

@test "an unguided split_type keeps its hints" {
    program info/constructors 2
    # Only ranks on different hardware can be split.
    local install binary
    for install in 5.0.7-stock 5.0.7-fixed; do
        binary=$(scenario_binary "$install")
        run mpi_env "$install" mpirun -n 2 --map-by hwthread --bind-to hwthread "$binary" \
            split-type-unguided
        echo "$output"
        [[ $install == *-fixed || $output == *'mpi_assert_no_any_source is false'* ]]
    done
    [[ $status == 0 && $output == *passed* ]]
}

@test "dist_graph_create keeps its hints with topo/treematch" {
    program info/constructors 2 --mca topo treematch
    fixed_in_both dist-graph 'mpi_assert_no_any_source is false'
}

@test "dist_graph_create does not hang on mpi_assert_no_any_source with topo/basic" {
    program info/constructors 2 --mca topo basic
    # Whether stock hangs depends on whether the receive is posted before the message arrives.
    holds_in_both dist-graph
}

@test "the constructors of MPI-4 take hints" {
    program info/constructors 2
    fixed_in 5.0.7 from-group 'mpi_assert_no_any_source is false'
    fixed_in 5.0.7 idup-with-info 'mpi_assert_no_any_tag is absent'
    fixed_in 5.0.7 intercomm-from-groups 'mpi_assert_no_any_tag is absent'
}

@test "c_assertions starts clear" {
    program info/internals 1
    fixed_in 4.1.4 assertions-start-clear 'c_assertions is 0x'
    passes 5.0.7-fixed assertions-start-clear
}

@test "an OPAL subscriber receives the application's hint, and can ignore it" {
    program info/internals 1
    fixed_in_both subscriber 'priority is absent'
    holds_in_both window-and-file-subscribers
}

@test "an OPAL subscriber that comes late receives the hint too" {
    program info/internals 1
    fixed_in_both late-subscriber 'the subscriber heard low' 'the subscriber heard banana'
}
