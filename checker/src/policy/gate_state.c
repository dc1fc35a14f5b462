#include "policy/gate_state.h"

#include "policy/waivers.h"

void gate_deinit(struct gate *gate)
{
    FOR_EACH (file, gate->files)
        free(file->text);
    free(gate->files.items);
    name_map_deinit(&gate->file_numbers);
    free(gate->own.names.items);
    free(gate->base.names.items);
    free(gate->targets.items);
    free(gate->known_targets.items);
}

bool list_has(const string_list *list, const char *text)
{
    FOR_EACH (item, *list)
        if (same_text(*item, text))
            return true;
    return false;
}

bool is_promised_baseline(const struct config *config, const char *name)
{
    FOR_EACH (promise, config->promises)
        if (same_text(promise->baseline, name))
            return true;
    return false;
}

bool gate_wants_promise(const struct gate *gate, const struct promise *promise)
{
    const string_list *globs = gate->request->promises;
    return !gate->request->no_promises &&
           (!globs->count || matches_any(globs, promise->heading.name));
}

bool gate_is_foreign(const struct gate *gate)
{
    const struct gate_request *request = gate->request;
    return request->no_drift || request->no_promises || request->promises->count ||
           !same_folder(gate->own.folder, gate->config->baselines);
}

struct section *gate_add_section(struct gate *gate, enum section_kind kind, const char *target)
{
    struct section *section = result_add_section(gate->result, kind);
    section->target = target;
    return section;
}

void gate_unchecked(struct gate *gate, const char *target, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vprintf(gate->arena, format, arguments);
    va_end(arguments);
    struct section *section = gate_add_section(gate, SECTION_CONFIG, target);
    VEC_PUSH(section->comparison.unchecked, note);
}

void gate_input_failed(struct gate *gate, struct section *section, const struct error *error)
{
    VEC_PUSH(section->comparison.unchecked, arena_string(gate->arena, error->message));
    if (!gate->input_failed)
        gate->first_error = *error;
    gate->input_failed = true;
}

struct compare_options gate_options(const struct gate *gate, const struct config *config,
                                    const struct target *target, const struct section *section)
{
    return (struct compare_options){
        .patterns = &config->patterns,
        .symbols_only =
            gate->request->symbols_only || (target->config && target->config->symbols_only),
        .tracked_layouts = section->kind == SECTION_DRIFT,
    };
}

void gate_compare(const struct gate *gate, const struct config *config, const struct target *target,
                  const struct model *older, struct section *section)
{
    struct compare_options options = gate_options(gate, config, target, section);
    section->new_name = target->name;
    section->new_library = target->config ? target->config->library : NULL;
    section->old_model = older;
    section->new_model = target->model;
    compare_models(older, target->model, &options, &section->comparison);
    waivers_use_for_copies(gate->config, older, target->model);
}

void gate_judge(struct gate *gate, struct section *section)
{
    comparison_sort(&section->comparison);
    waivers_apply(gate->config, &section->comparison);
    fail_findings(&section->comparison, VERDICT_BREAK);
}
