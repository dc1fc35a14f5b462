#include "dwarf/convert.h"

#include <dwarf.h>

#include "dwarf/file_scope.h"
#include "dwarf/tags.h"

static const type_id in_progress = UINT32_MAX;

void converter_init(struct converter *converter, const struct dwarf_request *request)
{
    *converter =
        (struct converter){.request = request,
                           .files = {.owns_file = request->owns_file, .context = request->context}};
    types_init(&converter->table);
    converter->table.borrows_names = true;
}

void converter_deinit(struct converter *converter)
{
    types_deinit(&converter->table);
    source_files_deinit(&converter->files);
    map_deinit(&converter->tag_by_identity);
    map_deinit(&converter->tag_counts);
    map_deinit(&converter->arguments_by_tag);
    free(converter->stack.members.items);
    free(converter->stack.types.items);
    free(converter->frames.items);
    map_deinit(&converter->by_entry);
    map_deinit(&converter->use_by_tag);
    free(converter->uses.items);
    free(converter->queue.items);
}

static void push_frame(struct converter *converter, const struct die *die, const char *name,
                       const uint8_t *entry)
{
    uint32_t origin = origin_flags(converter, die, name);
    struct describing how = {converter->language, converter->request->stop_at_pointers,
                             origin & FLAG_STANDARD};
    static const struct frame blank;
    VEC_PUSH(converter->frames, blank);
    struct frame *frame = &VEC_LAST(converter->frames);
    frame->entry = entry;
    frame->first_member = converter->stack.members.count;
    describe_entry(die, how, &converter->stack, &frame->description);
    struct type *type = &frame->description.type;
    type->flags |= origin;
    if (converter->language == LANGUAGE_CXX)
        name_members(converter, die, name, frame->first_member);
    if (name)
        type->name = name;
    else if (type->kind == TYPE_TYPEDEF)
        type->kind = TYPE_NONE;
}

// Returns the type of an entry that is not in `by_entry`, or NO_TYPE if a frame must first be run.
static type_id start_entry(struct converter *converter, const struct die *die)
{
    enum type_kind kind = named_kind_of(die);
    const char *name = kind == TYPE_NONE ? NULL : name_of(converter, die);
    type_id id = NO_TYPE;
    if (die_has(die, ATTR_SIGNATURE))
        VEC_PUSH(converter->frames,
                 (struct frame){.description.target = die_reference(die, ATTR_SIGNATURE),
                                .entry = die->ref.at,
                                .first_member = converter->stack.members.count});
    else if (name && kind != TYPE_TYPEDEF)
        id = convert_tag(converter, die, name);
    else
        push_frame(converter, die, name, die->ref.at);
    *map_slot(&converter->by_entry, (uintptr_t)die->ref.at) = id ? id : in_progress;
    return id;
}

static type_id start_reference(struct converter *converter, struct die_ref ref)
{
    if (!ref.at)
        return VOID_TYPE;
    type_id id = map_get(&converter->by_entry, (uintptr_t)ref.at);
    if (id && id != in_progress)
        return id;
    struct die die;
    if (!id && die_read(&die, ref, &converter->fault))
        return start_entry(converter, &die);
    fault_set(&converter->fault, ref,
              id ? "a type is defined in terms of itself" : "a reference leads to no entry");
    return VOID_TYPE;
}

static type_id add_array(struct type_table *table, const struct type *dimensions, bool is_string)
{
    static const struct type character = {
        .kind = TYPE_BASE, .encoding = ENCODING_UNSIGNED, .name = "character", .size = 1};
    type_id id = is_string ? types_add(table, &character) : dimensions->target;
    for (size_t i = dimensions->members.count; i--;) {
        const struct member *dimension = &dimensions->members.items[i];
        id = types_add(table, &(struct type){.kind = TYPE_ARRAY,
                                             .flags = dimensions->flags |
                                                      (dimension->negative ? FLAG_UNBOUNDED : 0),
                                             .target = id,
                                             .length = dimension->value,
                                             .index_shift = dimension->index_shift});
    }
    return id;
}

