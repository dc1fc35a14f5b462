// JUnit XML: a suite for each section, with a case for each finding and one for the section.
#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"

struct tally {
    size_t tests, failures, errors, skipped;
};

static struct tally tally_section(const struct section *section, struct tally tally)
{
    tally.tests += 1 + section->comparison.findings.count;
    tally.errors += section->comparison.unchecked.count > 0;
    FOR_EACH (finding, section->comparison.findings) {
        tally.failures += finding->fails;
        tally.skipped += finding->waiver_name && !finding->fails;
    }
    return tally;
}

static void open_suite(text_buffer *out, const char *element, const char *name, struct tally tally)
{
    xml_printf(out, "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", element, name,
               tally.tests, tally.failures, tally.errors);
}

static void append_finding(struct arena *arena, const char *suite, const struct section *section,
                           const struct finding *finding, text_buffer *out)
{
    const char *rule = rules[finding->rule].id, *change = finding_change(arena, finding);
    xml_printf(out, "    <testcase classname=\"%s\" name=\"%s %s: %s\"", suite, rule,
               finding_title(arena, finding), change);
    if (finding->source_file)
        xml_printf(out, " file=\"%s\"", finding->source_file);
    text_append(out, ">\n      ");
    if (finding->waiver_name && !finding->fails)
        xml_printf(out, "<skipped message=\"waived: %s\"/>\n      ", finding->waiver_reason);
    if (finding->fails)
        xml_printf(out, "<failure type=\"%s\" message=\"%s\">", rule, change);
    else
        text_append(out, "<system-out>");
    xml_printf(out, "%s: ", finding_label(finding));
    append_xml_lines(out, finding_paragraph(arena, section, finding));
    xml_printf(out, "</%s>\n    </testcase>\n", finding->fails ? "failure" : "system-out");
}

static void append_coverage(struct digest *digest, const char *suite, const struct section *section,
                            text_buffer *out)
{
    const struct comparison *comparison = &section->comparison;
    xml_printf(out, "    <testcase classname=\"%s\" name=\"can be checked\">\n", suite);
    if (comparison->unchecked.count) {
        xml_printf(out, "      <error type=\"unchecked\" message=\"%s\">",
                   comparison->unchecked.items[0]);
        FOR_EACH (text, comparison->unchecked)
            xml_printf(out, "%s\n", *text);
        text_append(out, "</error>\n");
    }
    xml_printf(out, "      <system-out>Public symbols checked by type: %zu; by name only: %zu.\n",
               comparison->checked_by_type, comparison->checked_by_name);
    const char *languages = list_languages(&digest->arena, comparison->typed_by_language);
    if (languages)
        xml_printf(out, "By type: %s.\n", languages);
    if (comparison->not_checked)
        xml_printf(out, "Not checked: %zu.\n", comparison->not_checked);
    FOR_EACH (text, comparison->limits)
        xml_printf(out, "limit: %s\n", *text);
    FOR_EACH (text, section->notes)
        xml_printf(out, "note: %s\n", *text);
    if (section->advice)
        xml_printf(out, "next: %s\n", section->advice);
    FOR_EACH (pad, digest->result->pads)
        if (section->kind == SECTION_PADS && same_text(pad->target, section->target))
            xml_printf(out, "%s uses %llu of %llu bytes\n", pad->pad, (unsigned long long)pad->used,
                       (unsigned long long)pad->limit);
    text_append(out, "</system-out>\n    </testcase>\n");
}

void render_junit(struct digest *digest, const struct report_style *style, text_buffer *out)
{
    (void)style;
    struct arena *arena = &digest->arena;
    struct tally total = {0};
    FOR_EACH (section, digest->result->sections)
        total = tally_section(*section, total);
    text_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_suite(out, "testsuites", arena_printf(arena, "abigate %s", digest->result->command),
               total);
    text_append(out, ">\n");
    FOR_EACH (section, digest->result->sections) {
        const char *suite = section_title(arena, *section);
        struct tally tally = tally_section(*section, (struct tally){0});
        text_append(out, "  ");
        open_suite(out, "testsuite", suite, tally);
        text_printf(out, " skipped=\"%zu\">\n", tally.skipped);
        FOR_EACH (finding, (*section)->comparison.findings)
            append_finding(arena, suite, *section, finding, out);
        append_coverage(digest, suite, *section, out);
        text_append(out, "  </testsuite>\n");
    }
    text_append(out, "</testsuites>\n");
}
