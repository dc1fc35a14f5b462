#include "dwarf/die.h"

#include <dwarf.h>

void fault_set(struct fault *fault, struct die_ref place, const char *cause)
{
    if (!fault->cause)
        *fault = (struct fault){place, cause, false};
}

void fault_set_limit(struct fault *fault, struct die_ref place, const char *cause)
{
    if (!fault->cause)
        *fault = (struct fault){place, cause, true};
}

bool fault_check(const struct fault *fault, struct error *error)
{
    if (!fault->cause)
        return true;
    const struct unit *unit = fault->place.unit;
    if (fault->is_limit)
        return FAIL(error, "%s: %s; --symbols-only checks it by name", unit->file->path,
                    fault->cause);
    struct bytes section = unit->file->sections[DEBUG_INFO];
    uintptr_t offset = (uintptr_t)fault->place.at - (uintptr_t)section.start;
    if (offset > section.size)
        return FAIL(error, "%s: corrupt DWARF at 0x%tx of a type unit: %s", unit->file->path,
                    fault->place.at - unit->start, fault->cause);
    return FAIL(error, "%s: corrupt DWARF at 0x%zx of .debug_info: %s", unit->file->path,
                (size_t)offset, fault->cause);
}

static uint64_t read_block_length(struct cursor *cursor, uint32_t length_size)
{
    return length_size ? read_fixed(cursor, length_size) : read_uleb(cursor);
}

static __attribute__((noinline)) uint64_t read_value(struct die *die, struct cursor *cursor,
                                                     struct step step)
{
    const struct unit *unit = die->ref.unit;
    if (step.operation == READ_INDIRECT) {
        uint8_t attribute = step.attribute;
        step = step_for_form(read_uleb(cursor), unit->format);
        die->forms[attribute] = step.form;
    }
    uint64_t offset = (uint64_t)(cursor->at - die->ref.at);
    switch (step.operation) {
    case READ_FIXED:
        return step.size ? read_fixed(cursor, step.size) : step.constant;
    case READ_WIDE:
        return cursor_skip(cursor, 16);
    case READ_ULEB:
    case READ_SLEB:
        return read_leb128(cursor, step.operation == READ_SLEB);
    case READ_STRING:
        cursor_skip(cursor,
                    strnlen((const char *)cursor->at, (size_t)(cursor->end - cursor->at)) + 1);
        return offset;
    case READ_BLOCK:
        cursor_skip(cursor, read_block_length(cursor, step.size));
        return offset;
    case READ_IMPLICIT: {
        struct cursor constant = cursor_at(unit->abbreviations->section, step.constant, false);
        return read_leb128(&constant, true);
    }
    default:
        fault_set(die->fault, die->ref, "an attribute has an unknown form");
        return 0;
    }
}

// Nearly every attribute is a few little-endian bytes far from the end, which one load fetches.
static inline const uint8_t *load_attribute(struct die *die, const struct step *step,
                                            const uint8_t *at)
{
    static const uint64_t masks[] = {0,          0xff,         0xffff,         0xffffff,
                                     0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                     UINT64_MAX};
    const struct step known = *step;
    uint64_t word;
    memcpy(&word, at + known.skip, sizeof word);
    die->forms[known.attribute] = known.form;
    die->values[known.attribute] = (le64toh(word) & masks[known.size]) | known.constant;
    return at + known.skip + known.size;
}

static __attribute__((noinline)) bool
read_attributes(struct die *die, const struct abbreviation *entry, const uint8_t *at)
{
    const struct unit *unit = die->ref.unit;
    const uint8_t *end = unit->end;
    const struct step *steps = unit->abbreviations->steps.items;
    bool big_endian = unit->file->big_endian;
    for (size_t i = entry->first_step, last = i + entry->step_count; i < last; i++) {
        const struct step *step = &steps[i];
        if (step->operation == READ_FIXED && !big_endian && end - at >= step->skip + 8) {
            at = load_attribute(die, step, at);
            continue;
        }
        die->forms[step->attribute] = step->form;
        struct cursor cursor = {at, end, big_endian, false};
        cursor_skip(&cursor, step->skip);
        die->values[step->attribute] = read_value(die, &cursor, *step);
        if (cursor.overrun || die->fault->cause)
            return false;
        at = cursor.at;
    }
    if (end - at < entry->last_skip)
        return false;
    die->after = at + entry->last_skip;
    return true;
}

// Most entries have a code of one byte and attributes of a fixed size, and are far from the end.
static inline const struct abbreviation *plain_entry_at(const struct unit *unit, const uint8_t *at)
{
    const struct abbreviation_table *table = unit->abbreviations;
    if (at >= unit->end || *at >= 0x80 || *at - (size_t)1 >= table->entries.count)
        return NULL;
    const struct abbreviation *entry = &table->entries.items[*at - 1];
    bool is_plain = entry->code == *at && entry->fixed_size != VARIABLE_SIZE &&
                    (size_t)(unit->end - at) > entry->fixed_size + sizeof(uint64_t);
    return is_plain ? entry : NULL;
}

