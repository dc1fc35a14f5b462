#!/usr/bin/env bats
# Writing an output loses nothing: no input, no log, no other report and no earlier file.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    library old.so 'struct s { int a; } f, g;'
    library new.so 'struct s { int a; } f;'
}

# spares FILE ARGUMENT...: the command is refused, and the file stays as it was.
spares() {
    cp "$1" before
    run -2 abigate "${@:2}"
    says "would be lost"
    cmp "$1" before
}

@test "an output does not replace an operand, under any of its names" {
    ln -s old.so soft
    ln old.so hard
    for name in old.so ./old.so "$PWD/old.so" soft hard; do
        spares old.so dump old.so -o "$name"
    done
    spares old.so dump soft -o old.so
    spares new.so diff old.so new.so --report json:new.so
    spares old.so layout old.so s -o old.so
    abigate dump old.so -o old.abi
    spares old.abi diff old.abi new.so -o old.abi
}

@test "an output does not replace a binary or a package that is no input" {
    tar -cf new.tar new.so
    cp new.tar kept.tar
    cp new.so kept.so
    for name in new.so new.tar; do
        run -2 abigate dump old.so -o $name
        says "would be lost"
        cmp $name "kept.${name#*.}"
    done
}

@test "an output does not replace a header, a config or a debug file" {
    mkdir include
    echo 'extern struct s f;' >include/x.h
    echo '[public]' >x.ini
    spares include/x.h dump new.so --header include/x.h -o include/x.h
    spares include/x.h dump new.so --header x.h -I include -o include/x.h
    spares x.ini diff old.so new.so -c x.ini -o x.ini
    objcopy --only-keep-debug new.so new.debug
    objcopy --strip-debug --add-gnu-debuglink=new.debug new.so
    spares new.debug dump new.so -o new.debug
}

@test "a report does not replace what a folder or the config leads to" {
    mkdir a b
    cp old.so a/libx.so
    cp old.so b/libx.so
    spares b/libx.so diff a b -o b/libx.so
    abigate init old.so
    for file in old.so abigate.ini abi-baselines/old.abi; do
        spares $file check --report "json:$file"
    done
    rm abi-baselines/old.abi
    run -2 abigate accept -o abi-baselines/old.abi
    run -0 abigate check
}

@test "an earlier report is replaced, also inside a folder that is compared" {
    mkdir a
    cp old.so a/libx.so
    echo stale >a/report
    run -0 abigate diff a a -o a/report
    run -0 cat a/report
    says PASS
    never_says stale
    gcc -x c - -x none -L a -lx -o a/program <<<'extern int f; int main(void) { return f; }'
    run -0 abigate scan a --with a/libx.so -o a/report
    spares a/program scan a --with a/libx.so -o a/program
}

@test "two reports cannot share a file" {
    ln -s report link
    for name in report ./report link; do
        run -2 abigate diff old.so new.so -o report --report "json:$name"
        says "named for two reports"
    done
    [[ ! -e report ]]
}

@test "a link is written through, even if its file does not exist yet" {
    ln -s real.abi link.abi
    abigate dump old.so -o link.abi
    [[ -L link.abi && -s real.abi ]]
}

@test "a log behind a descriptor keeps its lines, in order" {
    ln -s /dev/stdout link
    for name in /dev/stdout /dev/stderr /dev/fd/1 /proc/self/fd/2 link log; do
        { echo before && abigate diff old.so old.so -o $name && echo after; } >log 2>&1
        [[ $(<log) == before$'\n'PASS*$'\n'after ]]
    done
    echo before >log
    abigate dump old.so -o /dev/fd/7 7>>log
    [[ $(<log) == before$'\n'abigate-baseline* ]]
}

@test "a reader that has left costs neither a report nor the verdict" {
    exec 7> >(:)
    wait $!
    diff_into_pipe() {
        env --default-signal=PIPE "$ABIGATE" diff old.so new.so "$@" >&7
    }
    run -1 diff_into_pipe --report json:report.json --report text:report.txt
    [[ -z $output ]]
    grep -q symbol-removed report.json
    grep -q symbol-removed report.txt
}

@test "a full disk is an error, and does not cost the other reports" {
    run -2 abigate diff old.so new.so -o /dev/full --report json:report.json
    says "No space left"
    grep -q symbol-removed report.json
}

# signal_in_write SIGNAL: dumps new.so over x.abi, and is signalled with half of it written.
signal_in_write() {
    library halfway.so '#include <signal.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        ssize_t write(int descriptor, const void *bytes, size_t length) {
            ssize_t written = syscall(SYS_write, descriptor, bytes, (length + 1) / 2);
            kill(getpid(), SIGNAL);
            return written;
        }' "-DSIGNAL=$1"
    env --default-signal LD_PRELOAD="$PWD/halfway.so" ASAN_OPTIONS=verify_asan_link_order=0 \
        "$ABIGATE" dump new.so -o x.abi
}

@test "a write that is killed halfway leaves the old file whole" {
    abigate dump old.so -o x.abi
    run -137 signal_in_write SIGKILL
    abigate dump old.so | cmp - x.abi
    grep -q abigate-baseline x.abi.*
}

@test "Ctrl-C waits for a write, and leaves no other file" {
    abigate dump old.so -o x.abi
    run -130 signal_in_write SIGINT
    abigate dump new.so | cmp - x.abi
    [[ $(echo x.abi*) == x.abi ]]
}

@test "a report cannot take the place of a record that is not there yet" {
    library libx.so 'int f;'
    abigate init libx.so
    run -2 abigate check --report json:abi-baselines/accepted.ini
    [ ! -e abi-baselines/accepted.ini ]
}
