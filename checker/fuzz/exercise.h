// What both fuzzers require of any model that loads.
#pragma once

#include <stdio.h>

#include "baseline/baseline.h"
#include "compare/compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Its baseline reads back as the same bytes and an equal model, and it can be compared with the
// model before it. Takes over the model.
static inline void exercise(struct model *model)
{
    static struct model previous;
    AUTO_VEC text_buffer written = {0};
    AUTO_VEC text_buffer scratch = {0};
    AUTO_VEC text_buffer rewritten = {0};
    baseline_write(model, &written);
    text_append(&scratch, written.items);
    CLEANUP(model_deinit) struct model reloaded = {0};
    struct error error = {"it changed"};
    if (baseline_parse(scratch.items, "written", &reloaded, &error))
        baseline_write(&reloaded, &rewritten);
    if (!same_text(written.items, rewritten.items)) {
        fprintf(stderr, "%s\n---\n%s\nthe baseline does not read back: %s\n", written.items,
                rewritten.count ? rewritten.items : "", error.message);
        abort();
    }

    struct comparison comparison = {0};
    const struct compare_options options = {.tracked_layouts = true};
    compare_models(model, &reloaded, &options, &comparison);
    if (comparison.findings.count) {
        const struct finding *first = comparison.findings.items;
        fprintf(stderr, "%s\nit differs from itself: %s %s\n", written.items, rules[first->rule].id,
                first->subjects.items[0]);
        abort();
    }
    compare_models(&previous, model, &options, &comparison);
    comparison_deinit(&comparison);
    model_deinit(&previous);
    previous = *model;
    *model = (struct model){0};
}
