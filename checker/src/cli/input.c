#include "cli/input.h"

struct input input_from_options(const struct options *options, const char *path)
{
    return (struct input){
        .path = path,
        .headers = options->values[OPTION_HEADER],
        .layout_headers = options->values[OPTION_LAYOUT_HEADER],
        .include_dirs = options->values[OPTION_INCLUDE],
        .defines = options->values[OPTION_DEFINE],
        .debug_dirs = options->values[OPTION_DEBUG_DIR],
        .language = options->language,
        .symbols_only = option_given(options, OPTION_SYMBOLS_ONLY),
        .jobs = options->jobs,
    };
}
