#!/usr/bin/env bats
# C++ and Fortran: their cases, the toolchains that they come from, layouts and limits.

load helpers

CASES=$BATS_TEST_DIRNAME/verdicts

run_cases() {
    "$CASES/run-cases" "$ABIGATE" . "$CASES/$1.cases"
}

# cxx OUTPUT COMPILER FLAG...: builds lib.cpp.
cxx() {
    "${@:2}" -g -fPIC -shared lib.cpp -o "$1"
}

shapes() {
    cat >lib.hpp <<'END'
namespace geo {
struct Named { virtual ~Named(); virtual int id() const; char tag; };
struct Counted { int count; };
template <class T, unsigned long N> struct Row { T cells[N]; };
struct Point { float x, y; EXTRA };
class Shape : public Named, public virtual Counted {
public:
    enum class Fill : char { None, Solid };
    struct Edge { Point from, to; };
    Shape();
    virtual int area(Point origin) const;
private:
    char kind;
    Fill fill;
    Row<const Edge *, 2> edges;
    int Counted::*pick;
};
}
END
    cat >lib.cpp <<'END'
#include "lib.hpp"
geo::Named::~Named() {}
int geo::Named::id() const { return 1; }
geo::Shape::Shape() {}
int geo::Shape::area(Point origin) const { return origin.x + edges.cells[0]->to.y; }
END
}

@test "changes to C++ classes" { run_cases classes.cpp; }
@test "changes to C++ functions and objects" { run_cases mangled.cpp; }
@test "changes to Fortran" { run_cases modules.f90; }

@test "C++ reads alike in every form of DWARF, and a break shows in each" {
    shapes
    cxx plain.so g++ -O2 -DEXTRA=
    local form words number=0
    for form in "g++ -O0 -gdwarf-2" "g++ -gdwarf-4 -fdebug-types-section" "g++ -fdebug-types-section -gdwarf64" \
        "g++ -O2 -flto" "g++ -gsplit-dwarf -std=c++11" "g++ -gz -std=c++20" "g++ -DDWZ" \
        "clang++ -O2" "clang++ -gdwarf-4 -fdebug-types-section" "clang++ -O2 -flto -fuse-ld=lld"; do
        echo "$form"
        read -ra words <<<"$form"
        cxx "same$((++number)).so" "${words[@]}" -DEXTRA=
        cxx "changed$number.so" "${words[@]}" '-DEXTRA=~Point() {}'
        [[ $form != *DWZ ]] || dwz -m common.debug "same$number.so" "changed$number.so"
        run -0 abigate diff plain.so "same$number.so" --fail-on caution
        run -1 abigate diff "same$number.so" "changed$number.so"
        says "passing-changed  struct geo::Point"
    done
}

@test "libc++'s classes count by their outlines and arguments" {
    cat >lib.cpp <<'END'
#include <string>
#include <vector>
struct Item { int FIRST, SECOND; };
struct Cart { std::string owner; std::vector<Item> items; };
int weigh(Cart &cart) { return cart.items[0].a + cart.owner.size(); }
END
    cxx old.so clang++ -stdlib=libc++ -O0 -DFIRST=a -DSECOND=b
    cxx same.so clang++ -stdlib=libc++ -O2 -std=c++20 -DFIRST=a -DSECOND=b
    cxx new.so clang++ -stdlib=libc++ -O2 -DFIRST=b -DSECOND=a
    cxx other.so clang++ -stdlib=libstdc++ -O2 -DFIRST=a -DSECOND=b
    run -0 abigate diff old.so same.so --fail-on any
    run -1 abigate diff old.so new.so
    says "member-moved  struct Item.a"
    run -1 abigate diff old.so other.so
    says "struct Cart.owner"
}

@test "a format 2 baseline reads back whole, and is the same for any number of jobs" {
    abigate dump "$BATS_TEST_DIRNAME/formats/version-2.abi" | diff - "$BATS_TEST_DIRNAME/formats/version-2.abi"
    shapes
    cxx lib.so g++ -DEXTRA=
    abigate dump lib.so --jobs 1 -o lib.abi
    abigate dump lib.so --jobs 3 | diff - lib.abi
    abigate dump lib.abi | diff - lib.abi
    run -0 abigate diff lib.abi lib.so --fail-on any
    run ! grep % lib.abi
}

@test "layout shows bases, the vptr and the vtable, under any spelling of a name" {
    shapes
    cxx old.so g++ -DEXTRA=
    cxx new.so clang++ '-DEXTRA=float z;'
    run -0 abigate layout old.so geo::Shape 'geo::Row<geo::Shape::Edge const*, 2ul>' --expand
    says "       0        9  base struct geo::Named"
    says "       0        8      void *_vptr"
    says "       9        1  char kind"
    says "virtual base struct geo::Counted"
    says "vtable slot 3: area(geo::Point) const"
    says "struct geo::Row<const geo::Shape::Edge*, 2>"
    run -0 abigate layout --diff old.so new.so
    says "struct geo::Point: 8 -> 12 bytes"
    never_says "geo::Named:"
}

