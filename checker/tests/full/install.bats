#!/usr/bin/env bats
# The checker as users get it: from a clone, a source tarball or a Debian package of the last commit.

load ../helpers

setup_file() {
    unset MAKEFLAGS CHECKER_BUILD
    export CLONE=$BATS_FILE_TMPDIR/clone INSTALLED="$BATS_FILE_TMPDIR/my prefix"
    git clone -q "file://$REPO_ROOT" "$CLONE"
    make -C "$CLONE" -j "$(nproc)" install dist deb PREFIX="$INSTALLED"
    make -C "$CLONE" install PREFIX=/opt/a DESTDIR="$BATS_FILE_TMPDIR/staged"
    mv "$CLONE"/build/abigate[-_]* "$BATS_FILE_TMPDIR"
    # Nothing that is installed may need the checkout.
    rm -rf "$CLONE"
}

# gates_a_library PREFIX
gates_a_library() {
    export ABIGATE=$1/bin/abigate
    run -0 abigate --version
    says "$(cat "$REPO_ROOT/checker/VERSION")"
    echo 'struct s { int a, b; }; int f(struct s *);' >x.h
    library libx.so $'#include "x.h"\nint f(struct s *s) { return s->a; }'
    run -0 abigate dump libx.so --header x.h -o old.abi
    run -0 abigate init libx.so --header x.h
    run -0 abigate check

    sed -i 's/a, b/b, a/' x.h
    gcc -g -fPIC -shared libx.so.c -o libx.so
    run -0 abigate dump libx.so --header x.h -o new.abi
    run -1 abigate diff old.abi new.abi
    says member-moved
    run -1 abigate check --report html:report.html
    grep -q member-moved report.html
}

commands() {
    sed -n 's/^COMMAND(\(.*\))$/\1/p' "$REPO_ROOT/checker/src/cli/commands.def"
}

# options_in_help COMMAND
options_in_help() {
    "$INSTALLED/bin/abigate" "$1" --help | sed -nE 's/^ +(-., )?(--[a-z-]+)( [^ ]+)?(  .*)?$/\2/p' | sort
}

# completions WORD...: for the last word, sorted.
completions() {
    COMP_WORDS=(abigate "$@")
    COMP_CWORD=$#
    _abigate abigate "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

@test "installed from a clone, it dumps, diffs and checks" {
    gates_a_library "$INSTALLED"
}

@test "DESTDIR holds all that is installed" {
    diff -r "$INSTALLED" "$BATS_FILE_TMPDIR/staged/opt/a"
    [ ! -e /opt/a/bin/abigate ]
}

@test "installed from the source tarball, it dumps, diffs and checks, and uninstalls" {
    tar -xf "$BATS_FILE_TMPDIR"/abigate-*.tar.gz --one-top-level=source --strip-components=1
    make -C source -f checker/checker.mk -j "$(nproc)" install PREFIX="$PWD/prefix" CFLAGS=-O0
    gates_a_library "$PWD/prefix"
    make -C source uninstall PREFIX="$PWD/prefix"
    [ -z "$(find prefix -type f)" ]
}

@test "installed from the Debian package, it dumps, diffs and checks" {
    run -0 dpkg-deb --field "$BATS_FILE_TMPDIR"/abigate_*.deb Depends
    says libdw1
    says libarchive13
    dpkg-checkbuilddeps -I -d "$output" /dev/null
    # Into a root of its own, whose database lacks the dependencies that were just checked.
    mkdir -p sysroot/var/lib/dpkg
    PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/sysroot" --log=/dev/null --force-depends --force-not-root \
        --install "$BATS_FILE_TMPDIR"/abigate_*.deb
    (cd sysroot && md5sum --quiet --check var/lib/dpkg/info/abigate.md5sums)
    gates_a_library "$PWD/sysroot/usr"
}

@test "the Debian package installs and runs on a clean Debian 12" {
    library old.so 'struct s { int a, b; }; int f(struct s *s) { return s->a; }'
    library new.so 'struct s { int b, a; }; int f(struct s *s) { return s->a; }'
    tar -czf new.tar.gz new.so
    cp "$BATS_FILE_TMPDIR"/abigate_*.deb abigate.deb
    echo 'apt-get --yes install /abigate.deb && { abigate diff old.so new.tar.gz; echo "status $?"; } >result' >try
    # shellcheck disable=SC2016 # the inner shells expand these
    mmdebstrap --variant=apt --customize-hook='copy-in abigate.deb old.so new.tar.gz try /' \
        --customize-hook='chroot "$1" sh /try' --customize-hook='copy-out /result .' bookworm /dev/null \
        "${DEBIAN_MIRROR:-$(bash -c 'source "$0" && debian_mirror' "$REPO_ROOT/ci/lib/debian.sh")}" 3>&-
    grep member-moved result
    grep -x 'status 1' result
}

@test "the manual page has every command with its options, and no warning" {
    local command option
    run -0 groff -man -ww -z "$INSTALLED/share/man/man1/abigate.1"
    [ -z "$output" ]
    groff -man -Tascii -P-cbou "$INSTALLED/share/man/man1/abigate.1" >manual.txt
    for command in $(commands); do
        run -0 sed -n "/^   abigate $command /,/^ *-h, --help/p" manual.txt
        says --help
        for option in $(options_in_help "$command"); do says "$option"; done
    done
}

@test "completion offers every command, option and fixed value" {
    local command
    # shellcheck source=/dev/null
    source "$INSTALLED/share/bash-completion/completions/abigate"
    [ "$(completions '' | grep -v '^-')" = "$(commands | sort)" ]
    for command in $(commands); do
        [ "$(completions "$command" --)" = "$(options_in_help "$command")" ]
    done
    [ "$(completions diff --format j | xargs)" = "json junit" ]
    [ "$(completions diff --format = s)" = sarif ]
    [ "$(completions diff --report h)" = html: ]
    [ "$(completions diff --fail-on c)" = caution ]
    [ "$(completions explain pad-e)" = pad-exceeded ]
    [ -z "$(completions check -c '')" ]
}
