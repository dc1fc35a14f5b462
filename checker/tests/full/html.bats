#!/usr/bin/env bats
# The HTML report in headless Chromium.

load ../helpers
load ../gate
load ../reports

# in_browser SCENARIO: runs a scenario of html/scenarios.js on report.html.
in_browser() {
    node "$BATS_TEST_DIRNAME/html/scenarios.js" "$1" report.html
}

overflowing_gate() {
    padded_project
    measure a-target-with-a-rather-long-name
    measure b
    abigate accept >/dev/null
    measure_headers b -DEXTRA=56 -DTAG=8
    run -1 abigate check --report html:report.html
}

# A release whose C library breaks through nested structs, whose Fortran does not, and that loses a
# library.
two_releases() {
    cat >net.c <<'END'
struct header { int kind; NEW(long stamp;) int flags, length; };
typedef struct packet { char route[4]; struct header *head; } packet_t;
struct options { NEW(long) int size; };
int net_send(int socket, packet_t *packet) { return socket + packet->head->kind; }
int net_send_later(struct options *options) { return options->size > 0; }
int net_peek(struct header *header) { return header->kind; }
int net_close(int socket) { return socket; }
OLD(int net_old_read, net_old_write, net_old_poll, legacy_open, legacy_close;)
END
    mkdir old new
    printf 'subroutine %s()\nend subroutine\n' first >old.f90
    printf 'subroutine %s()\nend subroutine\n' first second >new.f90
    gfortran -g -fPIC -shared old.f90 -Wl,-soname,libf.so.1 -o old/libf.so.1
    gfortran -g -fPIC -shared new.f90 -Wl,-soname,libf.so.1 -o new/libf.so.1
    gcc -g -fPIC -shared net.c '-DOLD(...)=__VA_ARGS__' '-DNEW(...)=' -Wl,-soname,libnet.so.1 -o old/libnet.so.1
    gcc -g -fPIC -shared net.c '-DOLD(...)=' '-DNEW(...)=__VA_ARGS__' -Wl,-soname,libnet.so.1 -o new/libnet.so.1
    local tap
    tap="$(head -n 1 net.c) int tap_header(struct header *h) { return h->kind; }"
    library old/libtap.so.1 "$tap" '-DNEW(...)=' -Wl,-soname,libtap.so.1
    library new/libtap.so.1 "$tap" '-DNEW(...)=__VA_ARGS__' -Wl,-soname,libtap.so.1
    library old/libgone.so.1 'int farewell;' -Wl,-soname,libgone.so.1
    run -1 abigate diff old new --report html:report.html
}

@test "a symbol, type or member is found with its path to the cause, and a family by member" {
    two_releases
    in_browser reach
}

@test "the index says what was compared, and leads to a library's or a language's findings" {
    two_releases
    in_browser index
}

@test "the filter and each finding have a URL, and Back and Forward follow it" {
    two_releases
    in_browser history
}

@test "old and new members stand side by side, and fit a phone" {
    two_releases
    in_browser members
    in_browser legible
}

@test "a printed page says that it is filtered" {
    two_releases
    in_browser printFiltered
    run -0 pdftotext report.html.pdf -
    says 'filtered by "legacy"'
    says legacy_open
    never_says net_old_read
}

@test "of 20,000 findings, few are laid out, and the last is found" {
    many_changes 10000
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser many
}

@test "the findings can be filtered by text and by verdict" {
    changed_library
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser filters
}

@test "byte maps are drawn to scale against the pad" {
    overflowing_gate
    in_browser toScale
}

@test "the page is legible in light and dark, and fits a phone" {
    overflowing_gate
    in_browser legible
}

@test "a printed page has what was folded away on screen" {
    changed_library
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser print
    run -0 pdftotext report.html.pdf -
    says shape_hexagon_init
    says "shifted +12"
}

@test "hostile names are shown as text, and run nothing" {
    hostile_library
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser hostileNames
}
