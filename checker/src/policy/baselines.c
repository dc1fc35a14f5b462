#include "policy/baselines.h"

#include "baseline/baseline.h"

// Most dumps equal their baselines, so looking for the same text halves the parsing.
const struct model *gate_load_file(struct gate *gate, const struct commit *commit, const char *path,
                                   struct error *error)
{
    const char *label = files_label(commit, gate->arena, path);
    uint32_t number = name_map_get(&gate->file_numbers, label);
    if (number)
        return gate->files.items[number - 1].model;
    AUTO_VEC text_buffer text = {0};
    if (!files_read(commit, path, BASELINE_SIZE_LIMIT, &text, error))
        return NULL;

    struct loaded_file loaded = {.hash = hash_string(text.items)};
    FOR_EACH (file, gate->files)
        if (same_text(file->text, text.items))
            loaded.model = file->model;
    if (!loaded.model) {
        struct model *model = result_add_model(gate->result);
        loaded.model = model;
        loaded.text = memcpy(allocate(text.count + 1, 1), text.items, text.count);
        if (!baseline_parse(text.items, label, model, error)) {
            free(loaded.text);
            return NULL;
        }
    }
    VEC_PUSH(gate->files, loaded);
    name_map_entry(&gate->file_numbers, label)->value = (uint32_t)gate->files.count;
    return loaded.model;
}

const struct model *gate_load_baseline(struct gate *gate, const struct snapshot *snapshot,
                                       const char *name, struct section *section)
{
    struct error error;
    const char *path = baseline_path(gate->arena, snapshot->folder, name);
    const struct model *model = gate_load_file(gate, snapshot->commit, path, &error);
    if (!model)
        gate_input_failed(gate, section, &error);
    return model;
}

const char *promised_path(struct arena *arena, const struct snapshot *snapshot,
                          const struct promise *promise)
{
    // A folder given with --baselines need not repeat the releases that the config promises.
    bool listed = list_has(&snapshot->names, promise->baseline);
    const char *folder = listed ? snapshot->folder : snapshot->config->baselines;
    return baseline_path(arena, folder, promise->baseline);
}

const struct model *gate_load_promised(struct gate *gate, const struct snapshot *snapshot,
                                       const struct promise *promise, struct section *section)
{
    const char *path = promised_path(gate->arena, snapshot, promise);
    struct error error;
    const struct model *model = gate_load_file(gate, snapshot->commit, path, &error);
    if (!model) {
        if (!list_has(&snapshot->names, promise->baseline))
            error_prefix(&error, "%s: [promise %s]", promise->heading.place, promise->heading.name);
        gate_input_failed(gate, section, &error);
    }
    return model;
}

bool gate_file_is_as_loaded(const struct gate *gate, const char *path, const char *text)
{
    uint32_t number = name_map_get(&gate->file_numbers, path);
    return number && gate->files.items[number - 1].hash == hash_string(text);
}
