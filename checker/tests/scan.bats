#!/usr/bin/env bats
# `abigate scan` and `diff --used-by`.
# shellcheck disable=SC2016 # the loader expands $ORIGIN

load helpers
load app
load reports

# user PATH EXPRESSION [FLAG...]: a program under site/ that returns the expression.
user() {
    mkdir -p "$(dirname "site/$1")"
    gcc -w -x c - -x none -Wl,-rpath-link,old "${@:3}" -o "site/$1" <<<"int main(void) { return $2; }"
}

# statuses: each program's path and status in the last JSON report, on one line.
statuses() {
    jq -r '[.programs[] | "\(.path | ltrimstr("site/")):\(.status)"] | join(" ")' <<<"$output"
}

# reached SUBJECT: the programs of that finding in the last JSON report.
reached() {
    jq -r --arg subject "$1" '[.findings[] | select(.subject == $subject) | .programs[] | ltrimstr("site/")] | join(" ")' <<<"$output"
}

# The new release drops libx_cxx and g, and changes what h takes.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    shared old/libx.so.1 "$F $G struct s { int a; }; int h(struct s *p) { return p->a; }"
    shared old/libx_cxx.so.1 'int f(void); int cxx(void) { return f(); }' old/libx.so.1
    shared new/libx.so.1 "$F struct s { long z; int a; }; int h(struct s *p) { return p->a; }"
    user fine 'f()' old/libx.so.1
}

full_site() {
    user a/calls-g 'g()' old/libx.so.1
    user a/calls-h 'h((int[]){0, 1, 1})' old/libx.so.1
    user b/cxx 'cxx()' old/libx_cxx.so.1
    shared site/lib/libsolver.so.1 'int cxx(void); int solve(void) { return cxx(); }' old/libx_cxx.so.1
    user b/solver 'solve()' site/lib/libsolver.so.1 -Wl,-rpath,'$ORIGIN/../lib'
    user unrelated 0
}

@test "each file has the status that the loader gives it, and a cause is said once" {
    full_site
    run -1 abigate scan site --with new --format json
    [[ $(statuses) == "a/calls-g:fail a/calls-h:pass b/cxx:fail b/solver:fail fine:pass lib/libsolver.so.1:fail unrelated:pass" ]]
    [[ $(reached libx_cxx.so.1) == "b/cxx b/solver lib/libsolver.so.1" ]]
    jq -e '.findings as $all | .programs[0] | .causes == ["g"] and $all[.findings[0]].subject == "g"' <<<"$output"
    local path verdict found
    while read -r path verdict; do
        found=pass
        ! LD_LIBRARY_PATH=new ldd -r "$path" | grep -E 'not found|undefined' || found=fail
        [[ $found == "$verdict" ]]
    done < <(jq -r '.programs[] | "\(.path) \(.status)"' <<<"$output")

    run -1 abigate scan site --with new
    says "FAIL: 4 of 7 files fail"
    [[ $output == *"3 need libx_cxx.so.1"*"through "*libsolver.so.1*"- site/b/solver"*"1 uses g"* ]]
    run -0 abigate scan site/fine site/unrelated --with new/libx.so.1
    run -0 abigate scan site --with old
}

@test "with --old, a changed type reaches only the programs that use it" {
    full_site
    run ! env LD_LIBRARY_PATH=new site/a/calls-h
    run -1 abigate scan site --with new --old old --format json
    [[ $(statuses) == *"a/calls-h:fail "*" fine:pass "* ]]
    [[ $(reached 'struct s.z') == a/calls-h && -z $(reached cxx) ]]
    abigate dump old/libx.so.1 -o old.abi
    run -1 abigate scan site/a/calls-h site/fine --with new --old old.abi --format json
    [[ $(statuses) == "a/calls-h:fail fine:pass" ]]

    strip new/libx.so.1
    run -2 abigate scan site/a/calls-h site/fine site/unrelated --with new --old old --format json
    [[ $(statuses) == "a/calls-h:unknown fine:unknown unrelated:pass" ]]
    run -0 abigate scan site/a/calls-h --with new --old old --symbols-only
}

@test "among many symbols, each program gets the changes of its own, as from app" {
    local n source=
    for n in {1..40}; do source+="int f$n(T$((n % 13 == 0)) a) { return a; } "; done
    shared old/libx.so.1 "$source" -DT0=int -DT1=int
    shared new/libx.so.1 "$source" -DT0=int -DT1=double
    rm site/fine
    user first "$(printf 'f%d(0) + ' {1..30}) 0" old/libx.so.1
    user second "$(printf 'f%d(0) + ' {14..25} {27..38}) 0" old/libx.so.1
    user third "$(printf 'f%d(0) + ' {20..40}) 0" old/libx.so.1
    abigate scan site --with new --old old --format json >scan.json || true
    for n in first second third; do
        diff <(abigate app site/$n new --old old --format json | jq -r '.findings[].subject' | sort) \
            <(jq -r --arg path site/$n '.programs[] | select(.path == $path) | .causes[]' scan.json | sort)
    done
    output=$(<scan.json)
    [[ $(statuses) == "first:fail second:pass third:fail" && $(reached 'f26 parameter 1') == "first third" ]]
}

