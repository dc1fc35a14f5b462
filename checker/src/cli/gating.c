#include "cli/gating.h"

#include <unistd.h>

#include "cli/input.h"
#include "input/moved.h"
#include "report/layout.h"

struct measuring {
    const struct options *options;
    const struct config *config;
    bool accepting;
};

static struct input input_of(const struct measuring *measuring, const struct target_config *target)
{
    const struct config *config = measuring->config;
    return (struct input){
        .path = target->library,
        .headers = target->headers,
        .layout_headers = target->layout_headers,
        .include_dirs = target->include_dirs,
        .defines = target->defines,
        .debug_dirs = target->debug_dirs,
        .language = target->language,
        .patterns = &config->patterns,
        .tracked = &config->tracked,
        .symbols_only =
            target->symbols_only || option_given(measuring->options, OPTION_SYMBOLS_ONLY),
        .jobs = measuring->options->jobs,
    };
}

static bool follow_moved(const void *context, const struct target_config *target,
                         const struct model *older, struct model *model, struct error *error)
{
    struct input input = input_of(context, target ? target : &(struct target_config){0});
    return follow_moved_symbols(&input, NULL, older, model, error);
}

static bool measure_target(const void *context, const struct target_config *target,
                           struct model *model, struct error *error)
{
    const struct measuring *measuring = context;
    const struct config *config = measuring->config;
    // input_load takes a baseline too, which would never change.
    if (target->library && access(target->library, R_OK) == 0 && !is_binary(target->library))
        return input_kind_of(target->library) == INPUT_BASELINE
                   ? FAIL(error,
                          "%s: not an ELF library (build a shared one, and name the .so itself)",
                          target->library)
                   : refuse_input(target->library, error);
    struct input input = input_of(measuring, target);
    // A library has its own layouts, but no macros.
    bool needs_headers =
        target->library ? config->tracked.macros.count : config->tracked.types.count;
    if (needs_headers && !target->layout_headers.count)
        input.layout_headers = target->headers;
    return input_load(&input, model, error) &&
           (!measuring->accepting || input_require_types(&input, model, error));
}

const char *gating_config_path(const struct options *options)
{
    const char *path = option_value(options, OPTION_CONFIG);
    return path ? path : DEFAULT_CONFIG;
}

void gating_deinit(struct gating *gating)
{
    result_deinit(&gating->result);
    config_deinit(&gating->config);
    config_deinit(&gating->base_config);
}

bool gating_run(struct gating *gating, const struct options *options, bool accepting,
                struct error *error)
{
    struct measuring measuring = {options, &gating->config, accepting};
    struct gate_request request = {
        .accepting = accepting,
        .measured = option_value(options, OPTION_MEASURED),
        .baselines = option_value(options, OPTION_BASELINES),
        .layouts = option_value(options, OPTION_LAYOUTS),
        .only = &options->values[OPTION_ONLY],
        .promises = &options->values[OPTION_PROMISE],
        .no_drift = option_given(options, OPTION_NO_DRIFT),
        .no_promises = option_given(options, OPTION_NO_PROMISES),
        .symbols_only = option_given(options, OPTION_SYMBOLS_ONLY),
        .against = option_value(options, OPTION_AGAINST),
        .config_text = gating->config_text,
        .measure = measure_target,
        .follow_moved = follow_moved,
        .render_layouts = render_layout_file,
        .context = &measuring,
    };
    gating->result.command = accepting ? "accept" : "check";
    return gate_run(&gating->config, &gating->base_config, &request, &gating->result, error);
}

static bool check_usage(const struct options *options, struct error *error)
{
    static const enum option_id valued[] = {OPTION_MEASURED, OPTION_BASELINES, OPTION_LAYOUTS,
                                            OPTION_AGAINST};
    for (size_t i = 0; i < COUNT_OF(valued); i++)
        if (same_text(option_value(options, valued[i]), ""))
            return FAIL(error, "a folder or git ref on the command line is empty");
    if (option_given(options, OPTION_PROMISE) && option_given(options, OPTION_NO_PROMISES))
        return FAIL(error, "--promise and --no-promises contradict each other");
    if (!option_given(options, OPTION_CONFIG) && access(DEFAULT_CONFIG, F_OK) != 0)
        return FAIL(error, "there is no " DEFAULT_CONFIG " here; name one with -c, or write one "
                           "with `abigate init`");
    return output_validate(options, error);
}

bool gating_command(const struct options *options, bool accepting, enum status *status,
                    struct error *error)
{
    CLEANUP(gating_deinit) struct gating gating = {0};
    if (!check_usage(options, error) ||
        !config_read(gating_config_path(options), &gating.config, error))
        return false;
    bool was_read = gating_run(&gating, options, accepting, error);
    *status = result_status(&gating.result);
    if (was_read || *status == STATUS_FAIL)
        return output_result(options, &gating.result, error);

    // Bad input is one line on a terminal, but a CI job still wants its reports.
    bool wants_reports = option_given(options, OPTION_FORMAT) ||
                         option_given(options, OPTION_REPORT) ||
                         option_given(options, OPTION_OUTPUT);
    struct error output_error;
    if (wants_reports && *status == STATUS_UNCHECKED)
        output_result(options, &gating.result, &output_error);
    return false;
}
