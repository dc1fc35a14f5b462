#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "dwarf/locations.h"
#include "util/file.h"

struct destination {
    enum report_format format;
    const char *path; // NULL for standard output
};

typedef VEC(struct destination) destination_list;

static bool parse_report(const char *value, struct destination *destination, struct error *error)
{
    const char *colon = strchr(value, ':');
    if (!colon || !colon[1])
        return FAIL(error, "--report %s: expected FORMAT:FILE, such as html:report.html", value);
    CLEANUP(arena_deinit) struct arena arena = {0};
    destination->path = colon + 1;
    return report_format_parse(arena_substring(&arena, value, (size_t)(colon - value)),
                               &destination->format, error);
}

// The first is the one that --format and -o describe.
static bool list_destinations(const struct options *options, destination_list *destinations,
                              struct error *error)
{
    struct destination next = {FORMAT_TEXT, option_value(options, OPTION_OUTPUT)};
    const char *format = option_value(options, OPTION_FORMAT);
    if (format && !report_format_parse(format, &next.format, error))
        return false;
    VEC_PUSH(*destinations, next);
    FOR_EACH (value, options->values[OPTION_REPORT]) {
        if (!parse_report(*value, &next, error))
            return false;
        FOR_EACH (earlier, *destinations)
            if (same_text(earlier->path, next.path))
                return FAIL(error, "%s is named for two reports", next.path);
        VEC_PUSH(*destinations, next);
    }
    return true;
}

bool output_validate(const struct options *options, struct error *error)
{
    AUTO_VEC destination_list destinations = {0};
    return list_destinations(options, &destinations, error);
}

static bool write_to(const char *path, const text_buffer *text, struct error *error)
{
    const char *bytes = text->count ? text->items : "";
    if (path && !same_text(path, "-"))
        return replace_file(path, bytes, text->count, error);
    if (fwrite(bytes, 1, text->count, stdout) != text->count || fflush(stdout) != 0)
        return FAIL(error, "standard output: %s", strerror(errno));
    return true;
}

bool output_text(const struct options *options, const text_buffer *text, struct error *error)
{
    return write_to(option_value(options, OPTION_OUTPUT), text, error);
}

struct report_style output_style(const struct options *options)
{
    const char *no_colour = getenv("NO_COLOR");
    return (struct report_style){
        .config_path = option_value(options, OPTION_CONFIG),
        .verbose = option_given(options, OPTION_VERBOSE),
        .colour = !option_given(options, OPTION_OUTPUT) && isatty(STDOUT_FILENO) &&
                  !(no_colour && *no_colour) && !same_text(getenv("TERM"), "dumb"),
    };
}

static bool write_report(const struct options *options, const struct result *result,
                         const struct destination *destination, struct error *error)
{
    struct report_style style = output_style(options);
    style.colour &= !destination->path;
    AUTO_VEC text_buffer text = {0};
    report_render(result, destination->format, &style, &text);
    return write_to(destination->path, &text, error);
}

// Text goes first, without source lines, so that it reads the same whatever else is written.
// A report that cannot be written does not cost the others.
static void locate_findings(const char *library, const string_list *debug_dirs,
                            struct comparison *comparison)
{
    AUTO_VEC location_list locations = {0};
    FOR_EACH (finding, comparison->findings)
        VEC_PUSH(locations, (struct source_location){.name = finding->source_name});
    find_locations(library, debug_dirs, &comparison->arena, &locations);
    for (size_t i = 0; i < locations.count; i++) {
        comparison->findings.items[i].source_file = locations.items[i].file;
        comparison->findings.items[i].source_line = locations.items[i].line;
    }
}

bool output_result(const struct options *options, struct result *result, struct error *error)
{
    AUTO_VEC destination_list destinations = {0};
    if (!list_destinations(options, &destinations, error))
        return false;
    bool written = true, located = false;
    FOR_EACH (destination, destinations)
        if (destination->format == FORMAT_TEXT)
            written &= write_report(options, result, destination, error);
    FOR_EACH (destination, destinations) {
        if (destination->format == FORMAT_TEXT)
            continue;
        FOR_EACH (section, result->sections)
            if (!located && (*section)->new_library)
                locate_findings((*section)->new_library, &options->values[OPTION_DEBUG_DIR],
                                &(*section)->comparison);
        located = true;
        written &= write_report(options, result, destination, error);
    }
    return written;
}