@test "a C++ finding has its source line" {
    shapes
    cxx old.so g++ -DEXTRA=
    cxx new.so g++ '-DEXTRA=float z;'
    run -1 abigate diff old.so new.so --format sarif -o report.sarif
    [ "$(jq -r '.runs[0].results[0].locations[0].physicalLocation | "\(.artifactLocation.uri):\(.region.startLine)"' report.sarif)" = lib.hpp:5 ]
}

@test "C and C++ units complete each other's types" {
    echo 'struct ctx; struct ctx *open_ctx(void) { return 0; }' >first.c
    echo 'struct ctx { TYPE n; }; static ctx hidden; ctx *volatile keep __attribute__((visibility("hidden"))) = &hidden;' >lib.cpp
    gcc -g -fPIC -c first.c
    cxx old.so g++ first.o -DTYPE=int
    cxx new.so g++ first.o -DTYPE=float
    run -1 abigate diff old.so new.so
    says "struct ctx.n"
}

@test "an interface that no unit defines is named as a limit, and a C++ unit without -g is not checked" {
    echo 'struct Hook { virtual void run() = 0; }; void fire(Hook &hook) { hook.run(); }' >lib.cpp
    cxx lib.so g++ -O2
    run -0 abigate diff lib.so lib.so
    says "no unit defines Hook"
    echo 'int bare(int n) { return n; }' | g++ -fPIC -x c++ -c - -o bare.o
    cxx mixed.so g++ bare.o
    run -2 abigate diff mixed.so mixed.so
    says "bare(int) has no type"
}

@test "a name past the limit is refused, and a symbol that demangles to gigabytes stays mangled" {
    {
        echo 'template <class A, class B> struct Twice { A *a; }; typedef int t0;'
        for i in {1..14}; do echo "typedef Twice<t$((i - 1)), t$((i - 1))> t$i;"; done
        echo 'int deep(t14 t) { return !t.a; }'
    } >lib.cpp
    cxx lib.so g++
    run -2 abigate dump lib.so
    says "past the limit of 65536 characters"
    local name=_Z1f1PIiiE digits=(0 1 2 3 4 5 6 7 8 9 {A..Z})
    for digit in "${digits[@]}"; do name+="S_IS${digit}_S${digit}_E"; done
    library old.so "int f(void) __asm__(\"$name\"); int f(void) { return 0; } int g;"
    library new.so 'int g;'
    run -1 timeout 60 "$ABIGATE" diff old.so new.so --verbose
    says "${name:0:40}"
}

@test "a class that only a standard class's name shows is listed as a limit" {
    printf '%s\n' '#include <vector>' 'struct Item;' 'bool has(const std::vector<Item> *items) { return items; }' >x.cpp
    g++ -g -shared -fPIC x.cpp -o x.so
    run -0 abigate diff x.so x.so
    says "no unit defines Item"
}

@test "a Fortran procedure may be rewritten in C, if its arguments keep their bytes" {
    echo 'subroutine put(h, v); type handle; sequence; integer :: n; end type; type(handle) :: h; real :: v(*); end' >x.f90
    gfortran -g -shared -fPIC x.f90 -o old.so
    library same.so 'void put_(int *h, float *v) {}'
    run -0 abigate diff old.so same.so
    library other.so 'void put_(float *h, double *v) {}'
    run -1 abigate diff old.so other.so
    says "2 breaks"
}

@test "a class that only the new build defines, since it gained a key function, is not checked" {
    echo 'struct Hook { VIRTUAL ~Hook(); virtual int run() = 0; };' >hook.hpp
    printf '%s\n' '#include "hook.hpp"' 'Hook::~Hook() {} int fire(Hook *hook) { return hook->run(); }' >lib.cpp
    cxx old.so clang++ -O2 -DVIRTUAL=
    cxx new.so clang++ -O2 -DVIRTUAL=virtual
    run -2 abigate diff old.so new.so
    says "the old build's debug information does not define struct Hook"
}

@test "a change to a template is one entry of the report, under the template's name" {
    echo 'template <class T> struct Counter { T *item; COUNT uses; };
          int sum(Counter<char> *, Counter<short> *, Counter<long> *, Counter<float> *c) { return c->uses; }
          Counter<char> a; Counter<short> b; Counter<long> c;' >lib.cpp
    cxx old.so g++ -DCOUNT=int
    cxx new.so g++ -DCOUNT=float
    run -1 abigate diff old.so new.so
    says "member-type-changed  struct Counter<*>.uses (4)"
}

@test "what goes with a renamed namespace is one entry of the report" {
    echo 'namespace ui { namespace NEXT { struct Pane { void show(), hide(); }; void Pane::show() {} void Pane::hide() {}
          void open() {} void close() {} } }' >lib.cpp
    cxx old.so g++ -DNEXT=v1
    cxx new.so g++ -DNEXT=v2
    run -1 abigate diff old.so new.so
    [ "$(grep -c 'cause: what was in ui::v1 may now be in ui::v2' <<<"$output")" = 1 ]
    [ "$(grep -c symbol-removed <<<"$output")" = 2 ]
}
