// abigate layout: one input's structs, their sizes, or two inputs side by side.
#include "cli/input.h"
#include "cli/output.h"
#include "report/catalogue.h"

struct survey {
    struct config config;
    struct catalogue inputs[2];
    size_t input_count;
    string_list names;
    bool by_request; // the user named types
};

static void survey_deinit(struct survey *survey)
{
    for (size_t i = 0; i < COUNT_OF(survey->inputs); i++)
        catalogue_deinit(&survey->inputs[i]);
    config_deinit(&survey->config);
    free(survey->names.items);
}

static bool read_style(const struct options *options, struct layout_style *style,
                       struct error *error)
{
    const char *format = option_value(options, OPTION_FORMAT);
    *style = (struct layout_style){output_style(options), option_given(options, OPTION_EXPAND),
                                   same_text(format, "json")};
    if (format && !style->json && !same_text(format, "text"))
        return FAIL(error, "layout writes text or json, not '%s'", format);
    if (option_given(options, OPTION_DIFF) && option_given(options, OPTION_SIZES))
        return FAIL(error, "give --diff or --sizes, not both");
    if (option_given(options, OPTION_DIFF) && options->operands.count < 2)
        return FAIL(error, "layout --diff needs OLD and NEW");
    return true;
}

// With no globs, every type is read.
static bool load_inputs(const struct options *options, const string_list *globs,
                        struct survey *survey, struct error *error)
{
    for (size_t i = 0; i < survey->input_count; i++) {
        struct catalogue *catalogue = &survey->inputs[i];
        catalogue_deinit(catalogue);
        struct input input = input_from_options(options, options->operands.items[i]);
        if (!input_load_layouts(&input, globs, &catalogue->model, error))
            return false;
        catalogue->config = option_given(options, OPTION_CONFIG) ? &survey->config : NULL;
        catalogue_index(catalogue);
    }
    return true;
}

static void add_listed_names(struct survey *survey, const char *glob)
{
    AUTO_VEC string_list names = {0};
    for (size_t i = 0; i < survey->input_count; i++)
        catalogue_list(&survey->inputs[i], glob, &names);
    VEC_SORT(names, compare_text_pointers);
    FOR_EACH (name, names)
        if (name == names.items || !same_text(name[-1], *name))
            VEC_PUSH(survey->names, *name);
}

static bool choose_names(const struct options *options, struct survey *survey, struct error *error)
{
    if (!survey->by_request)
        add_listed_names(survey, NULL);
    for (size_t at = survey->input_count; at < options->operands.count; at++) {
        const char *name = options->operands.items[at];
        AUTO_VEC record_list found = {0};
        for (size_t i = 0; i < survey->input_count; i++)
            catalogue_find(&survey->inputs[i], name, &found);
        size_t before = survey->names.count;
        if (found.count)
            VEC_PUSH(survey->names, name);
        else if (strpbrk(name, "*?["))
            add_listed_names(survey, name);
        if (survey->names.count > before)
            continue;
        catalogue_explain_absence(survey->inputs, survey->input_count, name, error);
        return FAIL_IN(error, "%s", options->operands.items[survey->input_count - 1]);
    }
    return true;
}

// A wrapper may know a type by its tag, where the user gave a typedef. False if none was added.
static bool add_missing_tags(const struct survey *survey, struct arena *arena, string_list *globs)
{
    AUTO_VEC record_list found = {0};
    FOR_EACH (name, *globs)
        for (size_t i = 0; i < survey->input_count; i++)
            catalogue_find(&survey->inputs[i], *name, &found);
    size_t before = globs->count;
    FOR_EACH (record, found) {
        const char *tag = type_at(record->table, record->id)->name;
        if (!record->padding.limit && !matches_any(globs, tag))
            VEC_PUSH(*globs, arena_string(arena, tag));
    }
    return globs->count > before;
}

// Reads only the types that were asked for and those that the config budgets, unless one is
// missing: then all are needed, for near matches.
static bool take_survey(const struct options *options, struct survey *survey, struct error *error)
{
    const char *config_path = option_value(options, OPTION_CONFIG);
    if (config_path && !config_read(config_path, &survey->config, error))
        return false;
    survey->input_count = option_given(options, OPTION_DIFF) ? 2 : 1;
    survey->by_request = options->operands.count > survey->input_count;
    if (survey->by_request) {
        AUTO_VEC string_list globs = {0};
        for (size_t at = survey->input_count; at < options->operands.count; at++)
            VEC_PUSH(globs, without_keyword(options->operands.items[at]));
        FOR_EACH (pad, survey->config.pads)
            VEC_PUSH(globs, without_keyword(pad->type));
        CLEANUP(arena_deinit) struct arena arena = {0};
        if (!load_inputs(options, &globs, survey, error) ||
            (add_missing_tags(survey, &arena, &globs) &&
             !load_inputs(options, &globs, survey, error)))
            return false;
        if (choose_names(options, survey, error))
            return true;
        survey->names.count = 0;
    }
    return load_inputs(options, &(string_list){0}, survey, error) &&
           choose_names(options, survey, error);
}

static void compare_inputs(const struct options *options, const struct survey *survey,
                           const struct layout_style *style, text_buffer *out)
{
    struct layout_comparison comparison = {options->operands.items[0], options->operands.items[1],
                                           .by_request = survey->by_request};
    FOR_EACH (name, survey->names) {
        AUTO_VEC record_list older = {0}, newer = {0};
        catalogue_find(&survey->inputs[0], *name, &older);
        catalogue_find(&survey->inputs[1], *name, &newer);
        pair_definitions(&older, &newer, &comparison.pairs);
    }
    render_layout_diff(&comparison, style, out);
    free(comparison.pairs.items);
}

static bool run_layout(const struct options *options, enum status *status, struct error *error)
{
    *status = STATUS_PASS;
    struct layout_style style;
    CLEANUP(survey_deinit) struct survey survey = {0};
    if (!read_style(options, &style, error) || !take_survey(options, &survey, error))
        return false;
    AUTO_VEC text_buffer text = {0};
    if (option_given(options, OPTION_DIFF)) {
        compare_inputs(options, &survey, &style, &text);
    } else {
        AUTO_VEC record_list records = {0};
        FOR_EACH (name, survey.names)
            catalogue_find(&survey.inputs[0], *name, &records);
        (option_given(options, OPTION_SIZES) ? render_sizes : render_layouts)(&records, &style,
                                                                              &text);
    }
    return output_text(options, &text, error);
}

const struct command layout_command = {
    .name = "layout",
    .operands = "INPUT [TYPE...] | --sizes INPUT | --diff OLD NEW [TYPE...]",
    .summary = "show struct layouts, or compare them side by side",
    .description =
        "Shows offsets, sizes, holes, cache lines, a padded type's headroom, and a member order\n"
        "that saves bytes. An input is a library, executable, object or baseline. TYPE is a tag,\n"
        "typedef or glob; without one, every type is shown, or with --diff every one that "
        "changed.\n"
        "The formats are text and json. --verbose unfolds runs of unchanged and shifted members.",
    .example = "abigate layout --diff old/libx.so new/libx.so 'struct x_handle'",
    .options = TAKES(DIFF) | TAKES(SIZES) | TAKES(EXPAND) | TAKES(CONFIG) | TAKES(DEBUG_DIR) |
               TAKES(FORMAT) | TAKES(OUTPUT) | TAKES(VERBOSE) | TAKES(JOBS),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_layout,
};
