// Writes a header of random types, before or after one mutation to each family of them.
//
//     random_types SEED FAMILIES old|new
//
// Family N is struct tN_0 and the types that it holds. With -DLIBRARY, the header defines a
// function for each family. With -DORACLE, it is a program that prints what the compiler made of
// the types:
//
//     TYPE - SIZE ALIGNMENT packed|natural        the last says whether the family has any packing
//     TYPE MEMBER BIT-OFFSET BITS CLASS
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MEMBER_LIMIT = 5, RECORD_LIMIT = 4, INTEGER_COUNT = 6 };

// The first INTEGER_COUNT can be bit-fields.
static const struct {
    const char *name;
    unsigned bits;
} scalars[] = {
    {"signed char", 8}, {"unsigned short", 16}, {"int", 32},        {"unsigned", 32},
    {"long", 64},       {"long long", 64},      {"enum colour", 0}, {"float", 0},
    {"double", 0},      {"void *", 0},          {"long double", 0}, {"_Complex float", 0},
    {"lanes", 0},       {"__int128", 0},        {"char", 0},        {"short", 0},
};

struct member {
    unsigned id; // 0 for a bit-field without a name
    unsigned scalar;
    unsigned record; // the index of the record that it is, or 0
    unsigned lengths[2];
    unsigned width, alignment;
    bool is_bit_field;
};

struct record {
    struct member members[MEMBER_LIMIT + RECORD_LIMIT + 1];
    unsigned count, alignment;
    bool is_union, is_packed, is_anonymous;
};

struct family {
    struct record records[RECORD_LIMIT]; // each is held by an earlier one
    unsigned number, count, last_id;
    bool has_packing;
};

static uint64_t state;

static unsigned below(unsigned limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (unsigned)(state >> 33) % limit : 0;
}

// Never the whole type: in a packed struct, clang 14 records such a bit-field at the wrong bit.
static unsigned random_width(unsigned scalar)
{
    return 1 + below(scalars[scalar].bits - 1);
}

static struct member random_member(struct family *family)
{
    struct member member = {.id = ++family->last_id, .is_bit_field = below(4) == 0};
    member.scalar = below(member.is_bit_field ? INTEGER_COUNT : COUNT_OF(scalars));
    if (member.is_bit_field) {
        member.width = random_width(member.scalar);
        return member;
    }
    for (size_t rank = 0; rank < COUNT_OF(member.lengths) && below(4) == 0; rank++)
        member.lengths[rank] = 2 + below(3);
    if (below(16) == 0)
        member.alignment = 1U << below(7);
    return member;
}

static struct member random_gap(void)
{
    unsigned width = below(9);
    return (struct member){.scalar = below(INTEGER_COUNT), .width = width, .is_bit_field = true};
}

static void insert(struct record *record, struct member member, unsigned at)
{
    memmove(&record->members[at + 1], &record->members[at], (record->count++ - at) * sizeof member);
    record->members[at] = member;
}

static void generate(struct family *family)
{
    family->count = 1 + below(RECORD_LIMIT);
    for (unsigned i = 0; i < family->count; i++) {
        struct record *record = &family->records[i];
        record->is_union = i && below(3) == 0;
        record->is_anonymous = i && below(2);
        record->is_packed = below(10) == 0;
        record->alignment = below(12) ? 0 : 1U << below(7);
        for (unsigned count = 2 + below(MEMBER_LIMIT - 1); record->count < count;)
            insert(record, record->count > 1 && !below(8) ? random_gap() : random_member(family),
                   0);
        if (!i)
            continue;
        struct member held = {.id = ++family->last_id, .record = i};
        held.lengths[0] = record->is_anonymous || below(4) ? 0 : 2;
        struct record *holder = &family->records[below(i)];
        insert(holder, held, below(holder->count + 1));
    }
}

static void mutate_member(struct family *family, struct member *member)
{
    unsigned id = member->id, choice = below(4);
    if (choice == 0 && id) {
        member->id = ++family->last_id;
    } else if (member->record || !id) {
        return;
    } else if (choice == 1 && member->is_bit_field) {
        member->width = random_width(member->scalar);
    } else if (choice == 1 && member->lengths[0]) {
        member->lengths[0]++;
    } else if (choice == 2 && !member->is_bit_field) {
        member->scalar = below(COUNT_OF(scalars));
    } else {
        *member = random_member(family);
        member->id = id;
    }
}

