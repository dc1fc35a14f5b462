#include "headers/overloads.h"

#include "model/names.h"

enum { MARKED_PARAMETER_LIMIT = 32 };

void overloads_deinit(struct overloads *overloads)
{
    free(overloads->all.items);
    name_map_deinit(&overloads->latest);
    arena_deinit(&overloads->arena);
}

bool is_operator(const char *stem)
{
    return starts_with(stem, "operator") && !identifier_length(stem + strlen("operator"));
}

const char *operator_stem(struct arena *arena, const char *stem)
{
    static const char *const whole[] = {"<=>",  "<<=",    "<<",   "<=",        "<",
                                        "\"\"", " new[]", " new", " delete[]", " delete"};
    if (!is_operator(stem))
        return stem;
    const char *sign = stem + strlen("operator"), *tag = strstr(sign, "[abi:");
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        if (starts_with(sign, whole[i]))
            return arena_printf(arena, "operator%s", whole[i]);
    if (*sign == ' ')
        return "operator type";
    const char *end = sign + strcspn(sign, "<");
    return arena_substring(arena, stem, (size_t)((tag && tag < end ? tag : end) - stem));
}

// At the closing quote, or else at the text's last character.
static const char *end_of_literal(const char *at)
{
    char quote = *at;
    while (at[1] && *++at != quote)
        at += *at == '\\' && at[1];
    return at;
}

// A mark of a declaration is in the export too, though perhaps in brackets, as a pointer to a
// function's is. An export has more, from typedefs and template arguments.
static struct parameter_shape shape_of_list(const char *list, bool is_export)
{
    struct parameter_shape shape = {.count =
                                        !starts_with(list, "()") && !starts_with(list, "(void)")};
    int depth = 0;
    bool in_default = false;
    for (const char *at = list; *at && (depth || at == list); at++) {
        if (strchr("\"'", *at) && !identifier_length(at - 1)) {
            at = end_of_literal(at);
        } else if (starts_with(at, "<<") || starts_with(at, "->")) {
            at++;
        } else if (depth == 1 && strchr(",=", *at)) {
            shape.count += *at == ',';
            in_default = *at == '=';
        } else if (strchr("*&", *at) && (is_export || (depth == 1 && !in_default)) && shape.count &&
                   shape.count <= MARKED_PARAMETER_LIMIT) {
            shape.marks |= 1ULL << (2 * (shape.count - 1) + (*at == '&'));
        } else {
            depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
        }
    }
    return shape;
}

// A definition may spell the outer scopes otherwise than its declaration, so they are left out.
static const char *key_of(struct arena *arena, const char *name)
{
    return arena_printf(arena, "%s::%s", name_split(name_scope(arena, name)).last,
                        operator_stem(arena, name_split(name).last));
}

void overloads_add(struct overloads *overloads, const token_list *tokens,
                   const struct entity *function)
{
    AUTO_VEC text_buffer list = {0};
    tokens_spell(
        tokens,
        (struct token_range){function->parameters, token_after(tokens, function->parameters)},
        &list);
    struct name_entry *latest =
        name_map_entry(&overloads->latest, key_of(&overloads->arena, function->name));
    VEC_PUSH(overloads->all,
             (struct overload){function, shape_of_list(strchr(list.items, '('), false),
                               strstr(list.items, "..."), latest->value});
    latest->value = (uint32_t)overloads->all.count;
}

static const struct overload *overload_at(const struct overloads *overloads, uint32_t number)
{
    return number ? &overloads->all.items[number - 1] : NULL;
}

static const struct overload *latest_of(struct overloads *overloads, const char *name)
{
    return overload_at(overloads,
                       name_map_get(&overloads->latest, key_of(&overloads->arena, name)));
}

static bool fits(const struct overload *overload, struct parameter_shape export)
{
    return overload->is_variadic ||
           (overload->shape.count == export.count && !(overload->shape.marks & ~export.marks));
}

bool is_only_declared(struct overloads *overloads, struct signature export, bool looks_explicit)
{
    struct parameter_shape shape = shape_of_list(export.parameters, true);
    const struct overload *overload = latest_of(overloads, export.stems);
    bool all_are_declared = overload;
    int undefined = 0, best_declared = -1, best_defined = -1;
    for (; overload; overload = overload_at(overloads, overload->previous)) {
        const struct entity *function = overload->function;
        all_are_declared &= !function->is_defined;
        if (!fits(overload, shape))
            continue;
        // What a class defines in its body is no other member's definition.
        undefined += !function->is_defined ? 1 : function->in_class_body ? 0 : -1;
        int *best = function->is_defined ? &best_defined : &best_declared;
        int closeness = __builtin_popcountll(overload->shape.marks);
        *best = closeness > *best ? closeness : *best;
    }
    return all_are_declared || (undefined > 0 && (looks_explicit || best_declared > best_defined));
}

bool is_private_overload(struct overloads *overloads, struct signature export)
{
    struct parameter_shape shape = shape_of_list(export.parameters, true);
    bool some_fit = false;
    for (const struct overload *overload = latest_of(overloads, export.stems); overload;
         overload = overload_at(overloads, overload->previous)) {
        if (fits(overload, shape) &&
            (!overload->function->is_private || overload->function->is_virtual))
            return false;
        some_fit |= fits(overload, shape);
    }
    return some_fit;
}
