// Each "// = VALUE" is what must be recorded. A macro without one must be left out.
// clang-format off
#ifndef CONSTANTS_H
#define CONSTANTS_H 1
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

struct pair { int first; short second[3]; };
typedef struct pair *handle;
enum colour { RED, GREEN = 5 };
extern int object, table[7];
int function(void);

#define DECIMAL 42 // = 42
#define OCTAL 010 // = 8
#define NEGATIVE (-7) // = -7
#define BARE_NEGATIVE -1 // = -1
#define ALL_32_BITS 0xffffffffU // = 4294967295
#define ALL_64_BITS (~0ULL) // = 18446744073709551615
#define LOWEST INT64_MIN // = -9223372036854775808
#define HIGH_BIT (UINT64_C(1) << 63) // = 9223372036854775808
#define CHARACTER 'a' // = 97
#define SEMICOLON ';' // = 59
#define WIDE_CHARACTER L'\x100' // = 256
#define NARROWED ((unsigned char)300) // = 44
#define FROM_FLOAT ((int)2.5) // = 2
#define SIZE sizeof(struct pair) // = 12
#define LENGTH (sizeof table / sizeof table[0]) // = 7
#define TEXT_SIZE sizeof("abc") // = 4
#define OFFSET offsetof(struct pair, second) // = 4
#define OLD_OFFSET ((size_t)&((struct pair *)0)->second) // = 4
#define ALIAS GREEN // = 5
#define CAST_TO_ENUM ((enum colour)2) // = 2
#define CHOICE (DECIMAL > 1 ? 3 : 4) // = 3
#define SHIFT(n) (1 << (n))
#define THROUGH_FUNCTION_MACRO SHIFT(4) // = 16
#define IN_PLACE ((void *)1) // = 1
#define NO_HANDLE ((handle)0) // = 0
#define FAILED ((void *)-1) // = -1
#define WARNS _Pragma("GCC warning \"old\"") 9 // = 9
#define REDEFINED 1
#undef REDEFINED
#define REDEFINED 2 // = 2
#define FLAG_H 1 // = 1
static const unsigned char STATIC_CONST = 257; // = 1
static const int64_t WIDE_STATIC = -(1LL << 40); // = -1099511627776

#define RED RED
#define EMPTY
#define UNDEFINED 1
#undef UNDEFINED
#define TEXT "text"
#define FRACTION 1.5
#define TYPE unsigned long
#define TAG struct pair
#define ATTRIBUTE __attribute__((unused))
#define ADDRESS (&object)
#define VARIABLE object
#define CALL function()
#define INITIALISER {0, {1, 2}}
#define LIST 1, 2
#define STATEMENT do { } while (0)
#define OPENS_CALL SHIFT(
#define AFTER_OPEN_CALL 11 // = 11
#define CLOSES )
#define CROSSED (1]
#define HALF 1 +
#define AFTER_HALF 12 // = 12
#define BY_ZERO (1 / 0)
#define UNDECLARED (nowhere + 1)
#define SIZE_OF_UNDECLARED sizeof(nowhere)
#define SIZE_OF_UNDECLARED_AGAIN (sizeof(nowhere) + 1)
#define SIZE_OF_INCOMPLETE sizeof(struct incomplete)
#define WRONG_ARGUMENTS SHIFT(1, 2)
#define LINE __LINE__
#define COUNTER (__COUNTER__ + 1)
#define DATE_SIZE sizeof(__DATE__)
#define PATH_SIZE sizeof(__FILE__)
#define COMPILER (__GNUC__ * 100)

#define X_VERSION 3
#define X_VERSION_MAJOR 3
#define X_MINOR_VERSION 1
#define X_VERSION_NUMBER 301
#define X_VERNUM 0x310
#define X_ZLIB_VERNUM 0x12d0
#define X_API_VERSION 7
#define X_MAJOR 3
#define X_MINOR 1
#define X_PATCH 4
#define TWO_WORDS_VERSION 2
#define TWO_WORDS_LIMIT 8 // = 8
#define X_ERR_VERSION 20 // = 20
#define X_VERSION_ERROR 21 // = 21
#define XOPT_HTTP_VERSION 22 // = 22
#define X_MAX_VERSION_STRING 23 // = 23
#define X_CONVERSION 24 // = 24
#define X_ABI_VERSION 25 // = 25
#define X_SECTION_VERSION 26 // = 26
#define X_RELEASE 27 // = 27
#define HTTP_PATCH 28 // = 28
#define ROW_MAJOR 29 // = 29
#endif
