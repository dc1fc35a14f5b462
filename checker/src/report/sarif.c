// SARIF 2.1.0, for code scanning.
#include <ctype.h>
#include <inttypes.h>

#include "policy/config.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"
#include "util/path.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

enum { MOST_RESULTS = 25000 }; // GitHub refuses a run with more

static const char *const levels[] = {"note", "warning", "error"};

static json_t *plain_text(const char *text)
{
    return json_pack("{s:o}", "text", json_text(text));
}

// In a message, brackets start a link and braces a placeholder (sections 3.11.5 and 3.11.6).
static json_t *message(const char *printable)
{
    AUTO_VEC text_buffer text = {0};
    text_append(&text, "");
    for (; *printable; printable++) {
        if (*printable == '{' || *printable == '}')
            text_append_bytes(&text, printable, 1);
        else if (*printable == ']' && printable[1] == '(')
            text_append(&text, "\\");
        text_append_bytes(&text, printable, 1);
    }
    return plain_text(text.items);
}

static json_t *rule_to_json(struct arena *arena, const struct rule *rule)
{
    const char *help =
        arena_printf(arena, "%s\nExample: %s\n%s", rule->why, rule->example, rule->fix);
    char *title = arena_string(arena, rule->id);
    for (char *dash = title; (dash = strchr(dash, '-'));)
        *dash = ' ';
    title[0] = (char)toupper(title[0]);
    return json_pack("{s:s,s:o,s:o,s:o,s:{s:s}}", "id", rule->id, "shortDescription",
                     message(title), "fullDescription", message(rule->why), "help", message(help),
                     "defaultConfiguration", "level", levels[rule->verdict]);
}

static json_t *relative_uri(const char *path)
{
    AUTO_VEC text_buffer uri = {0};
    if (path[0] == '/')
        path = path_name(path);
    text_append(&uri, *path ? "" : ".");
    for (; *path; path++) {
        bool plain = isalnum((unsigned char)*path) || strchr("-._~/", *path);
        text_printf(&uri, plain ? "%c" : "%%%02X", (unsigned char)*path);
    }
    return json_string(uri.items);
}

// Code scanning drops a result that has no file, so one without a source line names the input
// or the config.
static json_t *location_to_json(const struct entry *entry, const char *config_path)
{
    const struct finding *finding = entry->finding;
    const struct section *section = entry->section;
    const char *file = finding->source_file;
    if (!file && (section->kind == SECTION_DIFF || section->kind == SECTION_PROGRAM))
        file = section->new_name ? section->new_name : section->old_name;
    if (!file)
        file = config_path ? config_path : DEFAULT_CONFIG;
    json_t *physical = json_pack("{s:{s:o}}", "artifactLocation", "uri", relative_uri(file));
    if (finding->source_line)
        json_object_set_new(physical, "region",
                            json_pack("{s:I}", "startLine", (json_int_t)finding->source_line));
    return json_pack("{s:o,s:[{s:o}]}", "physicalLocation", physical, "logicalLocations",
                     "fullyQualifiedName", json_text(finding->subjects.items[0]));
}

static const char *fingerprint(struct arena *arena, const struct finding *finding)
{
    return arena_printf(arena, "%016" PRIx64, finding_hash(finding));
}

static json_t *entry_to_json(struct arena *arena, const struct entry *entry,
                             const char *config_path)
{
    const struct finding *finding = entry->finding;
    AUTO_VEC text_buffer text = {0};
    printable_printf(&text, "%s: ", finding_title(arena, finding));
    text_append(&text, finding_paragraph(arena, entry->section, finding));
    if (entry->where)
        printable_printf(&text, "\nin: %s", entry->where);

    // Only what fails the policy is an error, so that an alert agrees with the exit status.
    enum verdict verdict = finding_verdict(finding);
    const char *level = finding->fails ? "error" : levels[verdict != VERDICT_COMPATIBLE];
    json_t *result = json_pack(
        "{s:s,s:i,s:s,s:o,s:[o],s:{s:s},s:{s:s}}", "ruleId", rules[finding->rule].id, "ruleIndex",
        (int)finding->rule, "level", level, "message", message(text.items), "locations",
        location_to_json(entry, config_path), "partialFingerprints", "abigateFinding/v1",
        fingerprint(arena, finding), "properties", "verdict", verdict_name(verdict));
    if (finding->waiver_name && !finding->fails)
        json_object_set_new(result, "suppressions",
                            json_pack("[{s:s,s:s,s:o}]", "kind", "external", "status", "accepted",
                                      "justification", json_text(finding->waiver_reason)));
    return result;
}

static void add_notification(json_t *notifications, const char *level, const struct note *note)
{
    AUTO_VEC text_buffer text = {0};
    printable_printf(&text, "%s", note->text);
    if (note->where)
        printable_printf(&text, " (in %s)", note->where);
    json_array_append_new(notifications,
                          json_pack("{s:s,s:o}", "level", level, "message", message(text.items)));
}

static json_t *invocation_to_json(struct digest *digest)
{
    json_t *notifications = json_array();
    FOR_EACH (note, digest->unchecked)
        add_notification(notifications, "error", note);
    add_notification(notifications, "note", &(struct note){.text = digest->coverage});
    FOR_EACH (note, digest->limits)
        add_notification(notifications, "note", note);
    FOR_EACH (note, digest->notes)
        add_notification(notifications, "warning", note);
    FOR_EACH (note, digest->advice)
        add_notification(notifications, "note", note);
    if (digest->entries.count > MOST_RESULTS) {
        const char *text =
            arena_printf(&digest->arena, "Only the worst %d of %zu findings are here.",
                         MOST_RESULTS, digest->entries.count);
        add_notification(notifications, "warning", &(struct note){.text = text});
    }
    return json_pack("{s:b,s:i,s:o}", "executionSuccessful", !digest->unchecked.count, "exitCode",
                     (int)digest->status, "toolExecutionNotifications", notifications);
}

void render_sarif(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    json_t *descriptors = json_array(), *results = json_array();
    for (size_t i = 0; i < RULE_COUNT; i++)
        json_array_append_new(descriptors, rule_to_json(&digest->arena, &rules[i]));
    for (size_t i = 0; i < digest->entries.count && i < MOST_RESULTS; i++)
        json_array_append_new(
            results, entry_to_json(&digest->arena, &digest->entries.items[i], style->config_path));
    json_t *driver = json_pack("{s:s,s:s,s:o}", "name", "abigate", "version", ABIGATE_VERSION,
                               "rules", descriptors);
    append_json(out, json_pack("{s:s,s:s,s:[{s:{s:o},s:[o],s:o}]}", "$schema", SARIF_SCHEMA,
                               "version", "2.1.0", "runs", "tool", "driver", driver, "invocations",
                               invocation_to_json(digest), "results", results));
}
