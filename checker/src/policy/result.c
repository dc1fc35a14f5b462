#include "policy/result.h"

void result_deinit(struct result *result)
{
    FOR_EACH (section, result->sections) {
        comparison_deinit(&(*section)->comparison);
        free((*section)->notes.items);
    }
    free(result->programs.items);
    FOR_EACH (model, result->models)
        model_deinit(*model);
    free(result->sections.items);
    free(result->pads.items);
    free(result->added_waivers.items);
    free(result->written.items);
    free(result->models.items);
    arena_deinit(&result->arena);
    *result = (struct result){0};
}

struct section *result_add_section(struct result *result, enum section_kind kind)
{
    struct section *section = arena_allocate(&result->arena, 1, sizeof *section);
    section->kind = kind;
    VEC_PUSH(result->sections, section);
    return section;
}

struct model *result_add_model(struct result *result)
{
    struct model *model = arena_allocate(&result->arena, 1, sizeof *model);
    VEC_PUSH(result->models, model);
    return model;
}

void fail_findings(struct comparison *comparison, enum verdict threshold)
{
    FOR_EACH (finding, comparison->findings)
        finding->fails = !finding->waiver_name && finding_verdict(finding) >= threshold;
}

bool bump_covers(const struct section *section, const struct finding *finding)
{
    return section->bump == BUMP_CORRECT && finding->rule != RULE_CHECK_REMOVED;
}

bool finding_needs_waiver(const struct section *section, const struct finding *finding)
{
    return finding->fails && !finding->waiver_name && section->kind != SECTION_WAIVERS &&
           !bump_covers(section, finding) &&
           (section->kind != SECTION_DRIFT || finding_verdict(finding) == VERDICT_BREAK);
}

enum status section_status(const struct section *section)
{
    FOR_EACH (finding, section->comparison.findings)
        if (finding->fails)
            return STATUS_FAIL;
    return section->comparison.unchecked.count ? STATUS_UNCHECKED : STATUS_PASS;
}

enum status result_status(const struct result *result)
{
    enum status worst = STATUS_PASS;
    FOR_EACH (section, result->sections) {
        enum status status = section_status(*section);
        if (status == STATUS_FAIL)
            return status;
        if (status != STATUS_PASS)
            worst = status;
    }
    return worst;
}