// A parameter's own const is no part of the function's type.
static type_id passed_type(struct type_table *table, type_id id, bool unprototyped)
{
    const struct type *type = type_at(table, id);
    if (type->kind == TYPE_QUALIFIED && !(type->flags & FLAG_ATOMIC))
        type = type_at(table, id = type->target);
    if (unprototyped && type->encoding == ENCODING_FLOAT && type->size == 4)
        return types_add(
            table, &(struct type){
                       .kind = TYPE_BASE, .encoding = ENCODING_FLOAT, .name = "double", .size = 8});
    return id;
}

// Some members' entries give less than their type, or a type that is not theirs.
static void complete_member(struct type_table *table, struct member *member)
{
    if (member->role == ROLE_VPTR || member->role == ROLE_REFERENCE)
        member->type =
            types_add(table, &(struct type){.kind = TYPE_POINTER, .target = member->type});
    if (member->role == ROLE_REFERENCE)
        member->role = ROLE_PARAMETER;
    if (member->role == ROLE_CONSTANT ||
        (member->role == ROLE_VIRTUAL && member->type == VOID_TYPE))
        member->type = NO_TYPE;
}

static type_id finish_frame(struct converter *converter, struct frame *frame)
{
    struct type_table *table = &converter->table;
    struct type *type = &frame->description.type;
    type->members.count = (uint32_t)(converter->stack.members.count - frame->first_member);
    if (type->members.count)
        type->members.items = converter->stack.members.items + frame->first_member;
    FOR_EACH (member, type->members)
        complete_member(table, member);
    type->members.count -= type->feature_count;
    if (type->kind == TYPE_NONE)
        return type->target;
    if (type->kind == TYPE_ARRAY)
        return add_array(table, type, frame->description.is_string);
    if (type->kind == TYPE_FUNCTION) {
        type->target = passed_type(table, type->target, false);
        FOR_EACH (parameter, type->members)
            parameter->type = passed_type(table, parameter->type, frame->description.unprototyped);
    }
    if (is_record(type) && converter->request->stop_at_pointers)
        FOR_EACH (member, members_and_features(type))
            queue_if_held_by_value(converter, member->type);
    return types_add(table, type);
}

// Resolves the top frame's references. False if one of them pushed another frame.
static bool advance_frame(struct converter *converter)
{
    struct frame *frame = &VEC_LAST(converter->frames);
    struct type *type = &frame->description.type;
    if (!frame->next_edge) {
        if (type->kind == TYPE_NONE || kind_traits[type->kind].has_target) {
            type_id target = start_reference(converter, frame->description.target);
            if (!target)
                return false;
            type->target = target;
        }
        frame->next_edge = 1;
    }
    if (type->kind == TYPE_ENUM || type->kind == TYPE_ARRAY)
        return true;
    for (size_t i; (i = frame->first_member + frame->next_edge - 1) < converter->stack.types.count;
         frame->next_edge++) {
        type_id id = start_reference(converter, converter->stack.types.items[i]);
        if (!id)
            return false;
        converter->stack.members.items[i].type = id;
    }
    return true;
}

// Returns the type of the bottom frame.
static type_id run_frames(struct converter *converter)
{
    type_id id = VOID_TYPE;
    while (converter->frames.count) {
        if (!advance_frame(converter))
            continue;
        struct frame *frame = &VEC_POP(converter->frames);
        id = converter->fault.cause ? VOID_TYPE : finish_frame(converter, frame);
        converter->stack.members.count = converter->stack.types.count = frame->first_member;
        if (frame->entry)
            *map_slot(&converter->by_entry, (uintptr_t)frame->entry) = id;
    }
    return id;
}

static type_id convert_entry(struct converter *converter, const struct die *die)
{
    type_id id = map_get(&converter->by_entry, (uintptr_t)die->ref.at);
    id = id ? id : start_entry(converter, die);
    return id ? id : run_frames(converter);
}

type_id convert_symbol(struct converter *converter, struct die_ref entry)
{
    struct die die;
    if (!die_read(&die, entry, &converter->fault))
        return VOID_TYPE;
    if (die.tag != DW_TAG_variable && die.tag != DW_TAG_member)
        return convert_entry(converter, &die);
    type_id id = start_reference(converter, inherited_type(&die));
    return id ? id : run_frames(converter);
}

