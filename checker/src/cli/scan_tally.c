#include "cli/scan_tally.h"

#include "report/wording.h"

enum { LIST_WIDTH = 70 };

static void notes_deinit(struct shared_notes *notes)
{
    FOR_EACH (note, notes->list)
        free(note->programs.items);
    free(notes->list.items);
    name_map_deinit(&notes->numbers);
}

void tally_deinit(struct tally *tally)
{
    FOR_EACH (cause, tally->causes) {
        free(cause->programs.items);
        name_map_deinit(&cause->libraries);
    }
    free(tally->causes.items);
    free(tally->particulars.items);
    name_map_deinit(&tally->cause_numbers);
    notes_deinit(&tally->unchecked);
    notes_deinit(&tally->limits);
}

static void end_program(struct tally *tally)
{
    string_list *texts = &tally->particulars;
    if (!texts->count)
        return;
    struct scanned_program *program = &VEC_LAST(tally->result->programs);
    program->unchecked.items =
        arena_copy(&tally->result->arena, texts->items, texts->count, sizeof *texts->items);
    program->unchecked.count = texts->count;
    texts->count = 0;
}

void tally_begin(struct tally *tally, const char *path)
{
    end_program(tally);
    VEC_PUSH(tally->result->programs, (struct scanned_program){.path = path});
}

// Returns whether the program is new to the list.
static bool add_current_program(const struct tally *tally, number_list *programs)
{
    uint32_t current = (uint32_t)tally->result->programs.count - 1;
    bool is_new = !programs->count || VEC_LAST(*programs) != current;
    if (is_new)
        VEC_PUSH(*programs, current);
    return is_new;
}

// Returns the tally's copy of the text, or NULL if the program has that note already.
static const char *add_note(struct tally *tally, struct shared_notes *notes, const char *text)
{
    uint32_t number = name_map_get(&notes->numbers, text);
    if (!number) {
        text = arena_string(&tally->result->arena, text);
        VEC_PUSH(notes->list, (struct shared_note){.text = text});
        number = name_map_entry(&notes->numbers, text)->value = (uint32_t)notes->list.count;
    }
    struct shared_note *note = &notes->list.items[number - 1];
    return add_current_program(tally, &note->programs) ? note->text : NULL;
}

void tally_unchecked(struct tally *tally, const char *kind, const char *text)
{
    kind = add_note(tally, &tally->unchecked, kind);
    if (kind)
        VEC_PUSH(tally->particulars, text ? arena_string(&tally->result->arena, text) : kind);
}

void tally_unreadable(struct tally *tally, bool is_damaged, const char *problem)
{
    tally_unchecked(tally, is_damaged ? "damaged, or without section headers" : problem, problem);
}

// One symbol is missing, whether programs took it for a function or knew nothing of it.
const char *cause_key(struct arena *arena, const struct finding *finding)
{
    AUTO_VEC text_buffer key = {0};
    text_printf(&key, "%s\n%s\n%s", rules[finding->rule].id,
                finding->rule == RULE_SYMBOL_REMOVED ? "" : finding->old_value, finding->new_value);
    FOR_EACH (subject, finding->subjects)
        text_printf(&key, "\n%s", *subject);
    return text_take(&key, arena);
}

static struct finding copy_finding(struct arena *arena, struct finding finding)
{
    finding.subjects.items = arena_copy(arena, finding.subjects.items, finding.subjects.count,
                                        sizeof *finding.subjects.items);
    FOR_EACH (subject, finding.subjects)
        *subject = arena_string(arena, *subject);
    finding.about = (struct subject){.owner = finding.subjects.items[0]};
    finding.old_value = arena_string(arena, finding.old_value);
    finding.new_value = arena_string(arena, finding.new_value);
    finding.detail = arena_string(arena, finding.detail);
    finding.path = arena_string(arena, finding.path);
    return finding;
}

static void add_finding(struct tally *tally, const struct finding *finding, const char *key)
{
    struct arena *arena = &tally->result->arena;
    uint32_t number = name_map_get(&tally->cause_numbers, key);
    if (!number) {
        VEC_PUSH(tally->causes, (struct cause){.finding = copy_finding(arena, *finding)});
        number = (uint32_t)tally->causes.count;
        name_map_entry(&tally->cause_numbers, arena_string(arena, key))->value = number;
    }
    struct cause *cause = &tally->causes.items[number - 1];
    add_current_program(tally, &cause->programs);
    // The path of a finding that no public symbol reaches is the loader's: a library.
    if (finding->path && !finding->affected && !name_map_get(&cause->libraries, finding->path))
        name_map_entry(&cause->libraries, arena_string(arena, finding->path))->value = 1;
}

