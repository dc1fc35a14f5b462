#!/usr/bin/env bats
# The keys of [public]: suggested, imported, and pointed out when they match nothing.

load helpers
load gate

# suggests LINE OLD-TEXT NEW-TEXT: the report offers the line, and with it the diff passes.
suggests() {
    library old.so "$2" "${@:4}"
    library new.so "$3" "${@:4}"
    run -1 abigate diff old.so new.so
    says "add to [public]: $1"
    printf '[public]\n%s\n' "$(sed -n 's/.*add to \[public\]: //p' <<<"$output")" >abigate.ini
    run -0 abigate diff old.so new.so -c abigate.ini
    never_says "note:"
}

@test "a break that a key would settle prints the line that gives up least" {
    local use='int f(struct s *p) { return !p; }'
    suggests "extensible-types = s" "struct s { int a; }; $use" "struct s { int a, b; }; $use"
    suggests "private-members = s.b" "struct s { int a, b; }; $use" "struct s { int a; float b; }; $use"
    suggests "private-types = s" "struct s { int a, b, c; }; $use" "struct s { int c, a, b; }; $use"
    suggests "private-symbols = x_internal_hook" "int f, x_internal_hook;" "int f;"
}

@test "the line for a C++ class works as it is printed" {
    local use='int f(ns::Box<const char *, long> *p) { return !p->a; }'
    local start='namespace ns { template <class A, class B> struct Box { A a; B b;'
    LIBRARY_CC=g++ suggests "extensible-types = ns::Box<const char*, long>" "$start }; } $use" "$start B c; }; } $use"
}

@test "no line is offered where none would help" {
    library old.so 'struct s { int a; }; int f(struct s v) { return v.a; } int g;'
    library new.so 'struct s { int a; long b[4]; }; int f(struct s v) { return v.a; }'
    run -1 abigate diff old.so new.so
    never_says "[public]"
}

@test "a glob that matches nothing is pointed out, and does not fail" {
    plain_project 'enum e { E_TOP }; struct s { enum e spare_bits; }; int x_open(struct s *p) { return !p; }'
    add_config 'include = nowhere' '[public]' 'symbols = x_o* x_plguin_*' 'private-types = s t' \
        'private-members = s.spare_bits s.gone' 'end-markers = *_TOP *_BOTTOM'
    run -0 abigate check
    says "[public] symbols, no export matches x_plguin_*"
    says "[public] private-types, no public type matches t"$'\n'
    says "matches s.gone"
    says "no enumerator matches *_BOTTOM"
    says "includes nowhere, which is no folder"
    run -0 abigate diff libx.so libx.so -c abigate.ini
    says "no export matches x_plguin_*"
}

@test "an imported suppression file excuses what it named, and no more" {
    printf 'V1 { global: *; }; EXPERIMENTAL { global: trial; };\n' >map
    local use='int f(struct grows *g, struct hidden *h) { return g && h; }'
    library old.so "struct grows { int a; }; struct hidden { int a, b; }; $use int trial, dev_on, dev_off, dev_x;" \
        -Wl,--version-script=map
    library new.so "struct grows { int a, b; }; struct hidden { int b, a; }; $use" -Wl,--version-script=map
    printf '%s\r\n' '; Ours.' '[suppress_type]' '  label = grows, at its end' '  name = grows ; why not' \
        '  has_data_member_inserted_at = end' '[suppress_type]' '  name_regexp = ^hid.*n$' '  type_kind = struct' \
        '[suppress_variable]' '  symbol_version = EXPERIMENTAL' '[suppress_variable]' '  name_regexp = ^dev_(on|off)$' \
        >x.abignore
    run -0 abigate import x.abignore -o abigate.ini
    [ -z "$output" ]
    run -1 abigate diff old.so new.so -c abigate.ini --format json
    [ "$(jq -c '[.findings[] | select(.fails) | .subject]' <<<"$output")" = '["dev_x@@V1"]' ]
}

@test "a suppression that the config cannot express is listed, and excuses nothing" {
    printf '%s\n' '[suppress_function]' 'name = f' 'change_kind = added-function' \
        '[suppress_function]' 'name_regexp = ^f[0-9]+$' '[suppress_file]' 'file_name_regexp = libx' \
        '[suppress_type]' 'name = s' 'has_data_member_inserted_between = {8, end}' \
        '[suppress_function]' 'name = f' 'soname_regexp = liby' '[suppress_type]' 'type_kind = enum' >x.abignore
    run -0 abigate import x.abignore -o abigate.ini
    says "6 of 6 suppressions could not be carried over"
    [ "$(grep -v '^#' abigate.ini | xargs)" = "[public]" ]
    run -0 cat abigate.ini
    says "x.abignore:1 [suppress_function]: the config cannot say change_kind = added-function"
    says 'x.abignore:4 [suppress_function]: no globs match just what ^f[0-9]+$ does'
    says "x.abignore:6 [suppress_file]"
    says "has_data_member_inserted_between = {8, end}"
    says "This line would excuse more: private-symbols = f"
    echo 'name = f' >x.abignore
    run -2 abigate import x.abignore
    says "x.abignore:1: expected a section"
}

@test "a suppression of every variable, or with a list for a name, is left out for that reason" {
    printf '%s\n' '[suppress_variable]' 'name_regexp = .*' '[suppress_type]' 'name = box<int, 2>' >x.abignore
    run -0 abigate import x.abignore
    says "cannot tell all functions from all variables"
    says "makes the value of name a list"
}

@test "a private member of an anonymous union goes by its holder's name" {
    library old.so 'struct s { int n; union { int a; int b; }; } *object;'
    library new.so 'struct s { int n; union { float a; int b; }; } *object;'
    printf '[public]\nprivate-members = s.a\n' >abigate.ini
    run -0 abigate diff old.so new.so -c abigate.ini
    never_says "no member"
}