static bool is_wanted(struct converter *converter, const struct die *die)
{
    const struct dwarf_request *request = converter->request;
    enum type_kind kind = named_kind_of(die);
    if (kind == TYPE_NONE || !(request->wants || request->owns_file))
        return false;
    if (request->owns_file && !declaring_file_of(&converter->files, die).is_owned)
        return false;
    const char *name = name_of(converter, die);
    return (name || kind == TYPE_ENUM) &&
           (request->owns_file || request->wants(request->context, kind, name));
}

static bool holds_wanted(struct converter *converter, const struct die *die)
{
    struct die inner;
    if (die->tag == DW_TAG_typedef) {
        inner = *die;
        // An untagged struct is listed under its typedef.
        if (!die_follow(&inner, ATTR_TYPE) || die_has(&inner, ATTR_NAME))
            return false;
        die = &inner;
    }
    struct die first;
    if (!kind_traits[named_kind_of(die)].is_record || !die_first_child(die, &first))
        return false;
    for (int hops = 0; hops < REFERENCE_CHAIN_LIMIT; hops++) {
        if (!die_follow(&first, die_has(&first, ATTR_SIGNATURE) ? ATTR_SIGNATURE : ATTR_TYPE) ||
            named_kind_of(&first) == TYPE_NONE)
            return false;
        if (is_wanted(converter, &first))
            return true;
    }
    return false;
}

void converter_take_in(struct converter *converter, const struct die *die, struct scope *scope)
{
    const struct dwarf_request *request = converter->request;
    enum type_kind kind = named_kind_of(die);
    bool declaration = die_flag(die, ATTR_DECLARATION);
    if (kind == TYPE_NONE || (declaration && request->stop_at_pointers))
        return;
    bool named = die_has(die, ATTR_NAME);
    if (is_wanted(converter, die) ||
        (named && request->wants_holders && holds_wanted(converter, die))) {
        type_id id = convert_entry(converter, die);
        VEC_PUSH(scope->roots, id);
        queue_if_held_by_value(converter, id);
    } else if (converter->unit && named && kind != TYPE_TYPEDEF && !declaration &&
               !request->stop_at_pointers) {
        // Another unit may only declare it.
        convert_entry(converter, die);
    }
}

static void forget_unit(struct converter *converter)
{
    converter->unit = NULL;
    converter->fault = (struct fault){0};
    converter->uses.count = converter->queue.count = 0;
    map_clear(&converter->by_entry);
    map_clear(&converter->use_by_tag);
}

void converter_begin_language(struct converter *converter, enum language language,
                              struct scope_index *index)
{
    forget_unit(converter);
    converter->language = language;
    converter->index = index;
}

void converter_begin(struct converter *converter, const struct unit *unit, struct scope *scope)
{
    forget_unit(converter);
    converter->unit = unit;
    converter->language = unit->language;
    source_files_forget_tables(&converter->files);

    CLEANUP(file_scope_deinit) struct file_scope entries;
    file_scope_init(&entries, unit, false, &converter->fault);
    const struct dwarf_request *request = converter->request;
    entries.unwanted_tags |= 1ULL << DW_TAG_variable;
    if (!request->wants && !request->owns_file)
        entries.unwanted_tags |= 1ULL << DW_TAG_typedef;
    while (file_scope_next(&entries))
        converter_take_in(converter, &entries.die, scope);
}

bool converter_finish(struct converter *converter, struct scope *scope, struct error *error)
{
    VEC_RESERVE(scope->meanings, converter->queue.count);
    for (size_t i = 0; i < converter->queue.count; i++) {
        struct tag_use use = converter->uses.items[converter->queue.items[i]];
        struct die die;
        if (!die_read(&die, use.entry, &converter->fault))
            break;
        const struct type *tag = type_at(&converter->table, use.tag);
        push_frame(converter, &die, tag->name, NULL);
        VEC_LAST(converter->frames).description.type.variant = tag->variant;
        type_id definition = run_frames(converter);
        VEC_PUSH(scope->meanings, (struct tag_meaning){.tag = use.tag, .definition = definition});
    }
    return fault_check(&converter->fault, error);
}
