#!/usr/bin/env bats
# What --header learns from C++.

load helpers
load headers

@test "changes that C++ headers show or hide" { header_cases headers.cpp; }

@test "changes to the instances of templates" { header_cases headers_templates.cpp; }

@test "C++ is known by suffix, by option and by content" {
    write api.h 'struct Box { Box(); int side; };'
    run -2 abigate dump --header api.h
    says "They compile as C++"
    abigate dump --header api.h --language c++ -o expected
    for suffix in hpp hh hxx H; do
        cp api.h api.$suffix
        abigate dump --header api.$suffix | diff expected -
    done
    for text in 'namespace x { struct Box { int side; }; }' $'#include <cstddef>\nstruct Box {};'; do
        write api.h "$text"
        run -0 abigate dump --header api.h
        has Box
    done
}

@test "C++ that does not compile is refused as C++" {
    write api.h 'namespace x { unknown_t f(); }'
    run -2 abigate dump --header api.h
    says "do not compile as C++"
    says unknown_t
    write api.hpp 'int f();'
    CXXFLAGS=-std=c++98 run -2 abigate dump --header api.hpp
    says "C++11 or later"
    CXX=no-such-compiler run -2 abigate dump --header api.hpp
    says "named by CXX"
}

@test "CXX and CXXFLAGS come before CC and CFLAGS" {
    write api.hpp 'const int flag = FLAG, width = sizeof(long);'
    CC=i686-linux-gnu-gcc CFLAGS="-std=c99 -DFLAG=1" run -0 abigate dump --header api.hpp
    says $'flag = 1\nconstant width = 4'
    CC=i686-linux-gnu-gcc CFLAGS=-DFLAG=1 CXX=clang++ CXXFLAGS=-DFLAG=2 \
        run -0 abigate dump --header api.hpp
    says $'flag = 2\nconstant width = 8'
}

@test "every form of declaration is found, by each compiler and standard" {
    mapfile -t names < <(grep -oE 'shown_[a-z_]+\b' "$SAMPLES/declarations.hpp" | sort -u)
    abigate dump --header "$SAMPLES/declarations.hpp" -o expected
    for compiler in 'g++ -std=c++11' 'g++ -std=c++20' 'clang++ -std=c++11' 'clang++ -std=c++20'; do
        CXX=$compiler abigate dump --header "$SAMPLES/declarations.hpp" -o dump
        run -0 abigate diff expected dump --fail-on any
        run -0 c++filt <dump
        has "${names[@]}"
        says "shown_overload(int, char const*)"
        says "shown_overload(double)"
        says "operator==(outer::v1::shown_final const&, int)"
        never_says hidden_
        grep -E '^struct outer::v1::shown_final .* final' dump
    done
}

@test "the standard library's headers are not the library's own" {
    write api.hpp '#include <string>' 'namespace x { struct Item { std::string name; }; }'
    for compiler in g++ 'clang++ -stdlib=libc++'; do
        CXX=$compiler run -0 abigate dump --header api.hpp
        has x::Item
        run -1 grep -E '^(inline|macro|constant|function) ' <<<"$output"
    done
}

@test "a header alone shows that a function's result has changed" {
    changes 1 'namespace x { int f(int), g(); int f(char); }' \
        'namespace x { int f(int), g(); double f(char); }'
    says return-type-changed
}

@test "a string view is a string" {
    local start=$'#include <string_view>\nnamespace x { constexpr std::string_view key ='
    changes 1 "$start \"a\"; }" "$start R\"(b)\"; }"
    says '"b"'
}

@test "all that a program uses of a real library is public" {
    write main.cpp '#include <tinyxml2.h>' 'struct Mine : tinyxml2::XMLPrinter {};' \
        'int main() { tinyxml2::XMLDocument d; d.Parse("<a/>"); Mine m; d.Print(&m);' \
        'return d.RootElement()->IntAttribute("n"); }'
    g++ -c main.cpp
    abigate dump "$(g++ -print-file-name=libtinyxml2.so)" --symbols-only --header tinyxml2.h -o dump
    nm -u main.o | grep -o '_Z.*tinyxml2.*' >used
    (($(wc -l <used) > 15))
    awk '/ public/ { print $2 }' dump >public
    run -1 grep -vxFf public used
    grep -q _errorNames dump
    run -1 grep _errorNames public
}

@test "real headers load, and gcc and clang agree on them" {
    for header in /usr/include/leveldb tinyxml2.h; do
        abigate dump --header $header -o gcc.abi
        CXX=clang++ abigate dump --header $header -o clang.abi
        run -0 abigate diff gcc.abi clang.abi --fail-on any
        run -1 grep '^unread' gcc.abi
    done
}

@test "each compiler says which classes and instances are final or abstract" {
    write api.hpp 'struct Shape { virtual int area() = 0; }; struct Flat : Shape {};' \
        'template <class T> struct Leaf final { T value; }; int weigh(Leaf<int> *);'
    for compiler in g++ clang++; do
        CXX=$compiler abigate dump --header api.hpp -o dump
        grep -E '^struct Flat .* abstract' dump
        grep -E '^struct "?Leaf<int>.* final' dump
        run -1 grep -E 'sealed|abstract-classes' dump
    done
}
