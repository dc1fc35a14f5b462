#include "policy/judge.h"

#include "policy/suggestions.h"
#include "policy/unmatched.h"
#include "policy/versioning.h"
#include "policy/waivers.h"

enum { UNUSED_WAIVERS_NAMED = 4 };

static void advise_on_soname(struct arena *arena, struct section *section, bool bump_is_allowed)
{
    bool is_news = section->bump == BUMP_CORRECT || section->bump == BUMP_NEEDLESS ||
                   (section->bump == BUMP_MISSING && section_status(section) == STATUS_FAIL);
    if (!section->advice && is_news && section->old_model && section->new_model)
        section->advice =
            versioning_advice(arena, NULL, section->old_model->exports.soname,
                              section->new_model->exports.soname, &section->comparison);
    if (section->advice && section->bump == BUMP_CORRECT && !bump_is_allowed &&
        section_status(section) == STATUS_FAIL)
        section->advice =
            arena_printf(arena, "%s `--allow-soname-bump` lets them pass.", section->advice);
}

// A config may serve other comparisons too, so this is no failure, as it is for `check`.
static void note_unused_waivers(const struct config *config, struct section *section)
{
    AUTO_VEC text_buffer names = {0};
    size_t count = 0;
    FOR_EACH (waiver, config->waivers)
        if (!waiver->used && !waiver->near_miss && count++ < UNUSED_WAIVERS_NAMED)
            text_printf(&names, "%s%s", names.count ? ", " : "", waiver->heading.name);
    if (count > UNUSED_WAIVERS_NAMED)
        text_printf(&names, " and %zu more", count - UNUSED_WAIVERS_NAMED);
    if (count)
        VEC_PUSH(section->notes, arena_printf(&section->comparison.arena,
                                              "%s: no finding here uses the waiver%s %s",
                                              config->path, count > 1 ? "s" : "", names.items));
}

void judge_diff(struct result *result, const struct judging *judging)
{
    AUTO_VEC model_list models = {0};
    FOR_EACH (each, result->sections) {
        struct section *section = *each;
        waivers_apply(judging->config, &section->comparison);
        fail_findings(&section->comparison, judging->fail_on);
        judge_soname(section, judging->allow_soname_bump);
        advise_on_soname(&result->arena, section, judging->allow_soname_bump);
        suggest_keys(section, judging->compare);
        if (section->old_model && section->new_model) {
            VEC_PUSH(models, section->old_model);
            VEC_PUSH(models, section->new_model);
        }
    }
    if (!result->sections.count || !judging->config->path)
        return;
    struct section *first = result->sections.items[0];
    waivers_find_near_misses(judging->config, result);
    waivers_note_near_misses(judging->config, first);
    note_unused_waivers(judging->config, first);
    note_unmatched_globs(judging->config, &models, first);
}
