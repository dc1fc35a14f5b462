#!/usr/bin/env bats

load helpers
load gate
load reports

# object OUTPUT SOURCE-TEXT [FLAG...]
object() {
    gcc -g -fno-eliminate-unused-debug-types "${@:3}" -c -x c - -o "$1" <<<"$2"
}

# has_line REGEX: a line of the last output, with its runs of spaces as one.
has_line() {
    tr -s ' ' <<<"$output" | grep -qxE -- " ?$1" || {
        printf 'no line: %s\nin:\n%s\n' "$1" "$output"
        return 1
    }
}

MIXED='struct inner { char c; int i; };
typedef struct mixed {
    char tag;
    struct inner inner;
    union { long l; char bytes[60]; };
    unsigned low : 3, high : 7;
    void (*callback)(int);
    char last;
} mixed_t;'

@test "layout shows offsets, sizes, holes, bit-fields and cache lines" {
    object x.o "$MIXED"
    run -0 abigate layout x.o mixed
    has_line '0 1 char tag'
    has_line '1 3 \(hole\)'
    has_line '16 60 char bytes\[60\]'
    has_line '-+ cache line 1 starts at byte 64, 16 bytes ago'
    has_line '80:3 7 bits unsigned( int)? high : 7'
    has_line '88 8 void \(\*callback\)\(int\)'
    has_line '97 7 \(padding\)'
    says "size 104, alignment 8, 2 cache lines, 7 members, 3 holes (13 bytes 6 bits)"
    never_says "int i"
    run -0 abigate layout x.o mixed_t --expand
    has_line 'struct mixed \(typedef mixed_t\)'
    has_line '8 4 int i'
}

@test "the compiler agrees with every offset and size in the JSON" {
    object x.o "$MIXED"
    abigate layout x.o mixed_t --expand --format json >layout.json
    follows_schema layout layout.json
    holds '.types[0] | .name == "mixed_t" and ([.members[].name] | join(" "))
           == "tag inner inner.c inner.i l bytes low high callback last"' layout.json
    holds '.types[0].members[7] | [.offset, .size, .bit_offset, .bit_size] == [80, 2, 643, 7]' layout.json
    object check.o "$MIXED $(jq -r '.types[0] | "_Static_assert(sizeof(mixed_t) == \(.size));",
        (.members[] | select(.bit_size | not)
         | "_Static_assert(__builtin_offsetof(mixed_t, \(.name)) == \(.offset)
                           && sizeof((mixed_t *)0)->\(.name) == \(.size));")' layout.json)"
}

@test "a library and its baseline show the same layout" {
    library x.so "$MIXED mixed_t value;"
    abigate dump x.so -o x.abi
    diff <(abigate layout x.so 'struct mixed') <(abigate layout x.abi 'struct mixed')
    run -0 abigate layout --diff x.so x.abi mixed
    says "104 bytes, the same layout"
}

@test "a baseline shows the alignment that the compiler gave its headers" {
    echo 'struct __attribute__((packed)) s { long a; }; int f(struct s *);' >x.h
    library x.so 'int f(struct s *s) { return !s; }' -include x.h
    abigate dump x.so --header x.h -o x.abi
    run -0 abigate layout x.abi s
    says "size 8, alignment 1,"
}

@test "a pad is found whether its wrapper or the user says the tag or the typedef" {
    local declared asked
    for declared in 'struct s' s_t; do
        object x.o "typedef struct s { int a; } s_t; struct w { $declared s; char padding[12]; };"
        for asked in s s_t 'struct s'; do
            run -0 abigate layout x.o "$asked"
            says "headroom 12"
        done
    done
}

@test "a padded type shows its headroom and costliest members, with or without a config" {
    padded_project
    measure a -DEXTRA=20
    local input
    for input in libcomm.so measured/a.abi; do
        run -0 abigate layout "$input" comm_t
        says "pad: 36 of 64 bytes used, headroom 28 (in struct padded_comm)"
        [[ $output == *"costliest members:"*"20 bytes"*extra*super*rank* ]]
    done
    run -0 abigate layout libcomm.so padded_comm
    says "costliest members of struct comm"
    printf '[pad base]\ntype = base\nlimit = 6\n' >tight.ini
    run -0 abigate layout libcomm.so base -c tight.ini
    says "pad: 8 of 6 bytes used, 2 over"
    run -0 abigate layout libcomm.so base
    never_says "pad:"
}

# Each line is a struct of random members, with its declarations separated by "; ".
random_structs() {
    local kinds=('char @' 'short @' 'int @' 'long long @' 'double @' 'long double @' 'void *@'
        'char @[3]' 'short @[5]' 'unsigned @ : 3' 'unsigned char @ : 5' 'long long @ : 33'
        '_Alignas(16) char @')
    awk -v kinds="$(printf '%s|' "${kinds[@]}")" 'BEGIN {
        count = split(kinds, kind, "|") - 1
        seed = 7
        for (s = 0; s < 300; s++) {
            printf "struct s%d { ", s
            for (m = 0; m < 2 + s % 8; m++) {
                seed = seed * 16807 % 2147483647
                member = kind[1 + seed % count]
                sub("@", "m" m, member)
                printf "%s; ", member
            }
            print s % 5 ? "};" : "int m" m "[]; };"
        }
    }'
}

