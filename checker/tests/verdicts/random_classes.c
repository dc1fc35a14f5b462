// usage: random_classes SEED FAMILIES old|new
// Prints families of C++ classes, each with one mutation in the new side. With -DLIBRARY the text
// is a library that takes them all, and with -DORACLE a program that prints what the compiler did.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLASSES = 4, MOST = 5 };
enum special { NONE, DESTRUCTOR, VIRTUAL_DESTRUCTOR, DEFAULTED, COPY, CONSTRUCTOR, SPECIAL_COUNT };

struct list {
    int items[MOST + 1], count;
};

struct shape {
    struct list bases, fields, methods; // a field's or method's number is its name
    bool is_virtual[CLASSES], is_private, overrides;
    enum special special;
};

static uint64_t state;

static int below(int limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)(state >> 33) % limit;
}

static void insert(struct list *list, int at, int item)
{
    memmove(list->items + at + 1, list->items + at, (size_t)(list->count++ - at) * sizeof item);
    list->items[at] = item;
}

static void swap_ends(struct list *list)
{
    if (list->count < 2)
        return;
    int first = list->items[0];
    list->items[0] = list->items[list->count - 1];
    list->items[list->count - 1] = first;
}

static bool has(const struct list *list, int item)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

// A class is never a base twice, unless it is virtual both times.
static void choose_bases(struct shape *family, int index)
{
    struct shape *shape = &family[index];
    for (int base = index < 2 ? -1 : index - 1; base >= 0; base--) {
        bool is_inherited = has(&shape->bases, 2) && has(&family[2].bases, base);
        if (!below(3) || (is_inherited && !family[2].is_virtual[base]))
            continue;
        shape->is_virtual[base] = is_inherited || !below(5);
        insert(&shape->bases, below(shape->bases.count + 1), base);
    }
}

static void choose(struct shape *family, int index)
{
    struct shape *shape = &family[index];
    choose_bases(family, index);
    for (int count = below(4); count; count--)
        insert(&shape->fields, 0, 4 * count + below(4));
    for (int count = below(2) * below(4); count; count--)
        insert(&shape->methods, 0, count);
    shape->special = below(2) ? NONE : (enum special)below(SPECIAL_COUNT);
    shape->is_private = !below(4);
    shape->overrides = below(2);
}

static void mutate(struct shape *family)
{
    int index = below(CLASSES);
    struct shape *shape = &family[index];
    int field = 4 * MOST + below(4), at = below(MOST), special = below(SPECIAL_COUNT);
    switch (below(8)) {
    case 0:
        insert(&shape->fields, at % (shape->fields.count + 1), field);
        break;
    case 1:
        swap_ends(&shape->fields);
        break;
    case 2:
        insert(&shape->methods, at % (shape->methods.count + 1), MOST);
        break;
    case 3:
        swap_ends(&shape->methods);
        break;
    case 4:
        shape->special = (enum special)special;
        break;
    case 5:
        shape->is_private = !shape->is_private;
        break;
    case 6:
        shape->overrides = !shape->overrides;
        break;
    default:
        if (!memchr(shape->is_virtual, true, sizeof shape->is_virtual))
            swap_ends(&shape->bases);
    }
}

static void print_special(enum special special, const char *name)
{
    if (special == DESTRUCTOR || special == VIRTUAL_DESTRUCTOR)
        printf("    %s~%s() {}\n", special == DESTRUCTOR ? "" : "virtual ", name);
    else if (special == DEFAULTED)
        printf("    ~%s() = default;\n", name);
    else if (special != NONE)
        printf("    %s() {}\n", name);
    if (special == COPY)
        printf("    %s(const %s &) {}\n", name, name);
}

static void print_class(const struct shape *family, int number, int index, const char *name)
{
    static const char *const types[] = {"char", "short", "int", "long"};
    const struct shape *shape = &family[index];
    printf("struct %s", name);
    for (int i = 0; i < shape->bases.count; i++)
        printf("%s %st%d_%d", i ? "," : " :",
               shape->is_virtual[shape->bases.items[i]] ? "virtual " : "", number,
               shape->bases.items[i]);
    puts(" {");
    print_special(shape->special, name);
    for (int i = 0; i < shape->methods.count; i++)
        printf("    virtual void m%d_%d() {}\n", index, shape->methods.items[i]);
    for (int base = 0; base < index; base++)
        if (shape->overrides && has(&shape->bases, base) && has(&family[base].methods, 1))
            printf("    void m%d_1() {}\n", base);
    puts(shape->is_private ? "private:" : "public:");
    for (int i = 0; i < shape->fields.count; i++)
        printf("    %s f%d_%d;\n", types[shape->fields.items[i] % 4], index,
               shape->fields.items[i]);
    puts("};");
}

static void print_uses(const struct shape *shape, int number, int index, const char *name)
{
    printf("#ifdef LIBRARY\nvoid take(%s) {}\n#else\nCLASS(%s) {\n", name, name);
    for (int i = 0; i < shape->bases.count; i++)
        printf("    BASE(%s, t%d_%d);\n", name, number, shape->bases.items[i]);
    for (int i = 0; i < shape->fields.count; i++)
        printf("    FIELD(%s, f%d_%d);\n", name, index, shape->fields.items[i]);
    for (int i = 0; i < shape->methods.count; i++)
        printf("    METHOD(%s, m%d_%d);\n", name, index, shape->methods.items[i]);
    puts("}\n#endif");
}

int main(int count, char **arguments)
{
    if (count != 4)
        return 2;
    for (int number = 0; number < atoi(arguments[2]); number++) {
        struct shape family[CLASSES] = {0};
        state = (strtoull(arguments[1], NULL, 10) << 32) + (uint64_t)number * 0x9e3779b9U;
        for (int index = 0; index < CLASSES; index++)
            choose(family, index);
        if (strcmp(arguments[3], "new") == 0)
            mutate(family);
        for (int index = 0; index < CLASSES; index++) {
            char name[32];
            snprintf(name, sizeof name, "t%d_%d", number, index);
            print_class(family, number, index, name);
            print_uses(&family[index], number, index, name);
        }
    }
    return 0;
}
