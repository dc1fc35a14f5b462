#!/usr/bin/env bats
# Real libraries from Debian's debug packages, also under ThreadSanitizer.

load ../helpers

# reads_whole FILE-PATTERN EXPECTED-LINE PACKAGE...
reads_whole() {
    root=$("$REPO_ROOT/checker/bench/debian-package" "${@:3}")
    library=$(find "$root" -type f -name "$1" ! -path '*/lib/debug/*')
    abigate dump "$library" --debug-dir "$root" --jobs 1 -o lib.abi
    grep -F "$2" lib.abi
    abigate dump lib.abi | diff lib.abi -
    run -0 abigate diff lib.abi "$library" --debug-dir "$root" --fail-on any

    # ThreadSanitizer cannot start with the widest address randomisation.
    checked=(setarch -R "$(dirname "$ABIGATE")/threads/abigate")
    "${checked[@]}" dump "$library" --debug-dir "$root" --jobs 5 -o threads.abi
    cmp lib.abi threads.abi
    run -0 "${checked[@]}" diff "$library" "$library" --debug-dir "$root" --jobs 4 --fail-on any
}

@test "libc6 with libc6-dbg" {
    reads_whole libc.so.6 "function fputs@@GLIBC_2." libc6 libc6-dbg
    grep -E '^ifunc strlen@@\S+ : \(\*const char\) -> size_t$' lib.abi
}

@test "libpython3.11-dbg" {
    reads_whole 'libpython3.11d.so.1.0' "function PyList_New : (Py_ssize_t) -> *PyObject" libpython3.11-dbg
}

@test "libstdc++6-12-dbg" {
    reads_whole 'libstdc++.so.6.0.??' "function _ZSt9terminatev@@GLIBCXX_3.4 noreturn : () -> void" libstdc++6-12-dbg
}

@test "libitpp8v5-dbg" {
    reads_whole 'libitpp.so.8.?.?' 'struct "itpp::Vec<double>" size=' libitpp8v5 libitpp8v5-dbg
}

@test "librados2-dbg" {
    reads_whole 'librados.so.2.?.?' 'struct librados::v14_2_0::Rados size=8' librados2 librados2-dbg
}

@test "coinor-libipopt1v5-dbg" {
    reads_whole 'libipopt.so.1.?.?' 'struct Ipopt::TNLP size=' coinor-libipopt1v5 coinor-libipopt1v5-dbg
}

@test "libstdc++ 11 to 12 is compatible, and only what the compiler makes has no type" {
    old=$(find "$("$REPO_ROOT/checker/bench/debian-package" libstdc++6-11-dbg)" -type f -name 'libstdc++.so.6.0.??')
    new=$(find "$("$REPO_ROOT/checker/bench/debian-package" libstdc++6-12-dbg)" -type f -name 'libstdc++.so.6.0.??')
    run -0 abigate diff "$old" "$new"
    run -1 abigate diff "$new" "$old"
    abigate dump "$new" | awk '$NF == "name-only" { print $2 }' >untyped
    # Typeinfos, vtables, guards, transaction clones, and what is local to a function.
    run ! grep -vE '^_Z(T[ISV]|GV|GTt|Z)' untyped
    (($(wc -l <untyped) < 300))
}
