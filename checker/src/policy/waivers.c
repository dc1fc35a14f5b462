#include "policy/waivers.h"

#include <ctype.h>
#include <time.h>

#include "policy/ini_file.h"

enum { NAME_SUBJECT_LENGTH = 32, NAME_HASH_MASK = 0xffffff };

bool waiver_expired(const struct waiver *waiver)
{
    if (!waiver->expires)
        return false;
    time_t now = time(NULL);
    struct tm day;
    char today[32] = "";
    (void)strftime(today, sizeof today, "%F", gmtime_r(&now, &day));
    return strcmp(waiver->expires, today) < 0;
}

bool waiver_covers(const struct waiver *waiver, const struct finding *finding, const char *subject)
{
    return waiver->rule == finding->rule && same_text(waiver->old_value, finding->old_value) &&
           same_text(waiver->new_value, finding->new_value) &&
           matches_any(&waiver->subjects, subject);
}

// The first current waiver that covers the subject. All that cover it count as used.
static const struct waiver *use_waivers(struct config *config, const struct finding *finding,
                                        const char *subject)
{
    const struct waiver *first = NULL;
    FOR_EACH (waiver, config->waivers) {
        if (!waiver_covers(waiver, finding, subject) || waiver_expired(waiver))
            continue;
        waiver->used = true;
        first = first ? first : waiver;
    }
    return first;
}

void waivers_apply(struct config *config, struct comparison *comparison)
{
    FOR_EACH (finding, comparison->findings) {
        const struct waiver *first = NULL;
        bool covered = true;
        FOR_EACH (subject, finding->subjects) {
            const struct waiver *waiver = use_waivers(config, finding, *subject);
            first = first ? first : waiver;
            covered = covered && waiver;
        }
        if (first && covered) {
            finding->waiver_name = arena_string(&comparison->arena, first->heading.name);
            finding->waiver_reason = arena_string(&comparison->arena, first->reason);
        }
    }
}

// The hash tells apart the waivers of several changes to one subject.
static void append_name(const struct finding *finding, text_buffer *out)
{
    const char *subject = finding->subjects.items[0];
    for (size_t at = 0; subject[at] && at < NAME_SUBJECT_LENGTH; at++) {
        bool plain = isalnum((unsigned char)subject[at]) || subject[at] == '_';
        text_append_bytes(out, plain ? subject + at : "-", 1);
    }
    uint64_t hash = hash_string(rules[finding->rule].id);
    hash = hash_mix(hash, hash_string(finding->old_value));
    hash = hash_mix(hash, hash_string(finding->new_value));
    FOR_EACH (each, finding->subjects)
        hash = hash_mix(hash, hash_string(*each));
    text_printf(out, "-%06x", (unsigned)(hash & NAME_HASH_MASK));
}

void waiver_template(const struct finding *finding, text_buffer *out)
{
    text_append(out, "[waiver ");
    append_name(finding, out);
    text_printf(out, "]\nrule = %s\n", rules[finding->rule].id);
    ini_write(out, "subject", finding->subjects.items, finding->subjects.count, INI_PHRASES);
    ini_write(out, "old", &finding->old_value, 1, INI_SINGLE);
    ini_write(out, "new", &finding->new_value, 1, INI_SINGLE);
    text_append(out, "reason =\n");
}

const char *waiver_subjects(struct arena *arena, const struct waiver *waiver)
{
    AUTO_VEC text_buffer text = {0};
    FOR_EACH (subject, waiver->subjects)
        text_printf(&text, "%s%s", text.count ? ", " : "", *subject);
    return text_take(&text, arena);
}
