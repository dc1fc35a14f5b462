#!/usr/bin/env bats
# Real libraries from Debian's debug packages, also under ThreadSanitizer.

load ../helpers

# reads_whole FILE-PATTERN EXPECTED-LINE PACKAGE...
reads_whole() {
    root=$("$REPO_ROOT/checker/bench/debian-package" "${@:3}")
    library=$(find "$root" -type f -name "$1")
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
    reads_whole 'libstdc++.so.6.0.??' "function _ZSt9terminatev@@GLIBCXX_3.4 name-only" libstdc++6-12-dbg
}
