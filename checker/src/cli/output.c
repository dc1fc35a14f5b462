#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/destination.h"
#include "dwarf/locations.h"
#include "input/unpacked.h"
#include "util/used_files.h"

struct destination {
    enum report_format format;
    const char *path; // NULL for standard output
    text_buffer text;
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
    struct destination next = {.format = FORMAT_TEXT, .path = option_value(options, OPTION_OUTPUT)};
    const char *format = option_value(options, OPTION_FORMAT);
    if (format && !report_format_parse(format, &next.format, error))
        return false;
    VEC_PUSH(*destinations, next);
    FOR_EACH (value, options->values[OPTION_REPORT]) {
        if (!parse_report(*value, &next, error))
            return false;
        FOR_EACH (earlier, *destinations)
            if (same_destination(earlier->path, next.path))
                return FAIL(error, "%s is named for two reports", next.path);
        VEC_PUSH(*destinations, next);
    }
    return true;
}

static void note_files(const string_list *paths)
{
    FOR_EACH (path, *paths)
        note_used_file(*path);
}

static bool spares_inputs(const struct options *options, struct error *error)
{
    static const enum option_id naming_files[] = {
        OPTION_CONFIG, OPTION_HEADER, OPTION_LAYOUT_HEADER, OPTION_DEBUG_DIR,
        OPTION_OLD,    OPTION_WITH,   OPTION_USED_BY};
    for (size_t i = 0; i < COUNT_OF(naming_files); i++)
        note_files(&options->values[naming_files[i]]);
    FOR_EACH (report, options->values[OPTION_REPORT])
        if (strchr(*report, ':') && !destination_check(strchr(*report, ':') + 1, error))
            return false;
    return destination_check(option_value(options, OPTION_OUTPUT), error);
}

bool output_validate(const struct options *options, struct error *error)
{
    AUTO_VEC destination_list destinations = {0};
    note_files(&options->operands);
    return list_destinations(options, &destinations, error) && spares_inputs(options, error);
}

bool output_text(const struct options *options, const text_buffer *text, struct error *error)
{
    return destination_write(option_value(options, OPTION_OUTPUT), text, error);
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

static void label_texts(struct arena *arena, const char **const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *texts[i] = unpacked_label(arena, *texts[i]);
}

static void label_section(struct arena *arena, struct section *section)
{
    const char **names[] = {&section->target, &section->old_name, &section->new_name,
                            &section->advice};
    label_texts(arena, names, COUNT_OF(names));
    FOR_EACH (note, section->comparison.unchecked)
        *note = unpacked_label(arena, *note);
    FOR_EACH (note, section->comparison.limits)
        *note = unpacked_label(arena, *note);
    FOR_EACH (finding, section->comparison.findings) {
        const char **texts[] = {&finding->old_value, &finding->new_value, &finding->detail,
                                &finding->cause, &finding->path};
        label_texts(arena, texts, COUNT_OF(texts));
        FOR_EACH (subject, finding->subjects)
            *subject = unpacked_label(arena, *subject);
    }
}

// Text comes first, without source lines, so that it reads the same whatever else is written.
static void render_reports(const struct options *options, struct result *result,
                           destination_list *destinations)
{
    struct report_style style = output_style(options);
    bool colour = style.colour, needs_lines = false;
    FOR_EACH (destination, *destinations) {
        style.colour = colour && !destination->path;
        if (destination->format == FORMAT_TEXT)
            report_render(result, FORMAT_TEXT, &style, &destination->text);
        else
            needs_lines = true;
    }
    FOR_EACH (section, result->sections)
        if (needs_lines && (*section)->new_library)
            locate_findings((*section)->new_library, &options->values[OPTION_DEBUG_DIR],
                            &(*section)->comparison);
    style.colour = false;
    FOR_EACH (destination, *destinations)
        if (destination->format != FORMAT_TEXT)
            report_render(result, destination->format, &style, &destination->text);
}

// A report that cannot be written does not cost the others. A reader that leaves early, as `head`
// does, has all that it wanted.
static bool write_reports(const destination_list *destinations, bool streams, struct error *error)
{
    bool written = true;
    struct error failure;
    FOR_EACH (destination, *destinations)
        if (is_stream(destination->path) == streams &&
            !destination_write(destination->path, &destination->text, &failure) && errno != EPIPE)
            written = FAIL(error, "%s", failure.message);
    return written;
}

bool output_result(const struct options *options, struct result *result, struct error *error)
{
    AUTO_VEC destination_list destinations = {0};
    if (!list_destinations(options, &destinations, error))
        return false;
    FOR_EACH (section, result->sections)
        label_section(&result->arena, *section);
    FOR_EACH (program, result->programs)
        FOR_EACH (note, program->unchecked)
            *note = unpacked_label(&result->arena, *note);
    render_reports(options, result, &destinations);
    signal(SIGPIPE, SIG_IGN);
    // Files go first, since a pager can hold up a stream for ever.
    bool written = write_reports(&destinations, false, error);
    written &= write_reports(&destinations, true, error);
    FOR_EACH (destination, destinations)
        free(destination->text.items);
    return written;
}
