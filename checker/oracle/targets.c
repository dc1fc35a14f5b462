#include "batch.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__})

const struct target targets[TARGET_COUNT] = {
    {"x86-64", "x86_64-linux-gnu", NULL, true, LIST("ms_abi", NULL),
     LIST("-mavx", "-mlong-double-128", "-fpcc-struct-return", "-mabi=ms", "-mms-bitfields",
          "-mlong-double-64", "-fshort-enums", "-funsigned-char", NULL)},
    {"i686", "i686-linux-gnu", "qemu-i386", false,
     LIST("stdcall", "fastcall", "thiscall", "regparm(1)", "regparm(2)", "regparm(3)", NULL),
     LIST("-freg-struct-return", "-mregparm=3", "-msse2", "-mrtd", "-mno-fp-ret-in-387",
          "-malign-double", "-m128bit-long-double", "-march=haswell", NULL)},
    {"aarch64", "aarch64-linux-gnu", "qemu-aarch64", true, LIST(NULL),
     LIST("-fsigned-char", "-fpack-struct=4", "-fshort-enums", "-fpcc-struct-return",
          "-mstrict-align", NULL)},
    {"s390x", "s390x-linux-gnu", "qemu-s390x", true, LIST(NULL),
     LIST("-march=z13", "-mlong-double-64", "-fshort-enums", "-mbackchain", "-freg-struct-return",
          NULL)},
    {"riscv64", "riscv64-linux-gnu", "qemu-riscv64", true, LIST(NULL),
     LIST("-fpcc-struct-return", "-fshort-enums", "-fpack-struct=4", "-fsigned-char", NULL)},
    {"ppc64le", "powerpc64le-linux-gnu", "qemu-ppc64le", true, LIST(NULL),
     LIST("-mabi=ieeelongdouble", "-fpcc-struct-return", "-mlong-double-64", "-mcpu=power9",
          "-fshort-enums", NULL)},
};
