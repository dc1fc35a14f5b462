# The smaller communicator of 5.0.7. full/extras.bats has its largest configuration.

load scenario

setup() {
    program communicator/cold 1
}

@test "a communicator takes at most 320 bytes of the same pad" {
    fixed_in 5.0.7 size 'a communicator is over 320 bytes'
}

@test "the predefined communicators get their lock and table" {
    passes 5.0.7-fixed predefined
}

@test "several threads can be the first to use a communicator" {
    passes 5.0.7-fixed threads
}

@test "sessions can be opened and closed again and again" {
    program communicator/cold 2
    passes 5.0.7-fixed sessions
}

@test "any allocation of a first use can fail, and a second try succeeds" {
    program communicator/no_memory 1
    passes 5.0.7-fixed each-allocation
}
