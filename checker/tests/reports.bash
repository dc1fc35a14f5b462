# Inputs for the tests of reports and layouts.

# old.so and new.so differ by a break in a struct, a lost family, a caution and an addition.
changed_library() {
    mkdir -p include
    cat >include/shape.h <<'END'
// A shape.
struct shape {
    int kind;
#ifdef NEW
    long area;
#endif
    int width, height, depth;
};
END
    cat >shape.c <<'END'
#include "include/shape.h"
int shape_kind(struct shape *shape) { return shape->kind; }
#ifdef NEW
int shape_scale(unsigned factor) { return (int)factor; }
int shape_fresh(void) { return 0; }
#else
int shape_scale(int factor) { return factor; }
#define LOST(name) int shape_##name##_init(void) { return __LINE__; }
LOST(circle) LOST(ellipse) LOST(hexagon) LOST(rectangle) LOST(square) LOST(triangle)
#endif
END
    gcc -g -fPIC -shared "$@" shape.c -o old.so
    gcc -g -fPIC -shared "$@" -DNEW shape.c -o new.so
}

# Markup, a terminal escape, a line break, a right-to-left override and a byte that is not UTF-8.
# shellcheck disable=SC2016
HOSTILE='</script><img src=x onerror=alert(1)>]]>&amp;\042|`**b**[l](http://x.invalid) @all {0}\033[31m\012# h\342\200\256\377'

# old.so and new.so differ in a symbol, and in a struct and a member, all with hostile names.
hostile_library() {
    local side
    cat >hostile.c <<'END'
struct PLACEHOLDER_tag { TYPE PLACEHOLDER_member; };
int keep(struct PLACEHOLDER_tag *value) { return value != 0; }
#ifdef OLD
int lost(void) { return 0; }
#endif
END
    gcc -g -fPIC -S -DTYPE=int -DOLD hostile.c -o old.s
    gcc -g -fPIC -S -DTYPE=long hostile.c -o new.s
    for side in old new; do
        NAME=$HOSTILE perl -pi -e 's/PLACEHOLDER/$ENV{NAME}/' "$side.s"
        gcc -c "$side.s" -o "$side.o"
        # shellcheck disable=SC2059 # the name is written with printf's escapes
        objcopy --redefine-sym "lost=$(printf "${HOSTILE//[@=]/}")" "$side.o"
        gcc -shared "$side.o" -o "$side.so"
    done
}

# many_changes COUNT: that many functions are lost, and as many structs grow.
many_changes() {
    seq "$1" | sed 's/.*/struct s& { char a[& + GROWTH]; }; int f&(struct s& *p) { return !p; }/' >many.c
    seq "$1" | sed 's/.*/OLD(int lost&(void) { return 0; })/' >>many.c
    gcc -g -fPIC -shared -DGROWTH=0 '-DOLD(code)=code' many.c -o old.so
    gcc -g -fPIC -shared -DGROWTH=8 '-DOLD(code)=' many.c -o new.so
}

# follows_schema NAME FILE. The published schemas allow new properties; here, one that the schema
# does not describe is an error.
follows_schema() {
    jq 'walk(if type == "object" and has("required") then .additionalProperties = false else . end)' \
        "$REPO_ROOT/checker/formats/$1-1.schema.json" >strict.schema.json
    /usr/bin/python3 -m jsonschema -i "$2" strict.schema.json
}

# holds FILTER FILE
holds() {
    jq -e "$1" "$2" >/dev/null || {
        printf 'not true: %s\nof:\n%s\n' "$1" "$(head -c 4000 "$2")"
        return 1
    }
}
