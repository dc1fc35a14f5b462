// Every way to declare something. A name that starts with "shown_" must be recorded, and one that
// starts with "hidden_" must not.
// clang-format off
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef int shown_int, *shown_pointer, shown_array[3], shown_handler(int hidden_parameter);
typedef struct shown_opaque *shown_handle;
struct shown_declared_only;
struct shown_outer {
    struct shown_nested { int a; } nested;
    enum shown_nested_enum { shown_nested_enumerator } kind;
    int (*callback)(struct shown_mentioned *);
};
typedef union __attribute__((aligned(16))) shown_union { char c; } shown_aligned;
typedef __attribute__((noreturn)) void (*shown_fatal_handler)(void);
enum { shown_first, shown_second = (1 << 3) + sizeof(int[2]), shown_third };
typedef enum { shown_typedef_enumerator } shown_enum;

int shown_plain(void), shown_second_declarator(int), shown_object;
int (shown_parenthesised)(void);
shown_int (shown_after_typedef)(void);
void (*shown_returns_function(int, void (*)(int)))(int);
extern int (*const shown_table[4])(void);
extern const char shown_unbounded[];
extern __thread int shown_thread_local;
extern _Atomic(int) shown_atomic;
extern __typeof__(shown_object) shown_typeof;
extern struct { int a; } shown_of_untagged_type;
shown_handler shown_through_typedef;
bool shown_after_system_macro(FILE *, va_list);
__builtin_va_list *shown_built_in_type(void);
__extension__ extern unsigned long long shown_extension;
__attribute__((noreturn)) void shown_noreturn(void);
int __attribute__((const)) shown_const(int) __attribute__((deprecated("a ; \" } (")));
char *__attribute__((unused)) shown_attribute_after_star(void);
int shown_unavailable(void) __attribute__((unavailable));
int shown_unavailable_because(void) __attribute__((__unavailable__("gone")));
int hidden_source_name(void) __asm__("shown_" "label");
inline int shown_inline(void) { struct hidden_local { int a; } l = {'}'}; return l.a; }
int shown_after_body(void);
int shown_café(void);

static int hidden_static(void);
int hidden_static(void) { enum { hidden_local_enumerator }; return hidden_local_enumerator; }
static inline int hidden_static_inline(void) { return 0; }
static int hidden_old_style(a, b) int a; char *b; { return a + *b; }
static const int hidden_table[] = {1, 2}, *hidden_static_pointer;
_Static_assert(sizeof(int) == 4, "int hidden_in_string(void);");
#if 0
int hidden_by_preprocessor(void);
#endif
int shown_last(void);
