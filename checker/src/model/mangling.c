#include "model/mangling.h"

#include <fnmatch.h>
#include <libiberty/demangle.h>

enum mangled_kind mangled_kind_of(const char *symbol)
{
    if (symbol_language(symbol) != LANGUAGE_CXX || !symbol[2] || !symbol[3])
        return MANGLED_ORDINARY;
    if (symbol[2] == 'T' && strchr("VT", symbol[3]))
        return MANGLED_VTABLE;
    if (symbol[2] == 'T' && strchr("IS", symbol[3]))
        return MANGLED_TYPEINFO;
    if ((symbol[2] == 'T' && strchr("hvc", symbol[3])) || starts_with(symbol, "_ZGTt"))
        return MANGLED_THUNK;
    return strchr("TGZ", symbol[2]) ? MANGLED_HELPER : MANGLED_ORDINARY;
}

// "h" and one number, or "v" and two, each of which ends in an underscore.
static const char *skip_call_offset(const char *at)
{
    for (int numbers = *at == 'v' ? 2 : 1; numbers && strchr(at, '_'); numbers--)
        at = strchr(at, '_') + 1;
    return at;
}

const char *thunk_target(struct arena *arena, const char *symbol)
{
    const char *rest = symbol[2] == 'G' ? symbol + strlen("_ZGTt")
                       : symbol[3] == 'c'
                           ? skip_call_offset(skip_call_offset(symbol + strlen("_ZTc")))
                           : skip_call_offset(symbol + strlen("_ZT"));
    return arena_printf(arena, "_Z%s", rest);
}

const char *symbol_owner(struct arena *arena, const char *symbol)
{
    if (mangled_kind_of(symbol) == MANGLED_THUNK)
        symbol = thunk_target(arena, symbol);
    bool is_type = is_class_data(symbol);
    const char *name =
        demangle_without_parameters(arena, is_type ? symbol + strlen("_ZTV") : symbol);
    if (!name)
        return "";
    return canonical_name(arena, is_type ? name : name_scope(arena, name));
}

bool is_constructor_or_destructor(const char *symbol)
{
    return is_gnu_v3_mangled_ctor(symbol) || is_gnu_v3_mangled_dtor(symbol);
}

bool is_complete_constructor(const char *symbol)
{
    return is_gnu_v3_mangled_ctor(symbol) == gnu_v3_complete_object_ctor;
}

bool is_class_allocator(const char *symbol)
{
    // size_t is `m` or `j`.
    static const char *const globs[] = {"_ZN*n[wa]E[mj]", "_ZN*d[la]EPv", "_ZN*d[la]EPv[mj]"};
    for (size_t i = 0; i < COUNT_OF(globs); i++) {
        if (fnmatch(globs[i], symbol, 0) == 0) {
            AUTO_FREE char *name = cplus_demangle_v3(symbol, DMGL_ANSI);
            return name && strstr(name, "::operator ");
        }
    }
    return false;
}