@test "the compiler gives each suggested order the promised size" {
    random_structs >structs.h
    local bits
    for bits in -m64 -m32; do
        object x.o "$(<structs.h)" "$bits"
        abigate layout x.o --format json >layout.json
        holds '[.types[] | select(.smaller)] | length > 80 and all(.smaller.size < .size)' layout.json
        jq -r '.types[] | select(.smaller) | "\(.name) \(.smaller.size) \(.smaller.order | join(" "))"' \
            layout.json | awk 'NR == FNR { source[$2] = substr($0, index($0, "{") + 2); next } {
                split(source[$1], member, "; ")
                printf "struct %s { ", $1
                for (i = 3; i <= NF; i++) printf "%s; ", member[substr($i, 2) + 1]
                printf "}; _Static_assert(sizeof(struct %s) == %d);\n", $1, $2
            }' structs.h - >reordered.h
        object check.o "$(<reordered.h)" "$bits"
    done
}

@test "an order is suggested only where it helps, and keeps the first member if it can" {
    object x.o 'struct loose { char base; long a; char b; }; struct snug { long a; char b; };
                struct __attribute__((packed)) packed { char a; long b; char c; };'
    run -0 abigate layout x.o loose
    says "would save 8 bytes (24 -> 16)"
    has_line 'base, b, a'
    run -0 abigate layout x.o snug packed
    never_says "would save"
    run -0 abigate layout --sizes x.o
    [ "$(tr -s ' \n' ' ' <<<"$output")" = \
        " size holes unused savable type 24 1 14 8 struct loose 16 0 7 0 struct snug 10 0 0 0 struct packed " ]
}

@test "--diff shows each kind of change, and folds a shifted run" {
    object old.o 'struct s { int a, gone; short grows; int typed; long b, c, d, e, moves; };
                  struct same { int a; }; struct lost { int a; };'
    object new.o 'struct s { long moves; int a; char fresh[4]; int grows; float typed; long b, c, d, e; };
                  struct same { int a; }; struct found { int a; };'
    run -0 abigate layout --diff old.o new.o
    has_line '48 8 \| 0 8 ~ long( int)? moves \[moved -48\]'
    has_line '4 4 \| - int gone \[removed\]'
    has_line '\| 12 4 \+ char fresh\[4\] \[added\]'
    has_line '8 2 \| 16 4 ~ int grows \[resized \+2, was short( int)?\]'
    has_line '12 4 \| 20 4 ~ float typed \[retyped, was int\]'
    has_line '16 32 \| 24 32 > 4 members: b \.\.\. e \[shifted \+8\]'
    says "- struct lost: 4 bytes, only in the old"
    says "Types: 1 changed, 1 added, 1 removed, 1 the same."
    run -0 abigate layout --diff old.o new.o s --verbose
    has_line '24 8 \| 32 8 > long( int)? c \[shifted \+8\]'
    abigate layout --diff old.o new.o --format json >diff.json
    follows_schema layout diff.json
    holds '[.types[].status] == ["added", "removed", "changed"]' diff.json
}

@test "--diff finds a change inside a member that kept its size" {
    object old.o 'struct in { int a, b; }; struct out { struct in in; };'
    object new.o 'struct in { int b, a; }; struct out { struct in in; };'
    run -0 abigate layout --diff old.o new.o out
    says "int in.a"
    says "1 changed"
}

@test "every distinct definition of a tag is shown, and paired with its like" {
    echo 'struct state { int a; } first;' >first.c
    library old.so 'struct state { char z[16]; } second;' first.c
    library new.so 'struct state { char z[24]; } second;'
    run -0 abigate layout old.so state
    says "(definition 2 of 2)"
    has_line '0 4 int a'
    has_line '0 16 char z\[16\]'
    run -0 abigate layout --diff old.so new.so
    says "16 -> 24 bytes (+8)"
    says "- struct state: 4 bytes"
}

@test "a name that has no layout is an error that says why" {
    object x.o 'struct communicator { struct hidden *p; }; typedef int number;'
    run -2 abigate layout x.o comunicator
    says "did you mean communicator?"
    run -2 abigate layout x.o comm
    says "did you mean communicator?"
    run -2 abigate layout x.o hidden
    says "only declared"
    run -2 abigate layout x.o number
    says "not a struct or union"
    run -2 abigate layout x.o 'union communicator'
    says "communicator is a struct"
    run -0 abigate layout x.o 'comm*'
    run -2 abigate layout --diff x.o
    run -2 abigate layout x.o --format html
}

@test "50,000 members are laid out and compared" {
    object old.o "struct wide { $(seq -f 'int m%.0f;' 50000) };"
    object new.o "struct wide { int fresh; $(seq -f 'int m%.0f;' 50000) };"
    abigate layout new.o wide | grep -E '^ +200000 +4  int m50000$'
    run -0 abigate layout --diff old.o new.o
    says "50000 members: m1 ... m50000  [shifted +4]"
}

@test "--expand stops at nesting that doubles with each level, and says so" {
    local level source='struct s0 { char c; };'
    for level in $(seq 24); do
        source+=" struct s$level { struct s$((level - 1)) a, b; };"
    done
    object x.o "$source"
    abigate layout x.o s24 --expand -o layout.txt
    grep -q 'some are left out' layout.txt
    grep -qE '^ 8388608  8388608  struct s23 b$' layout.txt
}
