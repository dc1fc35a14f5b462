// What a path is. No other stage decides that.
#pragma once

#include "util/error.h"

enum input_kind {
    INPUT_ELF,
    INPUT_STATIC_ARCHIVE,
    INPUT_PACKAGE, // .deb, .rpm, .conda, tar or zip
    INPUT_FOLDER,
    INPUT_FOREIGN,  // of a known format that abigate does not read
    INPUT_BASELINE, // or anything else, about which the baseline reader will complain
};

// Goes by content. A pipe can be read only once, so it is taken for a baseline.
enum input_kind input_kind_of(const char *path);

// A folder or a package: what release_read takes.
bool is_release(const char *path);
// An ELF file or a static archive.
bool is_binary(const char *path);

bool is_named_like_a_package(const char *path);
bool is_linker_script_file(const char *path);

// Says what a folder, package or foreign file is, and what to give instead. Always false.
bool refuse_input(const char *path, struct error *error);