const uint8_t *die_skip_leaves(struct die_ref ref, uint64_t tags, uint64_t *attributes)
{
    for (const struct abbreviation *entry;
         (entry = plain_entry_at(ref.unit, ref.at)) && !entry->has_children && entry->tag < 64 &&
         tags >> entry->tag & 1;
         ref.at += 1 + entry->fixed_size)
        *attributes |= entry->attributes;
    return ref.at;
}

static __attribute__((noinline)) bool read_any_entry(struct die *die)
{
    struct die_ref ref = die->ref;
    struct fault *fault = die->fault;
    const struct unit *unit = ref.unit;
    die->attributes = 0;
    die->tag = 0;
    die->has_children = false;
    die->after = unit->end;
    if (ref.at >= unit->end || fault->cause)
        return false;
    struct cursor cursor = {ref.at, unit->end, unit->file->big_endian, false};
    uint64_t code = *ref.at < 0x80 ? *cursor.at++ : read_uleb(&cursor);
    if (!code) {
        die->after = cursor.at;
        return false;
    }
    const struct abbreviation *entry = abbreviations_find(unit->abbreviations, code);
    if (!entry) {
        fault_set(fault, ref, "an entry has an unknown abbreviation");
        return false;
    }
    if (!read_attributes(die, entry, cursor.at)) {
        fault_set(fault, ref, "an entry runs past the end of its unit");
        return false;
    }
    die->attributes = entry->attributes;
    die->tag = entry->tag;
    die->has_children = entry->has_children;
    return true;
}

bool die_read(struct die *die, struct die_ref ref, struct fault *fault)
{
    die->ref = ref;
    die->fault = fault;
    const struct abbreviation *entry = plain_entry_at(ref.unit, ref.at);
    if (!entry || fault->cause || ref.unit->file->big_endian)
        return read_any_entry(die);
    die->attributes = entry->attributes;
    die->tag = entry->tag;
    die->has_children = entry->has_children;
    const uint8_t *at = ref.at + 1;
    die->after = at + entry->fixed_size;
    const struct step *steps = ref.unit->abbreviations->steps.items;
    for (size_t i = entry->first_step, last = i + entry->step_count; i < last; i++)
        at = load_attribute(die, &steps[i], at);
    return true;
}

// Where the subtree ends, if the entry says so, or else NULL.
static const uint8_t *stated_end(const struct die *die)
{
    if (!die->has_children)
        return die->after;
    if (!die_has(die, ATTR_SIBLING))
        return NULL;
    const struct unit *unit = die->ref.unit;
    struct die_ref sibling = die_reference(die, ATTR_SIBLING);
    if (sibling.at && sibling.unit == unit && sibling.at >= die->after)
        return sibling.at;
    fault_set(die->fault, die->ref, "an entry's sibling does not follow it");
    return unit->end;
}

const uint8_t *die_end(const struct die *die)
{
    const uint8_t *at = stated_end(die);
    if (at)
        return at;
    const struct unit *unit = die->ref.unit;
    at = die->after;
    struct die inner;
    for (size_t depth = 1; depth && at < unit->end;) {
        bool is_entry = die_read(&inner, (struct die_ref){unit, at}, die->fault);
        at = stated_end(&inner);
        if (!is_entry) {
            depth--;
        } else if (!at) {
            depth++;
            at = inner.after;
        }
    }
    return at;
}

bool die_first_child(const struct die *parent, struct die *child)
{
    child->tag = 0;
    return parent->has_children &&
           die_read(child, (struct die_ref){parent->ref.unit, parent->after}, parent->fault);
}

bool die_next_sibling(struct die *die)
{
    return die_read(die, (struct die_ref){die->ref.unit, die_end(die)}, die->fault);
}

bool die_follow(struct die *die, enum attribute attribute)
{
    struct die_ref from = die->ref, to = die_reference(die, attribute);
    if (!to.at)
        return false;
    if (die_read(die, to, die->fault))
        return true;
    fault_set(die->fault, from, "a reference leads to no entry");
    return false;
}

const struct die *die_find_attribute(const struct die *die, enum attribute attribute,
                                     struct die *room)
{
    if (die_has(die, attribute))
        return die;
    if (!die_has(die, ATTR_ORIGIN) && !die_has(die, ATTR_SPECIFICATION))
        return NULL;
    *room = *die;
    for (int hops = 0; hops < REFERENCE_CHAIN_LIMIT; hops++) {
        if (!die_follow(room, ATTR_ORIGIN) && !die_follow(room, ATTR_SPECIFICATION))
            break;
        if (die_has(room, attribute))
            return room;
    }
    return NULL;
}

bool die_is_constant(const struct die *die, enum attribute attribute)
{
    if (!die_has(die, attribute))
        return false;
    switch (die->forms[attribute]) {
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
    case DW_FORM_sdata:
    case DW_FORM_implicit_const:
        return true;
    default:
        return false;
    }
}

uint64_t die_number(const struct die *die, enum attribute attribute)
{
    return die_is_constant(die, attribute) ? die->values[attribute] : 0;
}