static void add_counts(struct comparison *sum, const struct comparison *part)
{
    sum->checked_by_type += part->checked_by_type;
    sum->checked_by_name += part->checked_by_name;
    sum->not_checked += part->not_checked;
    for (size_t i = 0; i < COUNT_OF(sum->typed_by_language); i++)
        sum->typed_by_language[i] += part->typed_by_language[i];
}

void tally_comparison(struct tally *tally, struct comparison *comparison)
{
    FOR_EACH (finding, comparison->findings)
        add_finding(tally, finding, cause_key(&comparison->arena, finding));
    FOR_EACH (text, comparison->unchecked)
        tally_unchecked(tally, *text, NULL);
    FOR_EACH (text, comparison->limits)
        add_note(tally, &tally->limits, *text);
    add_counts(&tally->counts, comparison);
}

static int compare_causes(const void *left, const void *right)
{
    const struct cause *first = left, *second = right;
    const struct finding *a = &first->finding, *b = &second->finding;
    int order = ORDER(finding_verdict(b), finding_verdict(a));
    order = order ? order : ORDER(second->programs.count, first->programs.count);
    order = order ? order : ORDER(a->rule, b->rule);
    order = order ? order : strcmp(a->subjects.items[0], b->subjects.items[0]);
    order = order ? order : strcmp(a->old_value, b->old_value);
    return order ? order : strcmp(a->new_value, b->new_value);
}

static const char *name_libraries(struct arena *arena, const struct cause *cause)
{
    AUTO_VEC string_list names = {0};
    FOR_EACH (entry, cause->libraries.entries)
        VEC_PUSH(names, entry->name);
    return arena_printf(arena, "through %s", list_names(arena, &names, LIST_WIDTH));
}

void tally_report_causes(struct tally *tally, struct comparison *comparison)
{
    struct result *result = tally->result;
    VEC_SORT(tally->causes, compare_causes);
    FOR_EACH (cause, tally->causes) {
        struct finding finding = cause->finding;
        finding.programs.items =
            arena_allocate(&result->arena, cause->programs.count, sizeof(const char *));
        FOR_EACH (number, cause->programs)
            finding.programs.items[finding.programs.count++] = result->programs.items[*number].path;
        if (cause->libraries.entries.count)
            finding.path = name_libraries(&result->arena, cause);
        VEC_PUSH(comparison->findings, finding);
    }
    add_counts(comparison, &tally->counts);
}

// The first round counts, and the second fills in.
static void hand_out_findings(struct result *result, const struct map *numbers, bool fills_in)
{
    FOR_EACH (section, result->sections) {
        FOR_EACH (finding, (*section)->comparison.findings) {
            FOR_EACH (path, finding->programs) {
                struct scanned_program *program =
                    &result->programs.items[map_get(numbers, (uintptr_t)*path) - 1];
                if (fills_in)
                    program->findings.items[program->findings.count] = finding;
                program->findings.count++;
                program->status = finding->fails ? STATUS_FAIL : program->status;
            }
        }
    }
}

void tally_finish(struct tally *tally, struct comparison *comparison)
{
    struct result *result = tally->result;
    end_program(tally);
    result->lists_programs = true;
    CLEANUP(map_deinit) struct map numbers = {0};
    FOR_EACH (program, result->programs) {
        *map_slot(&numbers, (uintptr_t)program->path) =
            (uint32_t)(program - result->programs.items) + 1;
        program->status = program->unchecked.count ? STATUS_UNCHECKED : STATUS_PASS;
    }
    hand_out_findings(result, &numbers, false);
    FOR_EACH (program, result->programs) {
        program->findings.items =
            arena_allocate(&result->arena, program->findings.count, sizeof(void *));
        program->findings.count = 0;
    }
    hand_out_findings(result, &numbers, true);
    FOR_EACH (note, tally->unchecked.list) {
        AUTO_VEC string_list paths = {0};
        FOR_EACH (number, note->programs)
            if (result->programs.items[*number].status != STATUS_FAIL)
                VEC_PUSH(paths, result->programs.items[*number].path);
        if (paths.count)
            VEC_PUSH(comparison->unchecked,
                     arena_printf(&result->arena, "%s: %s (%s)",
                                  counted(&result->arena, paths.count, "file"), note->text,
                                  list_names(&result->arena, &paths, LIST_WIDTH)));
    }
    FOR_EACH (note, tally->limits.list)
        VEC_PUSH(comparison->limits, note->text);
}
