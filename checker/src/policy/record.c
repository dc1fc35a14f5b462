#include "policy/record.h"

#include <unistd.h>

#include "baseline/baseline.h"
#include "policy/waivers.h"
#include "util/file.h"

#define ACCEPTED_HEADER                                                                            \
    "# Written by `abigate accept`: the waived changes that the baselines have taken in.\n"        \
    "# It waives nothing. It keeps the waivers for these changes from counting as stale.\n"

static const char *accepted_path(const struct gate *gate)
{
    return path_join(gate->arena, gate->own.folder, ACCEPTED_FILE);
}

// An entry's subject is a glob that matches one name, so without its backslashes it is that name.
static void unescape_subjects(struct config *accepted)
{
    FOR_EACH (entry, accepted->waivers) {
        const char *glob = entry->subjects.items[0];
        char *name = arena_allocate(&accepted->arena, strlen(glob) + 1, 1);
        entry->subjects.items[0] = name;
        for (; *glob; glob++) {
            glob += *glob == '\\' && glob[1];
            *name++ = *glob;
        }
    }
}

bool record_read_accepted(const struct gate *gate, struct config *accepted, struct error *error)
{
    const char *path = accepted_path(gate);
    if (access(path, F_OK) == 0 && !config_read_waivers(NULL, path, accepted, error))
        return false;
    unescape_subjects(accepted);
    return true;
}

static struct finding change_of(const struct waiver *entry)
{
    return (struct finding){
        .rule = entry->rule,
        .subjects = {entry->subjects.items, 1},
        .old_value = entry->old_value,
        .new_value = entry->new_value,
    };
}

bool record_uses(const struct waiver *entry, const struct waiver *waiver)
{
    struct finding change = change_of(entry);
    return waiver_covers(waiver, &change, change.subjects.items[0]);
}

// Whether this run takes the subject back to its old value.
static bool is_undone(const struct gate *gate, const struct waiver *entry)
{
    FOR_EACH (section, gate->result->sections) {
        if ((*section)->kind != SECTION_DRIFT)
            continue;
        FOR_EACH (finding, (*section)->comparison.findings)
            if (same_text(finding->new_value, entry->old_value))
                FOR_EACH (subject, finding->subjects)
                    if (same_text(*subject, entry->subjects.items[0]))
                        return true;
    }
    return false;
}

static void add_entry(const struct gate *gate, const struct finding *change, string_list *entries)
{
    const struct waiver *waiver = NULL;
    FOR_EACH (candidate, gate->config->waivers)
        if (!waiver && waiver_covers(candidate, change, change->subjects.items[0]))
            waiver = candidate;
    if (!waiver)
        return;
    AUTO_VEC text_buffer text = {0};
    waiver_template(change, &text);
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
    FOR_EACH (entry, accepted->waivers) {
        struct finding change = change_of(entry);
        if (!is_undone(gate, entry))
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
    for (size_t i = 0; i < entries.count; i++)
        if (!i || !same_text(entries.items[i], entries.items[i - 1]))
            text_printf(text, "\n%s", entries.items[i]);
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

static bool update_target(struct gate *gate, const struct target *target, struct error *error)
{
    struct model model = *gate_complete_model(gate, target);
    if (!gate->config->tracked.types.count && !target->model->layouts.present)
        model.layouts = (struct part){0};
    AUTO_VEC text_buffer text = {0};
    baseline_write(&model, &text);
    const char *path = baseline_path(gate->arena, gate->own.folder, target->name);
    return update_file(gate, path, text.items, error) &&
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

void record_targets(struct gate *gate)
{
    struct error error;
    bool recorded = true;
    FOR_EACH (target, gate->targets)
        recorded = recorded && can_keep_unmeasured_parts(target, &error) &&
                   can_keep_types(gate, target, &error);
    // The waivers come first: once a baseline is replaced, a second run cannot tell that it used
    // any.
    recorded = recorded && update_accepted(gate, &error);
    FOR_EACH (target, gate->targets)
        recorded = recorded && update_target(gate, target, &error);
    if (!recorded)
        gate_input_failed(gate, gate_add_section(gate, SECTION_CONFIG, NULL), &error);
}