// gcc and clang use the data forms only for values that are not negative.
bool die_is_negative(const struct die *die, enum attribute attribute)
{
    return (int64_t)die_number(die, attribute) < 0 &&
           (die->forms[attribute] == DW_FORM_sdata ||
            die->forms[attribute] == DW_FORM_implicit_const);
}

static const char *string_in(const struct die *die, const struct debug_file *file,
                             enum section_id section, uint64_t offset)
{
    if (offset < file->sections[section].size)
        return (const char *)file->sections[section].start + offset;
    fault_set(die->fault, die->ref, "a string is outside its section");
    return NULL;
}

const char *die_string(const struct die *die, enum attribute attribute)
{
    if (!die_has(die, attribute))
        return NULL;
    const struct unit *unit = die->ref.unit;
    uint64_t value = die->values[attribute];
    switch (die->forms[attribute]) {
    case DW_FORM_strp:
        return string_in(die, unit->file, DEBUG_STR, value);
    case DW_FORM_string:
        return (const char *)die->ref.at + value;
    case DW_FORM_line_strp:
        return string_in(die, unit->file, DEBUG_LINE_STR, value);
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
        return string_in(die, unit->info->supplementary, DEBUG_STR, value);
    case DW_FORM_strx:
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
    case DW_FORM_GNU_str_index: {
        struct cursor entry = cursor_at(unit->file->sections[DEBUG_STR_OFFSETS],
                                        unit->str_offsets_base + value * unit->format.offset_size,
                                        unit->file->big_endian);
        uint64_t offset = read_fixed(&entry, unit->format.offset_size);
        return string_in(die, unit->file, DEBUG_STR, entry.overrun ? UINT64_MAX : offset);
    }
    default:
        fault_set(die->fault, die->ref, "a name is not a string");
        return NULL;
    }
}

static struct die_ref entry_in_file(const struct debug_info *info, const struct debug_file *file,
                                    uint64_t offset)
{
    const uint8_t *section = file->sections[DEBUG_INFO].start;
    for (size_t low = 0, high = file->unit_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct unit *unit = info->units.items[file->first_unit + middle];
        if (offset < (uint64_t)(unit->start - section))
            high = middle;
        else if (offset >= (uint64_t)(unit->end - section))
            low = middle + 1;
        else
            return entry_in_unit(unit, offset - (uint64_t)(unit->start - section));
    }
    return (struct die_ref){0};
}

static struct die_ref entry_with_signature(const struct debug_info *info, uint64_t signature)
{
    uint32_t number = map_get(&info->by_signature, signature);
    const struct unit *unit = number ? info->units.items[number - 1] : NULL;
    return (struct die_ref){unit, unit ? unit->type : NULL};
}

struct die_ref die_any_reference(const struct die *die, enum attribute attribute)
{
    struct die_ref target = {0};
    if (!die_has(die, attribute))
        return target;
    const struct unit *unit = die->ref.unit;
    uint64_t value = die->values[attribute];
    switch (die->forms[attribute]) {
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
    case DW_FORM_ref_udata:
        target = entry_in_unit(unit, value);
        break;
    case DW_FORM_ref_addr:
        target = entry_in_file(unit->info, unit->file, value);
        break;
    case DW_FORM_ref_sup4:
    case DW_FORM_ref_sup8:
    case DW_FORM_GNU_ref_alt:
        target = entry_in_file(unit->info, unit->info->supplementary, value);
        break;
    case DW_FORM_ref_sig8:
        target = entry_with_signature(unit->info, value);
        break;
    default:
        break;
    }
    if (!target.at)
        fault_set(die->fault, die->ref, "a reference leads outside every unit");
    return target;
}

bool unit_indexed_address(const struct unit *unit, uint64_t index, uint64_t *address)
{
    struct cursor entry =
        cursor_at(unit->address_file->sections[DEBUG_ADDR],
                  unit->addr_base + index * unit->format.address_size, unit->file->big_endian);
    *address = read_fixed(&entry, unit->format.address_size);
    return !entry.overrun;
}

bool die_address(const struct die *die, enum attribute attribute, uint64_t *address)
{
    if (!die_has(die, attribute))
        return false;
    switch (die->forms[attribute]) {
    case DW_FORM_addr:
        *address = die->values[attribute];
        return true;
    case DW_FORM_addrx:
    case DW_FORM_addrx1:
    case DW_FORM_addrx2:
    case DW_FORM_addrx3:
    case DW_FORM_addrx4:
    case DW_FORM_GNU_addr_index:
        return unit_indexed_address(die->ref.unit, die->values[attribute], address);
    default:
        return false;
    }
}

bool die_block(const struct die *die, enum attribute attribute, struct cursor *block)
{
    if (!die_has(die, attribute))
        return false;
    const struct unit *unit = die->ref.unit;
    struct step step = step_for_form(die->forms[attribute], unit->format);
    if (step.operation != READ_BLOCK)
        return false;
    *block = (struct cursor){die->ref.at + die->values[attribute], die->after,
                             unit->file->big_endian, false};
    uint64_t length = read_block_length(block, step.size);
    block->end = block->at + length;
    return true;
}
