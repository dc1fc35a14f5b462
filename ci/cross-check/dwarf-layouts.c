/* usage: dwarf-layouts LIBRARY
 * Prints every named struct and union of every unit, as read by libdwarf, which shares no code with
 * the libdw that abigate uses:
 *     TYPE size BYTES
 *     TYPE MEMBER BIT-OFFSET BITS
 * Members with no name are left out. Bit-fields are read as DWARF 5 describes them. */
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
    return name;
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

static Dwarf_Unsigned element_count(Dwarf_Die array)
{
    Dwarf_Unsigned total = 1;
    for (Dwarf_Die range = first_child(array); range; range = next_sibling(range)) {
        Dwarf_Unsigned count = 0;
        if (read_number(range, DW_AT_upper_bound, &count))
            count++;
        else
            read_number(range, DW_AT_count, &count);
        total *= count;
    }
    return total;
}

static Dwarf_Unsigned size_of_type_of(Dwarf_Die die)
{
    Dwarf_Off offset = 0;
    Dwarf_Die type = NULL;
    Dwarf_Unsigned size = 0;
    if (dwarf_dietype_offset(die, &offset, NULL) != DW_DLV_OK)
        errx(COULD_NOT_CHECK, "a member's type has no size");
    dwarf_offdie_b(debug, offset, true, &type, NULL);
    if (!read_number(type, DW_AT_byte_size, &size)) {
        size = size_of_type_of(type);
        if (tag_of(type) == DW_TAG_array_type)
            size *= element_count(type);
    }
    dwarf_dealloc_die(type);
    return size;
}

static void print_member(const char *type_name, Dwarf_Die member)
{
    Dwarf_Unsigned offset = 0;
    Dwarf_Unsigned bits = 0;
    if (read_number(member, DW_AT_data_member_location, &offset))
        offset *= BITS_PER_BYTE;
    else
        read_number(member, DW_AT_data_bit_offset, &offset);
    if (!read_number(member, DW_AT_bit_size, &bits))
        bits = size_of_type_of(member) * BITS_PER_BYTE;
    printf("%s %s %llu %llu\n", type_name, name_of(member), offset, bits);
}

static void print_if_record(Dwarf_Die die)
{
    const Dwarf_Half tag = tag_of(die);
    Dwarf_Unsigned size = 0;
    if (tag != DW_TAG_structure_type && tag != DW_TAG_union_type)
        return;
    const char *name = name_of(die);
    if (!name || !read_number(die, DW_AT_byte_size, &size))
        return;
    printf("%s size %llu\n", name, size);
    for (Dwarf_Die member = first_child(die); member; member = next_sibling(member))
        if (tag_of(member) == DW_TAG_member && name_of(member))
            print_member(name, member);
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
            print_if_record(die);
        dwarf_dealloc_die(unit);
    }
    dwarf_finish(debug, NULL);
    return EXIT_SUCCESS;
}
