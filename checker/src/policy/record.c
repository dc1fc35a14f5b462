#include "policy/record.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "baseline/baseline.h"
#include "compare/exports.h"
#include "policy/baselines.h"
#include "policy/ini_value.h"
#include "policy/targets.h"
#include "policy/waivers.h"
#include "util/file.h"

#define ACCEPTED_HEADER                                                                            \
    "# Written by `abigate accept`: the waived changes that the baselines have taken in.\n"        \
    "# It waives nothing. It keeps the waivers for these changes from counting as stale.\n"

static const char *accepted_path(const struct gate *gate)
{
    return path_join(gate->arena, gate->own.folder, ACCEPTED_FILE);
}

bool record_read_accepted(const struct gate *gate, struct config *accepted, struct error *error)
{
    const char *path = accepted_path(gate);
    if (access(path, F_OK) == 0 && !config_read_waivers(NULL, path, accepted, error))
        return false;
    FOR_EACH (entry, accepted->waivers)
        entry->subjects.items[0] = name_of_glob(&accepted->arena, entry->subjects.items[0]);
    return true;
}

struct finding record_change(const struct waiver *entry)
{
    return (struct finding){
        .rule = entry->rule,
        .subjects = {entry->subjects.items, 1},
        .old_value = entry->old_value,
        .new_value = entry->new_value,
    };
}

static uint64_t hash_value(const char *subject, const char *value)
{
    return hash_mix(hash_string(subject), hash_string(value));
}

static void collect_new_values(const struct gate *gate, struct map *values)
{
    FOR_EACH (section, gate->result->sections)
        FOR_EACH (finding, (*section)->comparison.findings)
            FOR_EACH (subject, finding->subjects)
                if ((*section)->kind == SECTION_DRIFT)
                    *map_slot(values, hash_value(*subject, finding->new_value)) = 1;
}

// The symbols stay mangled, since a waiver may have either spelling.
static void add_entry(const struct gate *gate, const struct finding *change, string_list *entries)
{
    AUTO_VEC waiver_matches matches = {0};
    waivers_find(gate->config, change, change->subjects.items[0], &matches);
    if (!matches.count)
        return;
    AUTO_VEC text_buffer text = {0};
    waiver_template_mangled(change, &text);
    text.count--;
    text_append(&text, " accepted\n");
    VEC_PUSH(*entries, text_take(&text, gate->arena));
}

// A promise goes on using its waivers. Drift does not, and nor does --against once it is left off.
static bool is_recorded(const struct gate *gate, const struct section *section)
{
    return section->kind == SECTION_DRIFT ||
           (gate->base.commit && (section->kind != SECTION_PROMISE ||
                                  !is_promised_baseline(gate->config, section->old_name)));
}

// Leaves the text empty if no waiver has been used.
static void render_accepted(const struct gate *gate, const struct config *accepted,
                            text_buffer *text)
{
    AUTO_VEC string_list entries = {0};
    CLEANUP(map_deinit) struct map new_values = {0};
    collect_new_values(gate, &new_values);
    FOR_EACH (entry, accepted->waivers) {
        struct finding change = record_change(entry);
        bool is_undone =
            map_get(&new_values, hash_value(change.subjects.items[0], change.old_value));
        if (!is_undone)
            add_entry(gate, &change, &entries);
    }
    FOR_EACH (section, gate->result->sections) {
        FOR_EACH (finding, (*section)->comparison.findings) {
            if (!finding->waiver_name || !is_recorded(gate, *section))
                continue;
            struct finding change = *finding;
            change.subjects.count = 1;
            FOR_EACH (subject, finding->subjects) {
                change.subjects.items = subject;
                add_entry(gate, &change, &entries);
            }
        }
    }
    VEC_SORT(entries, compare_text_pointers);
    text_append(text, entries.count ? ACCEPTED_HEADER : "");
    // A name has 24 bits of hash, so among thousands of long names some come twice.
    size_t namesakes = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i], *before = i ? entries.items[i - 1] : "";
        if (same_text(entry, before))
            continue;
        size_t name = strcspn(entry, "]");
        namesakes = strncmp(entry, before, name + 1) == 0 ? namesakes + 1 : 0;
        text_printf(text, "\n%.*s%s%s", (int)name, entry,
                    namesakes ? arena_printf(gate->arena, ".%zu", namesakes) : "", entry + name);
    }
}

static bool update_file(struct gate *gate, const char *path, const char *text, struct error *error)
{
    AUTO_VEC text_buffer older = {0};
    if (read_text_file(path, BASELINE_SIZE_LIMIT, &older, error) && same_text(older.items, text))
        return true;
    if (!make_folders(path_folder(gate->arena, path), error) ||
        !replace_file(path, text, strlen(text), error))
        return false;
    VEC_PUSH(gate->result->written, path);
    return true;
}

static bool update_accepted(struct gate *gate, struct error *error)
{
    CLEANUP(config_deinit) struct config accepted = {0};
    if (!record_read_accepted(gate, &accepted, error))
        return false;
    AUTO_VEC text_buffer text = {0};
    render_accepted(gate, &accepted, &text);
    if (!text.count && !accepted.waivers.count)
        return true;
    return update_file(gate, accepted_path(gate), text.count ? text.items : ACCEPTED_HEADER, error);
}