@test "a program keeps the copy that it bundles, but not one in the old install" {
    mkdir -p site/own/lib
    cp old/libx.so.1 site/own/lib
    user own/bundles 'g()' old/libx.so.1 -Wl,--disable-new-dtags,-rpath,'$ORIGIN/lib'
    user own/yields 'g()' old/libx.so.1 -Wl,--enable-new-dtags,-rpath,'$ORIGIN/lib'
    LD_LIBRARY_PATH=new site/own/bundles
    run ! env LD_LIBRARY_PATH=new site/own/yields
    user pinned 'g()' old/libx.so.1 -Wl,-rpath,"$PWD/old"
    run -1 abigate scan site --with new --format json
    [[ $(statuses) == "fine:pass own/bundles:pass own/lib/libx.so.1:pass own/yields:fail pinned:fail" ]]
    run -1 abigate scan site/own/bundles --with new --old site/own/lib
}

@test "a new soname, and a plug-in whose host may have the symbol" {
    library site/plugin.so 'int f(void), host(void); int run(void) { return f() + host(); }' old/libx.so.1
    library site/stale.so 'int g(void); int run(void) { return g(); }' old/libx.so.1
    run -2 abigate scan site --with new --format json
    [[ $(statuses) == "fine:pass plugin.so:unknown stale.so:unknown" ]]
    jq -e '.programs[1].unchecked[0] | startswith("host: ")' <<<"$output"
    run -1 abigate scan site --with new --old old --format json
    [[ $(statuses) == "fine:pass plugin.so:unknown stale.so:fail" ]]
    shared next/libx.so.2 "$F $G"
    run -1 abigate scan site --with next
    says "soname-changed  3 need libx.so.1"
}

@test "a plug-in that leaves the library to its host fails only if the symbol is gone" {
    library site/kept.so 'int f(void); int run(void) { return f(); }'
    library site/lost.so 'int g(void); int run(void) { return g(); }'
    run -1 abigate scan site --with new --old old --format json
    [[ $(statuses) == "fine:pass kept.so:unknown lost.so:fail" ]]
}

@test "a clash between other libraries is not blamed on the new ones" {
    shared other/liby.so.1 "$G"
    user clash 'f() + g()' other/liby.so.1 old/libx.so.1 -Wl,-rpath,"$PWD/other"
    shared other/liby.so.1 'int g;'
    run -0 abigate scan site --with new
    run -1 abigate scan site --with new other
    says symbol-kind-changed
}

@test "whatever else lies in the folders does not stop the scan" {
    gcc -x c - -static -o site/static <<<'int main(void) {}'
    gcc -x c - -c -o site/object.o <<<'int v;'
    objcopy --only-keep-debug site/fine site/fine.debug
    head -c 3000 site/fine >site/truncated
    printf '\177ELF' >site/stub
    echo '#!/bin/sh' >site/script
    mkfifo site/pipe
    ln -s loop site/loop
    ln -s nowhere site/dangling
    ln -s . site/self
    ln -s .. site/up
    ln -s / site/root
    ln -s fine site/alias
    ln site/fine site/hard
    mkdir outside
    cp site/fine outside/linked
    ln -s ../outside site/out
    LIBRARY_CC=s390x-linux-gnu-gcc shared foreign/libx.so.1 "$F"
    s390x-linux-gnu-gcc -x c - -x none foreign/libx.so.1 -o site/s390x <<<"$CALLS_F"
    run -2 abigate scan site site/fine --with new --format json
    [[ $(statuses) == "fine:pass hard:pass out/linked:pass s390x:unknown static:pass stub:unknown truncated:unknown" ]]
    run -0 abigate scan site/s390x --with new foreign
    says "no libc.so.6 for this architecture"
}

@test "a file or folder that cannot be read is unknown" {
    mkdir site/closed
    cp site/fine site/secret
    chmod 0 site/closed site/secret
    local limited=()
    ((EUID)) || limited=(setpriv '--bounding-set=-dac_override,-dac_read_search')
    run -2 "${limited[@]}" "$ABIGATE" scan site --with new --format json
    chmod 700 site/closed
    [[ $(statuses) == "closed:unknown fine:pass secret:unknown" ]]
    says "2 files: Permission denied"
}

@test "a library is read once, and the number of jobs does not show" {
    local n
    for n in {1..300}; do cp site/fine "site/copy$n"; done
    full_site
    cat >count.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
void *elf_begin(int file, int command, void *parent)
{
    fputs("read\n", stderr);
    return ((void *(*)(int, int, void *))dlsym(RTLD_NEXT, "elf_begin"))(file, command, parent);
}
END
    gcc -D_GNU_SOURCE -fPIC -shared count.c -o count.so
    ASAN_OPTIONS=${ASAN_OPTIONS-}:verify_asan_link_order=0 LD_PRELOAD=./count.so \
        "$ABIGATE" scan site --with new/libx.so.1 --jobs 4 --format json >four.json 2>reads || true
    # The files of the site, libx, and the two of the C library.
    (($(grep -c read reads) == 307 + 3))
    run -1 abigate scan site --with new/libx.so.1 --jobs 1 --format json
    [[ $output == "$(<four.json)" ]]
}

