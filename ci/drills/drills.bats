#!/usr/bin/env bats
# Proof that the gate can fail: each drill breaks the real source, and requires the right finding.

load ../tests/helpers

COMMUNICATOR=ompi/communicator/communicator.h
MPI_H=ompi/include/mpi.h.in

@test "drill: the pad raised to 1024" {
    add_patch 5.0.7 $COMMUNICATOR 's/(define PREDEFINED_COMMUNICATOR_PAD) 512/\1 1024/'
    run -1 gate check CELLS=5.0.7-plain
    [ "$(failing pad-size-changed '"\(.target): \(.old) -> \(.new)"')" = "5.0.7-plain: 512 -> 1024" ]
    [[ $(failing pad-size-changed .subject) == *ompi_predefined_communicator_t* ]]
}

@test "drill: a member that overflows the pad only with debug and ULFM" {
    run -0 gate check CELLS=5.0.7 HEADERS_ONLY=1
    headroom=$(report '[.pads[] | select(.pad == "communicator") | .headroom] | min')
    add_patch 5.0.7 $COMMUNICATOR \
        "/^struct ompi_communicator_t \{/,/^\};/ s/^\};/    long c_drill[$((headroom / 8 + 1))];\n&/"
    run -1 gate check CELLS=5.0.7 HEADERS_ONLY=1
    [ "$(failing pad-exceeded .target)" = "5.0.7-debug-ulfm 5.0.7-debug-ulfm-peruse" ]
    [ "$(failing pad-exceeded .subject)" = ompi_communicator_t ]
    [ "$(report '[.pads[].headroom | select(. < 0)] | join(" ")')" = "-8 -8" ]
    [[ $(failing pad-exceeded .detail) == *"8 bytes"* ]]
    [[ $(failing pad-exceeded .cause) == *c_drill* ]]
}

@test "drill: two communicator members swapped" {
    add_patch 4.1.4 $COMMUNICATOR 's/c_local_group;/c_remote_group;/; t; s/c_remote_group;/c_local_group;/'
    run -1 gate check CELLS=4.1.4-debug
    [ "$(failing tracked-layout-changed .target)" = 4.1.4-debug ]
    [[ $output == *c_local_group* && $output == *c_remote_group* && $output == *"make abi-accept"* ]]
}

@test "drill: a member added to MPI_Status" {
    add_patch 5.0.7 $MPI_H 's/^ *size_t _ucount;/&\n    int _drill;/'
    run -1 gate check CELLS=5.0.7-plain
    [ "$(failing type-size-changed '"\(.old) -> \(.new)"')" = "24 -> 32" ]
    [[ $(failing type-size-changed .subject) == *ompi_status_public_t ]]
    [[ $output == *_drill* ]]
}

@test "drill: a constant of mpi.h changed" {
    add_patch 5.0.7 $MPI_H 's/(define MPI_ANY_TAG +)-1/\1-7/'
    run -1 gate check CELLS=5.0.7-plain
    [ "$(failing constant-value-changed '"\(.subject): \(.old) -> \(.new)"')" = "MPI_ANY_TAG: -1 -> -7" ]
}

@test "drill: a hidden MPI-1 function no longer exported" {
    add_patch 4.1.4 ompi/mpi/c/address.c '/pragma weak MPI_Address/d'
    run -1 gate check CELLS=4.1.4-plain
    [ "$(failing symbol-removed '.subjects[]')" = MPI_Address ]
}
