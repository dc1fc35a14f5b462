#include "headers/class_code.h"

#include "model/names.h"

enum { IS_DEFINED = 1, HAS_CODE = 2, HAS_BASE = 4, HAS_FRIEND = 8 };

static uint64_t key_of(const struct name *class, const struct name *word)
{
    return hash_mix(hash_mix(0, (uintptr_t) class), (uintptr_t)word);
}

static void note_code(struct class_code *code, const struct name *class, const struct token *first,
                      const struct token *end)
{
    for (const struct token *token = first; token < end; token++) {
        // `*this = {1}` calls a constructor without naming it.
        const struct name *word = is_one_of(token, " this ") ? class : token->name;
        if (word)
            *map_slot(&code->uses, key_of(class, word)) = 1;
    }
}

// A friend class that the headers do not define has no code in any program.
static bool is_harmless_friend(const struct class_code *code, const struct token *keyword)
{
    return is_one_of(keyword + 1, " class struct ") && keyword[2].name &&
           is_mark(keyword + 3, ";") && !map_get(&code->facts, (uintptr_t)keyword[2].name);
}

// Code is a declaration that has braces, and in any other what follows an `=`.
static void read_body(struct class_code *code, const token_list *tokens, const struct entity *class)
{
    const struct token *items = tokens->items, *start = &items[class->body + 1], *value = NULL;
    uint32_t facts = 0;
    for (size_t at = class->name_at; at < class->body; at++)
        facts |= is_mark(&items[at], ":") ? HAS_BASE : 0;
    for (size_t at = class->body + 1; at < items[class->body].partner; at++) {
        const struct token *token = &items[at];
        if (is_one_of(token, " friend ") && !is_harmless_friend(code, token))
            facts |= HAS_FRIEND;
        if (!value && is_mark(token, "=") && !is_one_of(token - 1, " operator ") &&
            !is_one_of(token + 1, " default delete "))
            value = token;
        if (is_mark(token, "{")) {
            at = token->partner;
            note_code(code, class->word, start, &items[at]);
            facts |= HAS_CODE;
        } else if (is_mark(token, ";")) {
            note_code(code, class->word, value ? value : token, token);
            start = token + 1;
            value = NULL;
        }
    }
    *map_slot(&code->facts, (uintptr_t) class->word) |= facts;
}

// A member that is defined outside its class counts for each class that encloses it.
static void read_outer_definition(struct class_code *code, const struct header_source *source,
                                  const struct entity *member)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    const struct token *items = source->tokens.items;
    size_t end = member->body ? items[member->body].partner : member->value.end;
    for (const char *scope = member->name; end && *(scope = name_scope(&arena, scope));) {
        const struct name *class = names_find(&source->names, name_split(scope).last);
        note_code(code, class, &items[member->start], &items[end]);
        *map_slot(&code->facts, (uintptr_t) class) |= HAS_CODE;
    }
}

static bool is_defined_class(const struct entity *entity)
{
    return entity->kind == ENTITY_CLASS && entity->body;
}

void class_code_init(struct class_code *code, const struct header_source *source)
{
    FOR_EACH (entity, source->outline.entities)
        if (is_defined_class(entity))
            *map_slot(&code->facts, (uintptr_t)entity->word) = IS_DEFINED;
    FOR_EACH (entity, source->outline.entities) {
        if (is_defined_class(entity))
            read_body(code, &source->tokens, entity);
        if (entity->is_member && !entity->in_class_body)
            read_outer_definition(code, source, entity);
    }
}

void class_code_deinit(struct class_code *code)
{
    map_deinit(&code->facts);
    map_deinit(&code->uses);
}

bool class_code_may_use(const struct class_code *code, const struct name *class,
                        const struct name *member)
{
    uint32_t facts = map_get(&code->facts, (uintptr_t) class);
    // A method may override a base's without saying so, and is then in the vtables of programs.
    if (!(facts & IS_DEFINED) || facts & HAS_FRIEND || (facts & HAS_BASE && member != class))
        return true;
    return member ? map_get(&code->uses, key_of(class, member)) : facts & HAS_CODE;
}
