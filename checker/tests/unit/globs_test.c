// The index of globs, and globs made from regular expressions, against the C library's matchers.
#include <fnmatch.h>
#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "policy/glob_index.h"
#include "policy/regex_globs.h"

static void the_index_finds_what_fnmatch_does(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a", "b", "ab", "]", "*", "?", "[ab]", "[!a]", "\\*"};
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(glob_index_deinit) struct glob_index index = {0};
    const char *globs[500];
    unsigned seed = 1;
    for (size_t i = 0; i < COUNT_OF(globs); i++) {
        globs[i] = "";
        for (int left = rand_r(&seed) % 5; left; left--)
            globs[i] = arena_printf(&arena, "%s%s", globs[i],
                                    pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)]);
        glob_index_add(&index, i % 2, globs[i], i);
    }
    for (int round = 0; round < 500; round++) {
        char text[6] = "";
        for (int at = rand_r(&seed) % 6; at--;)
            text[at] = "aabb*]"[rand_r(&seed) % 6];
        AUTO_VEC glob_ids ids = {0};
        glob_index_find(&index, 1, text, &ids);
        int found[COUNT_OF(globs)] = {0};
        FOR_EACH (id, ids)
            found[*id]++;
        for (size_t i = 0; i < COUNT_OF(globs); i++)
            assert_int_equal(found[i], i % 2 && fnmatch(globs[i], text, 0) == 0);
    }
}

static void globs_match_what_their_expression_does(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a",  "b",      "\\*",  ".", ".*", ".+", "[^a]",
                                         "b?", "(a|bb)", "(|a)", "|", "^",  "$",  "a+"};
    CLEANUP(arena_deinit) struct arena arena = {0};
    unsigned seed = 1, translated = 0;
    for (int round = 0; round < 1000; round++) {
        const char *expression = "";
        for (int left = 1 + rand_r(&seed) % 4; left; left--)
            expression = arena_printf(&arena, "%s%s", expression,
                                      pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)]);
        AUTO_VEC string_list globs = {0};
        if (!regex_to_globs(&arena, expression, &globs))
            continue;
        translated++;
        CLEANUP(regfree) regex_t regex;
        assert_int_equal(regcomp(&regex, expression, REG_EXTENDED), 0);
        for (int i = 0; i < 40; i++) {
            char text[6] = "";
            for (int at = rand_r(&seed) % 6; at--;)
                text[at] = "aabb*"[rand_r(&seed) % 5];
            if (matches_any(&globs, text) != (regexec(&regex, text, 0, NULL, 0) == 0))
                fail_msg("%s on \"%s\"", expression, text);
        }
    }
    assert_true(translated > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_what_fnmatch_does),
        cmocka_unit_test(globs_match_what_their_expression_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