static const char *render_baseline(struct gate *gate, const struct target *target)
{
    struct model model = *gate_complete_model(gate, target);
    if (!gate->config->tracked.types.count && !target->model->layouts.present)
        model.layouts = (struct part){0};
    AUTO_VEC text_buffer text = {0};
    baseline_write(&model, &text);
    return text_take(&text, gate->arena);
}

// What this run compared and merged with must still be there, unless it has the same outcome.
static bool can_replace(struct gate *gate, const struct target *target, const char *text,
                        struct error *error)
{
    const char *path = baseline_path(gate->arena, gate->own.folder, target->name);
    AUTO_VEC text_buffer stored = {0};
    if (access(path, F_OK) != 0)
        return true;
    return read_text_file(path, BASELINE_SIZE_LIMIT, &stored, error) &&
           (same_text(stored.items, text) || gate_file_is_as_loaded(gate, path, stored.items) ||
            FAIL(error, "%s has changed since this run read it; run it again", path));
}

static bool update_target(struct gate *gate, const struct target *target, const char *text,
                          struct error *error)
{
    return update_file(gate, baseline_path(gate->arena, gate->own.folder, target->name), text,
                       error) &&
           (!target->layout_path ||
            update_file(gate, target->layout_path, target->layout_text, error));
}

// A baseline has one architecture for all of its parts.
static bool can_keep_unmeasured_parts(const struct target *target, struct error *error)
{
    const struct model *older = target->baseline;
    if (!older || same_architecture(&older->architecture, &target->model->architecture))
        return true;
    for (size_t kind = 0; kind < PART_COUNT; kind++)
        if (older->parts[kind].present && !target->model->parts[kind].present)
            return FAIL(error, "%s has changed architecture, so its %s must be measured too",
                        target->name, part_name(kind));
    return true;
}

static bool has_typed_export(const struct model *model)
{
    FOR_EACH (symbol, model->exports.symbols)
        if (symbol->coverage == COVERAGE_TYPED)
            return true;
    return false;
}

// A switch for one run must not replace the types that it did not look at.
static bool can_keep_types(const struct gate *gate, const struct target *target,
                           struct error *error)
{
    bool for_this_run =
        gate->request->symbols_only && !(target->config && target->config->symbols_only);
    return !for_this_run || !target->baseline || !target->model->exports.present ||
           !has_typed_export(target->baseline) ||
           FAIL(error,
                "the baseline of %s has types, which --symbols-only would accept unseen; build "
                "with -g, or delete the baseline",
                target->name);
}

// Whatever let such a symbol pass, the baseline is about to forget how it was called.
static void note_erased_types(struct gate *gate, const struct target *target)
{
    if (!target->baseline || !target->model->exports.present)
        return;
    size_t count = 0;
    const char *first = NULL;
    FOR_EACH (older, target->baseline->exports.symbols) {
        const struct symbol *newer = find_successor(&target->model->exports, older);
        if (older->coverage == COVERAGE_TYPED && newer && newer->coverage != COVERAGE_TYPED &&
            symbol_is_public(target->model, newer) && !count++)
            first = older->name;
    }
    if (!count)
        return;
    struct section *section = gate_add_section(gate, SECTION_CONFIG, target->name);
    VEC_PUSH(section->notes,
             arena_printf(gate->arena, "the baseline no longer has the type of %s%s", first,
                          count > 1 ? arena_printf(gate->arena, " and %zu more", count - 1) : ""));
}

static bool write_files(struct gate *gate, const string_list *baselines, struct error *error)
{
    bool written = true;
    for (size_t i = 0; i < baselines->count; i++)
        written = written && can_replace(gate, &gate->targets.items[i], baselines->items[i], error);
    // The waivers come first: once a baseline is replaced, a second run cannot tell that it used
    // any.
    written = written && update_accepted(gate, error);
    for (size_t i = 0; i < baselines->count; i++)
        written =
            written && update_target(gate, &gate->targets.items[i], baselines->items[i], error);
    const char *config_text = gate->request->config_text;
    return written && (!config_text || update_file(gate, gate->config->path, config_text, error));
}

// Where the file system has no locks, can_replace is still a guard.
static int lock_folder(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX);
    return descriptor;
}

// Runs take turns on the folder. Ctrl-C ends the wait for a turn, and otherwise waits for the last
// file.
static bool write_in_turn(struct gate *gate, const string_list *baselines, struct error *error)
{
    sigset_t all, before;
    sigfillset(&all);
    int folder = lock_folder(gate->own.folder);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool written = make_folders(gate->own.folder, error);
    if (folder < 0)
        folder = lock_folder(gate->own.folder);
    written = written && write_files(gate, baselines, error);
    if (folder >= 0)
        close(folder);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written;
}

void record_targets(struct gate *gate)
{
    struct error error;
    bool recorded = true;
    AUTO_VEC string_list baselines = {0};
    FOR_EACH (target, gate->targets) {
        recorded = recorded && can_keep_unmeasured_parts(target, &error) &&
                   can_keep_types(gate, target, &error);
        VEC_PUSH(baselines, recorded ? render_baseline(gate, target) : NULL);
    }
    if (!recorded || !write_in_turn(gate, &baselines, &error)) {
        gate_input_failed(gate, gate_add_section(gate, SECTION_CONFIG, NULL), &error);
        return;
    }
    FOR_EACH (target, gate->targets)
        note_erased_types(gate, target);
}
