// abigate explain: the rule table, for a terminal or as docs/rules.md.
#include "cli/output.h"

static const char *const verdict_meanings[] = {
    [VERDICT_COMPATIBLE] = "Programs built against the old library keep working.",
    [VERDICT_CAUTION] = "Old programs keep working unless they do something unusual, or only a "
                        "recompile notices. `diff` passes these unless given `--fail-on caution`.",
    [VERDICT_BREAK] =
        "A program built against the old library can fail to load, or misbehave, with "
        "the new one.",
};

static void append_rule(const struct rule *rule, bool markdown, text_buffer *out)
{
    if (markdown)
        text_printf(out, "\n### %s\n\n%s\n\n- Example: `%s`\n- Fix: %s\n", rule->id, rule->why,
                    rule->example, rule->fix);
    else
        text_printf(out, "%s  %s\n\n%s\n\nExample: %s\nFix: %s\n", verdict_name(rule->verdict),
                    rule->id, rule->why, rule->example, rule->fix);
}

static void append_all_rules(bool markdown, text_buffer *out)
{
    static const char *const headings[] = {"Compatible changes", "Cautions", "Breaks"};
    if (markdown)
        text_append(out, "# Rules\n\nEach finding names one of these rules, and `abigate explain "
                         "RULE` prints it. `check` fails on drift of any\nverdict until it is "
                         "accepted. This page is the output of `abigate explain --format markdown`."
                         "\n");
    for (size_t verdict = COUNT_OF(headings); verdict-- > 0;) {
        text_printf(out, markdown ? "\n## %s\n\n%s\n" : "%s. %s\n", headings[verdict],
                    verdict_meanings[verdict]);
        for (const struct rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
            if (rule->verdict == verdict && markdown)
                append_rule(rule, true, out);
            else if (rule->verdict == verdict)
                text_printf(out, "  %-28s %s\n", rule->id, rule->example);
        }
        text_append(out, markdown || !verdict ? "" : "\n");
    }
}

static bool unknown_rule(const char *id, struct error *error)
{
    const char *ids[RULE_COUNT];
    for (size_t i = 0; i < RULE_COUNT; i++)
        ids[i] = rules[i].id;
    const char *nearest = nearest_word(id, ids, RULE_COUNT);
    if (nearest)
        return FAIL(error, "unknown rule '%s'; did you mean '%s'?", id, nearest);
    return FAIL(error, "unknown rule '%s'; `abigate explain` lists them", id);
}

static bool run_explain(const struct options *options, enum status *status, struct error *error)
{
    *status = STATUS_PASS;
    const char *format = option_value(options, OPTION_FORMAT);
    bool markdown = same_text(format, "markdown");
    if (format && !markdown && !same_text(format, "text"))
        return FAIL(error, "explain writes text or markdown, not '%s'", format);
    AUTO_VEC text_buffer text = {0};
    enum rule_id rule;
    if (!options->operands.count)
        append_all_rules(markdown, &text);
    else if (rule_find(options->operands.items[0], &rule))
        append_rule(&rules[rule], markdown, &text);
    else
        return unknown_rule(options->operands.items[0], error);
    return output_text(options, &text, error);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "[RULE]",
    .summary = "say why a kind of finding matters, and how to fix it",
    .description =
        "Prints a rule's verdict, reason, example and fix. Without RULE, lists them all.\n"
        "The formats are text and markdown.",
    .example = "abigate explain object-size-changed",
    .options = TAKES(FORMAT) | TAKES(OUTPUT),
    .max_operands = 1,
    .run = run_explain,
};