static void mutate(struct family *family)
{
    struct record *record = &family->records[below(family->count)];
    unsigned at = below(record->count);
    struct member *member = &record->members[at], *other = &record->members[below(record->count)];
    struct member saved = *member;
    switch (below(12)) {
    case 0:
        *member = *other;
        *other = saved;
        break;
    case 1:
        if (!member->record)
            memmove(member, member + 1, (--record->count - at) * sizeof *member);
        break;
    case 2:
        record->is_packed = !record->is_packed;
        break;
    case 3:
        record->alignment = 1U << below(7);
        break;
    case 4:
        insert(record, random_gap(), at);
        break;
    case 5:
    case 6:
    case 7:
        insert(record, random_member(family), below(record->count + 1));
        break;
    default:
        mutate_member(family, member);
    }
}

static void note_packing(struct family *family)
{
    for (unsigned i = 0; i < family->count; i++)
        family->has_packing |= family->records[i].is_packed;
}

static const char *keyword(const struct record *record)
{
    return record->is_union ? "union" : "struct";
}

static void print_record(const struct family *family, unsigned index);

static void print_member(const struct family *family, const struct member *member)
{
    const struct record *record = &family->records[member->record];
    if (member->record && record->is_anonymous) {
        print_record(family, member->record);
        return;
    }
    if (member->record)
        printf("%s t%u_%u ", keyword(record), family->number, member->record);
    else
        printf("%s ", scalars[member->scalar].name);
    if (member->id)
        printf("m%u", member->id);
    for (size_t rank = 0; rank < COUNT_OF(member->lengths) && member->lengths[rank]; rank++)
        printf("[%u]", member->lengths[rank]);
    if (member->is_bit_field)
        printf(" : %u", member->width);
    if (member->alignment)
        printf(" __attribute__((aligned(%u)))", member->alignment);
    printf("; ");
}

static void print_record(const struct family *family, unsigned index)
{
    const struct record *record = &family->records[index];
    printf("%s %s", keyword(record), record->is_packed ? "__attribute__((packed)) " : "");
    if (record->alignment)
        printf("__attribute__((aligned(%u))) ", record->alignment);
    if (!record->is_anonymous)
        printf("t%u_%u ", family->number, index);
    printf("{ ");
    for (unsigned i = 0; i < record->count; i++)
        print_member(family, &record->members[i]);
    printf("}; ");
}

static void print_member_probes(const struct family *family, const struct record *record)
{
    for (unsigned i = 0; i < record->count; i++) {
        const struct member *member = &record->members[i];
        const struct record *held = &family->records[member->record];
        if (member->record && held->is_anonymous)
            print_member_probes(family, held);
        else if (member->is_bit_field && member->id)
            printf("BITS(m%u); ", member->id);
        else if (member->id)
            printf("MEMBER(m%u, %s, %s, %u); ", member->id, member->lengths[0] ? "[0]" : "",
                   member->lengths[1] ? "[0]" : "", member->record);
    }
}

static void print_family(const struct family *family)
{
    unsigned number = family->number;
    for (unsigned i = family->count; i--;)
        if (!family->records[i].is_anonymous)
            print_record(family, i);
    printf("\nint use%u(struct t%u_0 *);\n#ifdef LIBRARY\n", number, number);
    printf("int use%u(struct t%u_0 *p) { return !p; }\n#endif\n#ifdef ORACLE\n", number, number);
    printf("__attribute__((constructor)) static void probe%u(void) {\n", number);
    for (unsigned i = 0; i < family->count; i++) {
        if (family->records[i].is_anonymous)
            continue;
        printf("{ TYPE(%s, t%u_%u, %s); ", keyword(&family->records[i]), number, i,
               family->has_packing ? "packed" : "natural");
        print_member_probes(family, &family->records[i]);
        printf("}\n");
    }
    printf("}\n#endif\n");
}

int main(int count, char **arguments)
{
    if (count != 4)
        return EXIT_FAILURE;
    state = strtoull(arguments[1], NULL, 10);
    puts("enum colour { RED }; typedef float lanes __attribute__((vector_size(16)));");
    for (unsigned number = 0; number < strtoul(arguments[2], NULL, 10); number++) {
        struct family old = {.number = number};
        generate(&old);
        note_packing(&old);
        struct family new = old;
        mutate(&new);
        note_packing(&new);
        print_family(strcmp(arguments[3], "new") == 0 ? &new : &old);
    }
    return EXIT_SUCCESS;
}
