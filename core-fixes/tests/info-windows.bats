# Hints on windows.

load scenario

setup() {
    program info/win 2
}

@test "every flavor of window returns the defaults, and no unknown key" {
    fixed_in_both defaults 'accumulate_ops is absent'
}

@test "invalid values do not fail the creation of a window" {
    fixed_in_both invalid-at-creation 'no window'
}

@test "an invalid value leaves a window's earlier one" {
    fixed_in_both invalid-later no_locks
}

@test "Win_set_info does not hide a hint that is still in force" {
    program info/win 2 --mca osc rdma
    fixed_in_both still-in-force 'same_size is absent'
}

@test "accumulate_ordering is the key, and takes a list" {
    fixed_in_both ordering accumulate_ordering
    program info/internals 1
    fixed_in_both ordering-is-read 'w_acc_order is 30'
}

@test "a window can be locked once no_locks is false again" {
    program info/win 2 --mca osc rdma
    fixed_in_both locks-again 'the lock was refused'
    program info/win 2 --mca osc pt2pt
    fixed_in 4.1.4 locks-again 'the lock was refused'
}

@test "one rank alone can pass no_locks" {
    program info/win 2 --mca osc rdma
    fixed_in_both no-locks-on-one-rank hung
}

@test "no_locks defaults to the MCA variable" {
    program info/win 2 --mca osc rdma --mca osc_rdma_no_locks true
    fixed_in_both no-locks-from-mca 'no_locks is false'
}

@test "a window of osc/portals4 keeps the hints that it was created with" {
    program info/internals 1
    holds_in_both portals4-keeps-its-hints
}

@test "a shared window reports the layout and the fence that it has" {
    fixed_in_both shared-layout alloc_shared_noncontig
}
