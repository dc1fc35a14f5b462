#include "report/programs.h"

#include "report/escape.h"
#include "report/wording.h"

enum { LIST_WIDTH = 70, LISTED_PROGRAMS = 20, CAUSES_OF_PROGRAM = 20 };

static const char *const status_words[] = {"pass", "fail", "unknown"};

int compare_reached_programs(const struct finding *a, const struct finding *b)
{
    int order = ORDER(b->programs.count, a->programs.count);
    for (size_t i = 0; !order && i < a->programs.count; i++)
        if (a->programs.items[i] != b->programs.items[i])
            order = strcmp(a->programs.items[i], b->programs.items[i]);
    return order;
}

const char *describe_programs(struct arena *arena, const struct finding *finding)
{
    const string_list paths = {.items = finding->programs.items, .count = finding->programs.count};
    if (!paths.count)
        return paths.items ? "none of the programs" : NULL;
    return arena_printf(arena, "%s: %s", counted(arena, paths.count, "program"),
                        list_names(arena, &paths, LIST_WIDTH));
}

static size_t count_programs(const struct result *result, enum status status)
{
    size_t count = 0;
    FOR_EACH (program, result->programs)
        count += program->status == status;
    return count;
}

const char *summarise_programs(struct arena *arena, const struct result *result)
{
    size_t failing = count_programs(result, STATUS_FAIL);
    size_t unknown = count_programs(result, STATUS_UNCHECKED);
    return arena_printf(
        arena, "%s of %s %s%s", failing ? arena_printf(arena, "%zu", failing) : "none",
        counted(arena, result->programs.count, "file"), failing > 1 ? "fail" : "fails",
        unknown ? arena_printf(arena, ", %zu could not be checked", unknown) : "");
}

static void list_causes(struct arena *arena, const struct scanned_program *program,
                        string_list *causes)
{
    FOR_EACH (finding, program->findings)
        if (causes->count < CAUSES_OF_PROGRAM)
            VEC_PUSH(*causes, readable_name(arena, (*finding)->subjects.items[0]));
}

static json_t *program_to_json(struct arena *arena, const struct scanned_program *program,
                               json_t *path, const struct map *finding_numbers)
{
    json_t *causes = json_array(), *findings = json_array(), *unchecked = json_array();
    AUTO_VEC string_list names = {0};
    list_causes(arena, program, &names);
    FOR_EACH (name, names)
        json_array_append_new(causes, json_text(*name));
    FOR_EACH (finding, program->findings)
        json_array_append_new(findings,
                              json_integer(map_get(finding_numbers, (uintptr_t)*finding)));
    FOR_EACH (text, program->unchecked)
        json_array_append_new(unchecked, json_text(*text));
    return json_pack("{s:O,s:s,s:o,s:o,s:o}", "path", path, "status", status_words[program->status],
                     "causes", causes, "findings", findings, "unchecked", unchecked);
}

void add_programs_to_json(struct arena *arena, const struct result *result, json_t *report)
{
    if (!result->lists_programs)
        return;
    // A path appears many times, and is kept once.
    json_t *paths = json_array(), *programs = json_array();
    CLEANUP(map_deinit) struct map path_indexes = {0}, finding_indexes = {0};
    FOR_EACH (program, result->programs) {
        *map_slot(&path_indexes, (uintptr_t)program->path) = (uint32_t)json_array_size(paths);
        json_array_append_new(paths, json_text(program->path));
    }
    uint32_t index = 0;
    FOR_EACH (section, result->sections) {
        FOR_EACH (finding, (*section)->comparison.findings) {
            json_t *reached = json_array();
            FOR_EACH (path, finding->programs)
                json_array_append(reached,
                                  json_array_get(paths, map_get(&path_indexes, (uintptr_t)*path)));
            json_object_set_new(json_array_get(json_object_get(report, "findings"), index),
                                "programs", reached);
            *map_slot(&finding_indexes, (uintptr_t)finding) = index++;
        }
    }
    FOR_EACH (program, result->programs)
        json_array_append_new(programs,
                              program_to_json(arena, program,
                                              json_array_get(paths, json_array_size(programs)),
                                              &finding_indexes));
    json_object_set_new(report, "programs", programs);
    json_decref(paths);
}

static const char *name_causes(struct arena *arena, const struct scanned_program *program)
{
    AUTO_VEC string_list causes = {0};
    CLEANUP(name_map_deinit) struct name_map named = {0};
    FOR_EACH (finding, program->findings)
        if ((*finding)->fails && !name_map_entry(&named, (*finding)->subjects.items[0])->value++)
            VEC_PUSH(causes, readable_name(arena, (*finding)->subjects.items[0]));
    return causes.count ? list_names(arena, &causes, LIST_WIDTH) : program->unchecked.items[0];
}

void append_failing_programs(struct digest *digest, const struct report_style *style,
                             text_buffer *out)
{
    const struct result *result = digest->result;
    if (!result->lists_programs)
        return;
    size_t listed = 0, failing = count_programs(result, STATUS_FAIL);
    printable_printf(out, "Programs: %s%s\n", summarise_programs(&digest->arena, result),
                     failing ? ":" : ".");
    FOR_EACH (program, result->programs)
        if (program->status == STATUS_FAIL && (style->verbose || listed++ < LISTED_PROGRAMS))
            printable_printf(out, "  - %s: %s\n", program->path,
                             name_causes(&digest->arena, program));
    if (listed > LISTED_PROGRAMS)
        text_printf(out, "  and %zu more, which --verbose lists\n", listed - LISTED_PROGRAMS);
}

void append_programs_html(struct digest *digest, text_buffer *out)
{
    const struct result *result = digest->result;
    if (count_programs(result, STATUS_PASS) == result->programs.count)
        return;
    text_append(out, "<table>\n<thead><tr><th scope=\"col\">File</th><th scope=\"col\">Status</th>"
                     "<th scope=\"col\">Why</th></tr></thead>\n<tbody>\n");
    for (enum status status = STATUS_FAIL; status <= STATUS_UNCHECKED; status++)
        FOR_EACH (program, result->programs)
            if (program->status == status)
                xml_printf(out, "<tr><td><code>%s</code></td><td>%s</td><td>%s</td></tr>\n",
                           program->path, status_words[status],
                           name_causes(&digest->arena, program));
    text_append(out, "</tbody>\n</table>\n");
}
