// Each "// LINE" is what a baseline must say of the macro, in C and in C++.
// clang-format off
#include <math.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
struct slot { int key, value; };
extern struct slot slots[4];
void hook(void);
#ifdef __cplusplus
}
#endif

#define EMPTY "" // string ""
#define JOINED "a" "b" // string "ab"
#define QUOTED "say \"\\\"\n" // string "say \"\\\"\n"
#define SPACED "a  # b " // string "a\040 # b "
#define ACCENTED "é" // string "\303\251"
#define INNER_NUL "a\0b" // string "a\000b"
#define BYTES ((const unsigned char *)"raw") // string "raw"
#define TAIL ("head-tail" + 5) // string "tail"
#define WIDE L"\x3b1z" // string U"\U000003b1z"
#define TENTH 0.1 // number 0.1
#define SHORT_TENTH 0.1f // number 0.10000000149011612
#define QUARTER (-1.0L / 4) // number -0.25
#define WHOLE 1e3 // number 1000
#define TINY 5e-324 // number 5e-324
#define ENDLESS (-HUGE_VAL) // number -inf
#define LONG_ENDLESS HUGE_VALL // number inf
#define NO_NUMBER NAN // number nan
#define LAST_VALUE (&slots[3].value) // address &slots+28
#define BEFORE ((char *)slots - 1) // address &slots-1
#define HOOK ((void (*)(void))hook) // address &hook
#define NO_SLOT ((struct slot *)0) // constant 0
#define NO_KEY (-1) // constant -1
#define FIRST_KEY (slots[0].key) // macro (slots[0].key)
#define SLOT_INIT { -1, 0x0 } // macro {-1, 0}
#define KEY_OF(slot, ...) ((slot)->key /* first */) // macro ($1, ...) (($1)->key)
