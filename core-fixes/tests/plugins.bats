# A plug-in that was built for stock works in a fixed Open MPI, or is refused with a message.

load scenario

# with_witness BUILT-FOR RUN-IN [BTL]: runs a job that finds plugins/witness.c's components.
with_witness() {
    local folder=$BATS_TEST_TMPDIR/$1
    mkdir -p "$folder"
    mpi_compile_internal "$1" "$folder/mca_coll_witness.so" -shared -fPIC \
        "$SCENARIO_SOURCES/plugins/witness.c"
    cp "$folder"/mca_{coll,btl}_witness.so
    program info/comm 2
    OMPI_MCA_mca_base_component_path=$folder:$(mpi_prefix "$2")/lib/openmpi \
        OMPI_MCA_btl=self,vader${3:+,$3} passes "$2" result-is-a-copy
}

# resized_structs RELEASE LIBRARY...: prints those that stock and fixed both have, in unequal sizes.
resized_structs() {
    local kind library
    for kind in stock fixed; do
        for library in "${@:2}"; do
            pahole --sizes "$(mpi_prefix "$1-$kind")/lib/$library.so"
        done | cut -f 1,2 | sort -u >"$BATS_TEST_TMPDIR/$kind"
        grep -q ^ompio_file_t "$BATS_TEST_TMPDIR/$kind" || echo "no ompio_file_t in $kind"
    done
    comm -3 "$BATS_TEST_TMPDIR"/{stock,fixed} | awk '{ print $1 }' | sort | uniq -d
}

@test "4.1.4 runs a vendor's components that were built for stock" {
    with_witness 4.1.4-stock 4.1.4-fixed witness
    [[ $output == *'coll sees rank 1 of 2'* && $output == *'btl is loaded'* ]]
}

@test "4.1.4 runs with all of stock's own plug-ins" {
    local stock=(--mca mca_base_component_path "$(mpi_prefix 4.1.4-stock)/lib/openmpi")
    program info/file 4 "${stock[@]}" --mca io ompio
    passes 4.1.4-fixed position-is-kept
    program info/win 2 "${stock[@]}"
    passes 4.1.4-fixed defaults
    program info/constructors 2 "${stock[@]}"
    passes 4.1.4-fixed dup-with-info
}

# A file grows at its end, and only libmpi allocates one.
@test "4.1.4 keeps the size of every struct that a plug-in can allocate" {
    run resized_structs 4.1.4 libmpi libopen-pal libmca_common_ompio
    [[ $output == ompi_file_t ]]
}

@test "5.0.7 keeps the size of OMPIO's file, for those who leave the smaller communicator out" {
    run resized_structs 5.0.7 libmpi
    [[ $output == *ompi_communicator_t* && $output != *ompio* ]]
}

@test "5.0.7 refuses an MPI component that was built for stock, by name, and keeps an OPAL one" {
    with_witness 5.0.7-stock 5.0.7-fixed witness
    grep -A 3 '^  /.*/mca_coll_witness$' <<<"$output" | grep -q 'This Open MPI has MCA v2.2'
    [[ $output != *'coll sees'* && $output == *'btl is loaded'* ]]
}

@test "a rebuilt component runs in fixed 5.0.7, and stock refuses it" {
    with_witness 5.0.7-fixed 5.0.7-fixed
    [[ $output == *'coll sees rank 1 of 2'* && $output != *Rebuild* ]]
    with_witness 5.0.7-fixed 5.0.7-stock
    [[ $output == *'mca_coll_witness" uses an MCA interface that is not recognized'* ]]
    [[ $output != *'coll sees'* ]]
}
