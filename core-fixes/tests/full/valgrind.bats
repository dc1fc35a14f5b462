# The info and communicator fixes lose no memory that stock does not.

load ../scenario

export MPI_TIMEOUT=600
VALGRIND=(valgrind --log-file=valgrind.log --leak-check=full --show-leak-kinds=all
    --keep-debuginfo=yes --num-callers=30 --soname-synonyms=somalloc=nouserintercepts)

# under_valgrind SOURCE
under_valgrind() {
    program "$1" 1 "${VALGRIND[@]}"
}

lost_blocks() {
    sed -En 's/,//g; s/.* (definitely|indirectly) lost: .* in ([0-9]+) blocks/\2/p' valgrind.log |
        awk '{ blocks += $1 } END { print blocks + 0 }'
}

# Prints the errors and unfreed blocks, reachable ones too, with the new code in their stack.
findings_in_new_code() {
    sed 's/^==[0-9]*== *//' valgrind.log |
        awk -v RS= '/infosubscribe|ompi_comm_mutex|ompi_comm_[gs]et_info|_hints? /'
}

# no_worse_than_stock RELEASE SCENARIO
no_worse_than_stock() {
    local stock
    passes "$1-stock" "$2"
    stock=$(lost_blocks)
    passes "$1-fixed" "$2"
    grep 'HEAP SUMMARY' valgrind.log
    echo "lost blocks: $stock in stock, $(lost_blocks) fixed"
    (($(lost_blocks) <= stock))
    diff /dev/null <(findings_in_new_code)
}

@test "communicators, windows and files with hints leak nothing new" {
    under_valgrind communicator/churn
    no_worse_than_stock 4.1.4 churn
    no_worse_than_stock 5.0.7 churn
}

@test "repeated sessions leak nothing new" {
    under_valgrind communicator/cold
    no_worse_than_stock 5.0.7 sessions
}

@test "racing threads and failed allocations leave nothing behind" {
    under_valgrind communicator/cold
    passes 5.0.7-fixed threads
    diff /dev/null <(findings_in_new_code)
    under_valgrind communicator/no_memory
    passes 5.0.7-fixed each-allocation
    diff /dev/null <(findings_in_new_code)
}
