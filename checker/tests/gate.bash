# A small project with a padded handle, for the tests of check and accept.

# Writes the project's sources and a config without targets. Flags such as -DPAD=128 vary it.
padded_project() {
    cat >api.h <<'END'
#ifndef TAG
#define TAG 7
#endif
#define API_TAG TAG
extern struct padded_comm world;
int comm_size(void);
#ifndef NO_RANK
int comm_rank(void);
#endif
END
    cat >comm.h <<'END'
#ifndef PAD
#define PAD 64
#endif
#ifndef NAME_LENGTH
#define NAME_LENGTH 8
#endif
struct base { char name[NAME_LENGTH]; };
typedef struct comm {
    struct base super;
#ifdef SWAP
    int size, rank;
#else
    int rank, size;
#endif
#ifdef EXTRA
    char extra[EXTRA];
#endif
} comm_t;
struct padded_comm { comm_t comm; char padding[PAD - sizeof(comm_t)]; };
END
    cat >comm.c <<'END'
#include "api.h"
#include "comm.h"
struct padded_comm world;
int comm_size(void) { return world.comm.size; }
#ifndef NO_RANK
int comm_rank(void) { return world.comm.rank; }
#endif
#ifdef HELPER
int private_helper(void) { return 1; }
#endif
END
    cat >abigate.ini <<'END'
[abigate]
layouts = layouts
measured = measured
accept-command = make accept

[public]
ignore-constants = TAG

[pad comm]
type = comm_t
limit = PAD
padded = padded_comm
size = 64
END
    mkdir measured
}

# measure_headers TARGET [-DFLAG...]
measure_headers() {
    abigate dump -c abigate.ini --header api.h --layout-header comm.h "${@:2}" -o "measured/$1.abi"
}

# measure TARGET [-DFLAG...]: the headers and the library.
measure() {
    gcc -g -fPIC -shared "${@:2}" comm.c -o libcomm.so
    measure_headers "$@" libcomm.so
}

# plain_project SOURCE-TEXT: one accepted target, x, that is a library without headers.
plain_project() {
    printf '[target x]\nlibrary = libx.so\n' >abigate.ini
    library libx.so "$1"
    abigate accept >/dev/null
}

# add_config LINE...
add_config() {
    printf '%s\n' "$@" >>abigate.ini
}

# waive RULE SUBJECT OLD NEW [LINE...]
waive() {
    add_config "[waiver w$(wc -l <abigate.ini)]" "rule = $1" "subject = $2" "old = $3" "new = $4" \
        "reason = nobody uses it" "${@:5}"
}

# Copies to the config the waivers that the last `run` printed, and gives each a reason.
# shellcheck disable=SC2154 # bats sets $output
paste_waivers() {
    sed -n '/\[waiver .*\]$/,/reason =/{s/reason =.*/reason = agreed/;p}' <<<"$output" >>abigate.ini
}

# Prints a digest of everything that accept may write.
recorded() {
    find . \( -path './abi-baselines/*' -o -path './layouts/*' \) -type f -exec sha256sum {} + | sort
}
