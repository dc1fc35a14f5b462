// The report for programs. checker/formats/report-1.schema.json describes it.
#include "report/escape.h"
#include "report/formats.h"
#include "report/programs.h"
#include "report/wording.h"

enum { SCHEMA_VERSION = 1 };

static json_t *json_texts(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(texts[i]));
    return array;
}

static json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

static json_t *languages_to_json(const size_t *counts)
{
    json_t *object = json_object();
    for (enum language language = 0; language <= LANGUAGE_OTHER; language++)
        if (counts[language])
            set(object, language_title(language), json_count(counts[language]));
    return object;
}

static json_t *finding_to_json(struct arena *arena, const struct finding *finding, size_t section,
                               const char *target)
{
    const char *subject = finding->subjects.items[0], *readable = readable_name(arena, subject);
    json_t *object = json_object();
    set(object, "rule", json_text(rules[finding->rule].id));
    set(object, "verdict", json_text(verdict_name(finding_verdict(finding))));
    set(object, "fails", json_boolean(finding->fails));
    set(object, "section", json_count(section));
    set(object, "target", json_text(target));
    set(object, "subject", json_text(subject));
    set(object, "demangled", json_text(readable == subject ? NULL : readable));
    set(object, "subjects", json_texts(finding->subjects.items, finding->subjects.count));
    set(object, "shared_type", json_text(finding->shared_type));
    set(object, "old", json_text(finding->old_value));
    set(object, "new", json_text(finding->new_value));
    set(object, "unit", json_text(finding->unit));
    set(object, "detail", json_text(finding_consequence(finding)));
    set(object, "cause", json_text(finding->cause));
    set(object, "suggestion", json_text(finding->suggestion));
    set(object, "path", json_text(finding->path));
    set(object, "affected", json_count(finding->affected));
    set(object, "affected_is_lower_bound", json_boolean(finding->affected_is_lower_bound));
    set(object, "source",
        !finding->source_file ? json_null()
                              : json_pack("{s:o,s:o}", "file", json_text(finding->source_file),
                                          "line", json_count(finding->source_line)));
    set(object, "waiver",
        !finding->waiver_name ? json_null()
                              : json_pack("{s:o,s:o}", "name", json_text(finding->waiver_name),
                                          "reason", json_text(finding->waiver_reason)));
    return object;
}

static json_t *section_to_json(const struct section *section)
{
    static const char *const bumps[] = {
        [BUMP_MISSING] = "missing", [BUMP_CORRECT] = "correct", [BUMP_NEEDLESS] = "needless"};
    const struct comparison *comparison = &section->comparison;
    json_t *object = json_object();
    set(object, "kind", json_text(section_kind_name(section->kind)));
    set(object, "target", json_text(section->target));
    set(object, "old", json_text(section->old_name));
    set(object, "new", json_text(section->new_name));
    set(object, "status", json_text(status_name(section_status(section))));
    set(object, "checked_by_type", json_count(comparison->checked_by_type));
    set(object, "checked_by_name", json_count(comparison->checked_by_name));
    set(object, "not_checked", json_count(comparison->not_checked));
    set(object, "languages", languages_to_json(comparison->typed_by_language));
    set(object, "unchecked", json_texts(comparison->unchecked.items, comparison->unchecked.count));
    set(object, "limits", json_texts(comparison->limits.items, comparison->limits.count));
    set(object, "notes", json_texts(section->notes.items, section->notes.count));
    set(object, "soname_bump", json_text(bumps[section->bump]));
    set(object, "advice", json_text(section->advice));
    return object;
}

static json_t *pad_to_json(const struct pad_usage *pad)
{
    return json_pack("{s:o,s:o,s:o,s:o,s:o,s:I}", "target", json_text(pad->target), "pad",
                     json_text(pad->pad), "type", json_text(pad->type_name), "used",
                     json_count(pad->used), "limit", json_count(pad->limit), "headroom",
                     (json_int_t)pad_headroom(pad));
}

static json_t *waiver_to_json(const struct added_waiver *waiver)
{
    return json_pack("{s:o,s:o,s:o,s:o}", "name", json_text(waiver->name), "rule",
                     json_text(waiver->rule), "subject", json_text(waiver->subject), "reason",
                     json_text(waiver->reason));
}

static json_t *add_array(json_t *object, const char *key)
{
    json_t *array = json_array();
    set(object, key, array);
    return array;
}

void render_json(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    (void)style;
    const struct result *result = digest->result;
    json_t *report = json_object();
    set(report, "schema_version", json_count(SCHEMA_VERSION));
    set(report, "command", json_text(result->command));
    set(report, "status", json_text(status_name(digest->status)));
    set(report, "exit_status", json_count(digest->status));
    set(report, "summary", json_text(digest->summary));
    set(report, "checked_by_type", json_count(digest->checked_by_type));
    set(report, "checked_by_name", json_count(digest->checked_by_name));
    set(report, "not_checked", json_count(digest->not_checked));
    set(report, "languages", languages_to_json(digest->typed_by_language));

    json_t *sections = add_array(report, "sections"), *findings = add_array(report, "findings");
    for (size_t i = 0; i < result->sections.count; i++) {
        const struct section *section = result->sections.items[i];
        json_array_append_new(sections, section_to_json(section));
        FOR_EACH (finding, section->comparison.findings)
            json_array_append_new(findings,
                                  finding_to_json(&digest->arena, finding, i, section->target));
    }
    json_t *pads = add_array(report, "pads"), *waivers = add_array(report, "added_waivers");
    FOR_EACH (pad, result->pads)
        json_array_append_new(pads, pad_to_json(pad));
    FOR_EACH (waiver, result->added_waivers)
        json_array_append_new(waivers, waiver_to_json(waiver));
    set(report, "written", json_texts(result->written.items, result->written.count));
    add_programs_to_json(&digest->arena, result, report);
    append_json(out, report);
}
