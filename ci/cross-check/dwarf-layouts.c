/* usage: dwarf-layouts LIBRARY
 * Prints the sizes and offsets of every unit's types as the facts that ci/cross-check/compare
 * describes. It reads with libdwarf, which shares no code with the libdw that abigate uses. */
#include <err.h>
#include <fcntl.h>
#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BITS_PER_BYTE = 8, COULD_NOT_CHECK = 2 };

static Dwarf_Debug debug;

/* With this handler set, a libdwarf call either succeeds or finds no entry. */
static void fail(Dwarf_Error error, Dwarf_Ptr path)
{
    errx(COULD_NOT_CHECK, "%s: %s", (const char *)path, dwarf_errmsg(error));
}

static Dwarf_Half tag_of(Dwarf_Die die)
{
    Dwarf_Half tag = 0;
    dwarf_tag(die, &tag, NULL);
    return tag;
}

static const char *name_of(Dwarf_Die die)
{
    char *name = NULL;
    dwarf_diename(die, &name, NULL);
    return name ? name : "-";
}

static bool read_number(Dwarf_Die die, Dwarf_Half name, Dwarf_Unsigned *value)
{
    Dwarf_Attribute attribute = NULL;
    if (dwarf_attr(die, name, &attribute, NULL) != DW_DLV_OK)
        return false;
    Dwarf_Half form = 0;
    dwarf_whatform(attribute, &form, NULL);
    if (form == DW_FORM_implicit_const || form == DW_FORM_sdata) {
        Dwarf_Signed signed_value = 0;
        dwarf_formsdata(attribute, &signed_value, NULL);
        *value = (Dwarf_Unsigned)signed_value;
    } else {
        dwarf_formudata(attribute, value, NULL);
    }
    dwarf_dealloc_attribute(attribute);
    return true;
}

static Dwarf_Die first_child(Dwarf_Die die)
{
    Dwarf_Die child = NULL;
    dwarf_child(die, &child, NULL);
    return child;
}

/* Frees `die`. */
static Dwarf_Die next_sibling(Dwarf_Die die)
{
    Dwarf_Die sibling = NULL;
    dwarf_siblingof_b(debug, die, true, &sibling, NULL);
    dwarf_dealloc_die(die);
    return sibling;
}

static Dwarf_Unsigned bit_offset_of(Dwarf_Die member)
{
    Dwarf_Unsigned offset = 0;
    if (read_number(member, DW_AT_data_member_location, &offset))
        offset *= BITS_PER_BYTE;
    else
        read_number(member, DW_AT_data_bit_offset, &offset);
    return offset;
}

static void print_record(Dwarf_Die record, Dwarf_Unsigned size)
{
    printf("record %s %llu", name_of(record), size);
    for (Dwarf_Die member = first_child(record); member; member = next_sibling(member))
        if (tag_of(member) == DW_TAG_member)
            printf(" %s@%llu", name_of(member), bit_offset_of(member));
    putchar('\n');

    for (Dwarf_Die member = first_child(record); member; member = next_sibling(member)) {
        Dwarf_Unsigned width = 0;
        if (read_number(member, DW_AT_bit_size, &width))
            printf("bit-field %s %s %llu\n", name_of(record), name_of(member), width);
    }
}

static void print_type(Dwarf_Die die)
{
    Dwarf_Unsigned size = 0;
    if (!read_number(die, DW_AT_byte_size, &size))
        return;
    const Dwarf_Half tag = tag_of(die);
    if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type)
        print_record(die, size);
    else if (tag == DW_TAG_enumeration_type || tag == DW_TAG_base_type)
        printf("scalar %llu %s\n", size, name_of(die));
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(COULD_NOT_CHECK, "usage: dwarf-layouts LIBRARY");
    const int file = open(argv[1], O_RDONLY | O_CLOEXEC);
    if (file < 0)
        err(COULD_NOT_CHECK, "%s", argv[1]);
    if (dwarf_init(file, DW_DLC_READ, fail, argv[1], &debug, NULL) != DW_DLV_OK)
        errx(COULD_NOT_CHECK, "%s has no DWARF", argv[1]);

    Dwarf_Unsigned next_unit = 0;
    while (dwarf_next_cu_header_d(debug, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                                  &next_unit, NULL, NULL) == DW_DLV_OK) {
        Dwarf_Die unit = NULL;
        dwarf_siblingof_b(debug, NULL, true, &unit, NULL);
        for (Dwarf_Die die = first_child(unit); die; die = next_sibling(die))
            print_type(die);
        dwarf_dealloc_die(unit);
    }
    dwarf_finish(debug, NULL);
    return EXIT_SUCCESS;
}