@test "every format names the cause and its programs, as text" {
    full_site
    cp site/b/cxx $'site/b/0<b>\n::x'
    run -1 abigate scan site --with new --report json:r.json --report sarif:r.sarif \
        --report junit:r.junit --report markdown:r.markdown --report html:r.html
    run ! grep -E '^\s*::' <<<"$output"
    for format in json sarif junit markdown html; do
        grep -q 'libx.\?_cxx' r.$format
        grep -q 'site/b/cxx' r.$format
    done
    run ! grep -F '0<b>' r.html r.junit
    xmllint --noout r.junit
    follows_schema report r.json
}

@test "C++ names are demangled, and a waiver lets its programs pass" {
    g++ -fPIC -shared -x c++ - -Wl,-soname,libx.so.1 -o old/libx.so.1 <<<'namespace x { int open(int) { return 0; } }'
    g++ -x c++ - -x none old/libx.so.1 -o site/fine <<<'namespace x { int open(int); } int main() { return x::open(1); }'
    run -1 abigate scan site --with new
    says "1 uses x::open(int)"
    printf '%s\n' '[waiver open]' 'rule = symbol-removed' 'subject = _ZN1x4openEi' 'old = function' \
        'new = none' 'reason = It is never called.' >config.ini
    run -0 abigate scan site --with new -c config.ini --format json
    [[ $(statuses) == fine:pass ]]
}

@test "packages serve for --with and --old, and progress is for a terminal" {
    full_site
    tar -C old -czf old.tar.gz . && tar -C new -czf new.tar.gz .
    run -1 --separate-stderr abigate scan site --with new.tar.gz --old old.tar.gz
    says "FAIL: 5 of 7 files fail"
    # shellcheck disable=SC2154 # bats sets it
    [[ -z $stderr ]]
    run -1 script -qec "$(printf %q "$ABIGATE") scan site --with new" /dev/null
    says "abigate: scanning, 0 of "
}

@test "the wrong operands are an error, never a pass" {
    run -2 abigate scan site
    says "needs --with"
    run -2 abigate scan site nowhere --with new
    says "nowhere: No such file"
    mkdir empty
    run -2 abigate scan empty --with new
    says "holds no program"
    user unrelated 0
    run -0 abigate scan site/unrelated --with new
    says "none of these files loads any of the new libraries"
}

@test "--used-by lists the programs that each break reaches" {
    full_site
    shared site/lib/libwrap.so.1 'int g(void); int wrap(void) { return g(); }' old/libx.so.1
    user wrapped 'wrap()' site/lib/libwrap.so.1 -Wl,-rpath,'$ORIGIN/lib'
    run -1 abigate diff old new --used-by site --format json
    [[ $(reached g) == "a/calls-g lib/libwrap.so.1 wrapped" ]]
    [[ $(reached 'struct s.z') == a/calls-h ]]
    [[ $(reached libx_cxx.so.1) == "b/cxx b/solver lib/libsolver.so.1" ]]
    [[ $(statuses) == *" fine:pass "*" unrelated:pass "* ]]

    abigate dump old/libx.so.1 -o old.abi
    abigate dump new/libx.so.1 -o new.abi
    run -1 abigate diff old.abi new.abi --used-by site/a site/fine
    says "reaches: 1 program: site/a/calls-g"
    says "- site/a/calls-h: struct s"
    never_says "- site/fine"
    run -1 abigate diff old/libx.so.1 new/libx.so.1 --used-by site/fine
    says "reaches: none of the programs"
}

@test "--used-by traces C++ types, and takes a constant to reach every caller" {
    for side in old:1:int new:2:long; do
        IFS=: read -r side value type <<<"$side"
        g++ -g -fPIC -shared -x c++ - -Wl,-soname,libx.so.1 -o "$side/libx.so.1" <<END
namespace x { struct box { $type a; int get(); }; int box::get() { return a; } $type size() { return 0; } }
extern "C" int f() { return 0; }
END
        echo "#define X_MODE $value" >"$side/x.h"
    done
    g++ -x c++ - -x none old/libx.so.1 -o site/boxes \
        <<<'namespace x { struct box { int a; int get(); }; int size(); } int main() { return x::box{}.get() + x::size(); }'
    user unrelated 0
    run -1 abigate diff old/libx.so.1 new/libx.so.1 --used-by site --format json
    jq -e '[.findings[] | select(.verdict == "break")] | length > 1 and all(.programs == ["site/boxes"])' <<<"$output"
    run -1 abigate diff old new --header x.h --used-by site --format json
    [[ $(reached X_MODE) == "boxes fine" ]]
}

@test "a library that --old lacks is named, as its types go unchecked" {
    user plain 'f()' old/libx.so.1
    shared other/liby.so.1 "$G"
    run -0 abigate scan site --with new --old other
    says "the types of libx.so.1 were not compared"
    run -0 abigate scan site --with new --old old
    never_says "were not compared: --old"
}
