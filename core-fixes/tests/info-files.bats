# Hints on files, with OMPIO. full/extras.bats has ROMIO.

load scenario

setup() {
    # The program cannot see asynchronous writes.
    program info/file 4 --mca io ompio --mca fcoll_vulcan_async_io 2
}

@test "a file returns its defaults, and no unknown key" {
    program info/file 4 --mca io_ompio_bytes_per_agg 65536 --mca io_ompio_num_aggregators 3
    fixed_in_both defaults 'cb_buffer_size is absent'
}

@test "invalid values are ignored by open, set_info and set_view" {
    fixed_in_both invalid 'cb_buffer_size is absent'
}

@test "File_set_info changes how many ranks write, and how much at a time" {
    fixed_in_both takes-effect '1 ranks wrote, not 2'
}

@test "collective_buffering is on when true and off when false" {
    fixed_in_both collective-buffering '4 ranks wrote, not 1'
}

@test "collective_buffering is reported as MCA variables have forced it" {
    local ompio=(info/file 4 --mca io ompio --mca fcoll_vulcan_async_io 2)
    program "${ompio[@]}" --mca fcoll vulcan
    fixed_in_both buffering-forced-on 'collective_buffering is false'
    program "${ompio[@]}" --mca fcoll individual
    fixed_in_both buffering-forced-off 'collective_buffering is true'
    program "${ompio[@]}" --mca fcoll_individual_priority 200
    holds_in_both buffering-forced-off
}

@test "a cb_nodes of -1 gives the choice back to OMPIO" {
    holds_in_both automatic-again
}

@test "File_set_info moves no file pointer" {
    holds_in_both position-is-kept
}
