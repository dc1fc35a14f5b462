#include "elf/self_binding.h"

#include <gelf.h>

void elf_mark_looked_up(elf_symbol_list *symbols)
{
    CLEANUP(map_deinit) struct map relocated = {0};
    FOR_EACH (symbol, *symbols)
        if (symbol->relocated && is_writable_object(symbol))
            *map_slot(&relocated, symbol->address) = 1;
    FOR_EACH (symbol, *symbols)
        symbol->looked_up = symbol->relocated ||
                            (is_writable_object(symbol) && map_get(&relocated, symbol->address));
}

typedef VEC(struct elf_symbol *) object_list;

static int compare_addresses(const void *left, const void *right)
{
    const struct elf_symbol *const *a = left, *const *b = right;
    return ORDER((*a)->address, (*b)->address);
}

static void note_reference(const object_list *objects, uint64_t target, bool only_to_start)
{
    size_t low = 0, high = objects->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (objects->items[middle]->address <= target)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t at = low; at && objects->items[at - 1]->address == objects->items[low - 1]->address;
         at--) {
        struct elf_symbol *object = objects->items[at - 1];
        object->reached_directly |= target - object->address < (only_to_start ? 1 : object->size);
    }
}

// A relocation without a symbol adds the load address to an address of this file.
static void find_in_relocations(const object_list *objects, Elf_Data *data)
{
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(data, i, &entry); i++)
        if (!GELF_R_SYM(entry.r_info))
            note_reference(objects, (uint64_t)entry.r_addend, false);
}

enum { OPERAND_MASK = 0xc7, RIP_RELATIVE = 0x05 };

// Whether any of eight bytes could be one.
static bool has_rip_relative_operand(const uint8_t *code)
{
    const uint64_t each_byte = UINT64_MAX / 0xff;
    uint64_t bytes;
    memcpy(&bytes, code, sizeof bytes);
    bytes = (bytes & OPERAND_MASK * each_byte) ^ RIP_RELATIVE * each_byte;
    return (bytes - each_byte) & ~bytes & 0x80 * each_byte;
}

// The linker turns a load from the GOT into `lea object(%rip)`. Code that was compiled to bind
// locally has `mov` to and from the object as well.
static void find_in_x86_64_code(const object_list *objects, const Elf_Data *data, uint64_t address)
{
    enum { LEA = 0x8d, STORE = 0x89, LOAD = 0x8b, STORE_CONSTANT = 0xc7 };
    enum { LENGTH = 6 };
    const uint8_t *code = data->d_buf;
    for (size_t at = 0, size = code ? data->d_size : 0; at + LENGTH <= size; at++) {
        while (at + LENGTH + sizeof(uint64_t) < size && !has_rip_relative_operand(code + at + 1))
            at += sizeof(uint64_t);
        uint8_t opcode = code[at];
        if ((code[at + 1] & OPERAND_MASK) != RIP_RELATIVE ||
            (opcode != LEA && opcode != STORE && opcode != LOAD && opcode != STORE_CONSTANT))
            continue;
        uint32_t distance;
        memcpy(&distance, code + at + 2, sizeof distance);
        uint64_t end = address + at + LENGTH + (opcode == STORE_CONSTANT ? sizeof(int32_t) : 0);
        note_reference(objects, end + (uint64_t)(int32_t)le32toh(distance), opcode == LEA);
    }
}

bool elf_mark_reached_directly(const struct elf_file *file, elf_symbol_list *symbols)
{
    bool reads_code = file->architecture.machine == EM_X86_64;
    AUTO_VEC object_list objects = {0};
    FOR_EACH (symbol, *symbols)
        if (is_writable_object(symbol) && !symbol->looked_up)
            VEC_PUSH(objects, symbol);
    VEC_SORT(objects, compare_addresses);
    for (struct elf_section section = {0}; objects.count && elf_next_section(file, &section);) {
        bool is_code = reads_code && section.flags & SHF_EXECINSTR;
        GElf_Shdr header;
        Elf_Data *data;
        if (!(section.flags & SHF_ALLOC) || (!is_code && section.type != SHT_RELA) ||
            !gelf_getshdr(section.handle, &header) || !(data = elf_getdata(section.handle, NULL)))
            continue;
        if (is_code)
            find_in_x86_64_code(&objects, data, header.sh_addr);
        else
            find_in_relocations(&objects, data);
    }
    return reads_code;
}
