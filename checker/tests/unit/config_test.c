// The config reader, and the waivers that findings print for it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "policy/waivers.h"

static bool read_config_text(const char *text, struct config *config, struct error *error)
{
    int descriptor = memfd_create("config", MFD_CLOEXEC);
    assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
    AUTO_VEC text_buffer path = {0};
    text_printf(&path, "/dev/fd/%d", descriptor);
    bool was_read = config_read(path.items, config, error);
    close(descriptor);
    return was_read;
}

static void read_good(const char *text, struct config *config)
{
    struct error error;
    if (!read_config_text(text, config, &error))
        fail_msg("%s in:\n%s", error.message, text);
}

static void assert_list(const string_list *list, const char *joined)
{
    AUTO_VEC text_buffer text = {0};
    FOR_EACH (item, *list)
        text_printf(&text, "%s%s", text.count ? "|" : "", *item);
    assert_string_equal(text.count ? text.items : "", joined);
}

static void untidy_files_read_like_clean_ones(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "[pad p]\ntype = s\nlimit = 512\ntargets = a b*\n",
        "[pad p]\ntype = s\nlimit = 512\ntargets = a b*",
        "\xef\xbb\xbf[pad p]\r\ntype = s\r\nlimit = 512\r\ntargets = a b*\r\n",
        "[pad p]\rtype = s\rlimit = 512\rtargets = a b*\r",
        "  [ pad  p ]  \n\ttype=s \n      limit\t=\t512\t\n\n  targets :  a   b*  \n",
        "[Pad \"p\"]\nTYPE = struct s\nLimit = 0x200\ntargets = \"a\", 'b*'\n",
        "#1\n[pad p]; a\ntype = s # b\n; c\nlimit = 512 ; d\ntargets = a #e\ntargets = b*\n",
        "[pad p]\ntype = s\nlimit = 512\ntargets =\n    a # first\n\n    b*\n",
        "[pad p]\ntype = s\nlimit = 5\\\n12\ntargets = a \\\nb*\n",
        "[pad p]\ntype\xc2\xa0= s\nlimit = 512\ntargets = a\302\240b*\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        CLEANUP(config_deinit) struct config config = {0};
        read_good(forms[i], &config);
        assert_int_equal(config.pads.count, 1);
        FOR_EACH (pad, config.pads) {
            assert_string_equal(pad->heading.name, "p");
            assert_string_equal(pad->type, "s");
            assert_int_equal(pad->limit, 512);
            assert_list(&pad->targets, "a|b*");
        }
    }
}

static void lists_split_where_people_expect(void **state)
{
    (void)state;
    CLEANUP(config_deinit) struct config config = {0};
    read_good("[track]\ntypes = struct a,b\n"
              "[target t]\nheader = x.h, \"/my dir/y.h\"\ndefine = F=f(1,2) S=\\\"s\\\"\n"
              "[pad p]\ntype = c\nlimit = PAD\npadded = d\nsize = 8\n"
              "[waiver w]\nrule = member-moved\nsubject = struct  s.a , struct s.b\n"
              "old = int (*)(int, int)\nnew = 4\nreason = it's bug #12; see\n  the\n"
              "reason = \"list\"\n",
              &config);
    assert_list(&config.tracked.types, "a|b|c|d");
    assert_list(&config.tracked.budgeted, "c");
    assert_list(&config.tracked.macros, "PAD");
    assert_int_equal(config.targets.count + config.waivers.count, 2);
    FOR_EACH (target, config.targets) {
        assert_list(&target->headers, "x.h|/my dir/y.h");
        assert_list(&target->defines, "F=f(1,2)|S=\"s\"");
    }
    FOR_EACH (waiver, config.waivers) {
        assert_list(&waiver->subjects, "struct s.a|struct s.b");
        assert_string_equal(waiver->old_value, "int (*)(int, int)");
        assert_string_equal(waiver->reason, "it's bug #12; see the list");
    }
}

static void cxx_names_stay_whole(void **state)
{
    (void)state;
    CLEANUP(config_deinit) struct config config = {0};
    read_good(
        "[track]\ntypes = class ns::Box<int,long int>, Box<char const *> Box<x_*>\n"
        "    m::t struct class\n"
        "[public]\nprivate-symbols = ns::f(int, char*) const X::operator<(X) X::operator>(X)\n"
        "private-symbols = X::operator[](int) X::operator*() f(*) g(int, *) h[ab]\n"
        "[pad p]\ntype = class ns::Box<int,long>\nlimit = 8\n"
        "[waiver w]\nrule = symbol-removed\nsubject = f(void (*)(int, int [2])), operator<, g\n"
        "old = function\nnew = none\nreason = r\n",
        &config);
    assert_list(&config.tracked.types,
                "ns::Box<int, long>|Box<const char\\*>|Box<x_*>|m::t|class|ns::Box<int, long>");
    assert_list(&config.patterns.private_symbols,
                "ns::f(int, char\\*) const|X::operator<(X)|X::operator>(X)|X::operator\\[](int)|"
                "X::operator\\*()|f(*)|g(int, *)|h[ab]");
    FOR_EACH (waiver, config.waivers)
        assert_list(&waiver->subjects, "f(void (\\*)(int, int \\[2]))|operator<|g");
}

static void commas_separate_macros_and_paths(void **state)
{
    (void)state;
    CLEANUP(config_deinit) struct config config = {0};
    read_good("[target t]\nheader = x.h,y.h\ninclude = /a,/b\n"
              "define = A,B,C=1 L=1,2 N=a,b F(x,y)=x,y\ndefine = M=1\\,K\n",
              &config);
    assert_int_equal(config.targets.count, 1);
    FOR_EACH (target, config.targets) {
        assert_list(&target->headers, "x.h|y.h");
        assert_list(&target->include_dirs, "/a|/b");
        assert_list(&target->defines, "A|B|C=1|L=1,2|N=a,b|F(x,y)=x,y|M=1,K");
    }
}

static void assert_refused(const char *text, const char *expected)
{
    CLEANUP(config_deinit) struct config config = {0};
    struct error error = {"it was read"};
    if (read_config_text(text, &config, &error) || !strstr(error.message, expected))
        fail_msg("expected <%s>, got <%s> for:\n%s", expected, error.message, text);
}

static void mistakes_get_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[public]\n\nsymbol = a\n", ":3: unknown key \"symbol\"; did you mean \"symbols\"?"},
        {"[track]\nzzzzzzzz = a\n", ":2: unknown key \"zzzzzzzz\"; choose from types"},
        {"[public]\nexpires = a\n", ":2: \"expires\" belongs in a [waiver] section"},
        {"\n[promies x]\n", ":2: unknown section \"promies\"; did you mean \"promise\"?"},
        {"types = a\n", ":1: \"types\" comes before any [section]"},
        {"[public]\nprivate-symbols = [\"a\"]\n", ":2: private-symbols: a list has no brackets"},
        {"[public]\nprivate-types = [a, b]\n", ":2: private-types: a list has no brackets"},
        {"[public]\nprivate-members = * a * b\n", ":2: private-members: * matches every name"},
        {"[track\n", ":1: the section heading has no closing ]"},
        {"[track] types = a\n", ":1: text follows the section heading"},
        {"[track]\ntypes = a\nb\n", ":3: expected \"key = value\""},
        {"[track]\ntypes =\n", ":2: types: no value"},
        {"[track]\ntypes = \"a\n", ":2: types: a quote is not closed"},
        {"[track]\ntypes = “a”\n", ":2: types: a curly quote"},
        {"[track]\ntypes = a #1\n", ":2: types: is \"#1\" a comment?"},
        {"[track]\ntypes = a\\", ":2: types: the value ends in a backslash"},
        {"[track]\n<<<<<<< HEAD\n", ":2: a merge conflict"},
        {"[track]\ntypes = a \\\n  types = b\n", ":3: the backslash that ends the line before"},
        {"[track]\ntypes = a\\\n[public]\n", ":3: the backslash that ends the line before"},
        {"[waiver w]\nreason = r. expires = 2030-01-01\n", ":2: reason: put expires on a line"},
        {"[target x]\ndefine = A=1,B\n", ":2: define: is \"A=1,B\" one macro or several?"},
        {"[target x]\ndefine = A=x,B=y\n", "one macro or several?"},
        {"[target x]\ndefine = -DA\n", ":2: define: \"-DA\" is not NAME or NAME=VALUE"},
        {"[target x]\ndefine = A = 1\n", ":2: define: \"=\" is not NAME or NAME=VALUE"},
        {"[target x]\nlanguage = rust\n", ":2: language: \"rust\" is neither c nor c++"},
        {"[pad p]\ntype = a<int\n", ":2: type: \"a<int\" is not one tag or typedef"},
        {"[track x]\n", ":1: [track] takes no name"},
        {"[pad]\n", ":1: write [pad NAME]"},
        {"[target ../x]\n", ":1: write [target NAME]"},
        {"[target x]\n", ":1: [target x] has no library or header"},
        {"[target x]\nlibrary = a\\b\n", ":2: library: \\b is no escape"},
        {"[target x]\nsymbols-only = maybe\n", ":2: symbols-only: \"maybe\" is neither"},
        {"[target x]\nlibrary = a\n[target x]\n", ":3: [target x] is given twice, first on line 1"},
        {"[pad p]\ntype = a\n[track]\n", ":1: [pad p] has no limit"},
        {"[pad p]\ntype = a\ntype = b\n", ":3: type is given twice, first on line 2"},
        {"[pad p]\ntype = a b\n", ":2: type: \"a b\" is not one tag or typedef"},
        {"[pad p]\ntype = a\nlimit = 8\npadded = b\n", ":1: [pad p] has no size"},
        {"[pad p]\nlimit = 1k\n", ":2: limit: \"1k\" is not a positive number"},
        {"[pad p]\nlimit = 1,024\n", ":2: limit: \"1,024\" is not a positive number"},
        {"[pad p]\nlimit = -1\n", ":2: limit: \"-1\" is not a positive number"},
        {"[pad p]\nsize = 0\n", ":2: size: \"0\" is not a positive number"},
        {"[pad p]\nsize = 99999999999999999999\n", "is not a positive number"},
        {"[pad p]\nsize = 0100\n", ":2: size: 0100 could be octal or decimal"},
        {"[promise p]\nbaseline = v1.abi\n", ":2: baseline: give the name"},
        {"[waiver w]\nrule = symbol-remove\n", "did you mean \"symbol-removed\"?"},
        {"[waiver w]\nrule = waiver-stale\n", ":2: rule: waiver-stale cannot be waived"},
        {"[waiver w]\nreason =\n", ":2: reason: say why"},
        {"[waiver w]\nexpires = 01/02/2030\n", ":2: expires: \"01/02/2030\" is not a date"},
        {"[waiver w]\nexpires = 2030-02-30\n", ":2: expires: \"2030-02-30\" is not a date"},
        {"[waiver w]\nrule = member-moved\nsubject = s\nold = 0\nnew = 4\n", "has no reason"},
        {"[waiver w]\nrule = member-moved\nsubject = s\nreason = r\n", "has no old"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void long_lines_are_read_whole(void **state)
{
    (void)state;
    for (int width = 150; width < 250; width++) {
        CLEANUP(config_deinit) struct config config = {0};
        AUTO_VEC text_buffer text = {0}, expected = {0};
        text_printf(&text, "#%0300d\n[track]\n", 0);
        text_printf(&text, "types = %0*d  \"a  b\" c\\;d # %0300d\n", width, 1, 0);
        text_printf(&text, "    %0300d\ntypes =%*se\n", 2, width, "");
        text_printf(&expected, "%0*d|a  b|c;d|%0300d|e", width, 1, 2);
        read_good(text.items, &config);
        assert_list(&config.tracked_globs, expected.items);
    }
}

static const char *awkward_text(struct arena *arena, unsigned *seed)
{
    static const char alphabet[] = "ax1   ,;#*?[]!\\\"'=:`\t\r\n\x1b\xc2\xa0\xe2\x80\x9c\xff";
    static const char cxx[] = "abc  ,,**<>()[]::&-";
    size_t length = (size_t)rand_r(seed) % (rand_r(seed) % 4 ? 8 : 500);
    char *text = arena_allocate(arena, length + 1, 1);
    const char *letters = rand_r(seed) % 2 ? alphabet : cxx;
    for (size_t i = 0; i < length; i++)
        text[i] = letters[(size_t)rand_r(seed) % strlen(letters)];
    return text;
}

static bool is_waived(struct config *config, struct finding finding)
{
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    VEC_PUSH(comparison.findings, finding);
    waivers_apply(config, &comparison);
    return comparison.findings.items[0].waiver_name != NULL;
}

// As from a report: indented, and with the reason filled in.
static void paste_waiver(const struct finding *finding, struct config *config)
{
    AUTO_VEC text_buffer template = {0};
    AUTO_VEC text_buffer pasted = {0};
    waiver_template(finding, &template);
    text_append(&pasted, "    ");
    FOR_EACH (byte, template) {
        assert_true(*byte == '\n' || (*byte >= ' ' && *byte <= '~'));
        if (*byte != '\n')
            text_append_bytes(&pasted, byte, 1);
        else
            text_append(&pasted, byte == &VEC_LAST(template) ? " because\n" : "\n    ");
    }
    read_good(pasted.items, config);
}

static void a_pasted_waiver_covers_its_finding_and_no_other(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        CLEANUP(config_deinit) struct config config = {0};
        const char *subjects[40];
        struct finding finding = {
            .rule = RULE_MEMBER_MOVED,
            .subjects = {subjects, round % 10 ? 1 : COUNT_OF(subjects)},
        };
        finding.old_value = awkward_text(&config.arena, &seed);
        finding.new_value = awkward_text(&config.arena, &seed);
        for (size_t i = 0; i < finding.subjects.count; i++)
            subjects[i] = awkward_text(&config.arena, &seed);
        paste_waiver(&finding, &config);
        assert_true(is_waived(&config, finding));

        struct finding other = finding;
        other.rule = RULE_MEMBER_REMOVED;
        assert_false(is_waived(&config, other));
        other = finding;
        other.old_value = "z";
        assert_false(is_waived(&config, other));
        other = finding;
        other.new_value = "z";
        assert_false(is_waived(&config, other));

        // No subject has a z, so only a wildcard that was left unescaped could match one.
        char *changed = arena_string(&config.arena, *subjects[0] ? subjects[0] : "z");
        char *wildcard = strpbrk(changed, "*?");
        *(wildcard ? wildcard : changed) = 'z';
        subjects[0] = changed;
        assert_false(is_waived(&config, finding));
    }
}

static void a_long_cxx_waiver_is_readable_and_starts_no_line_with_colons(void **state)
{
    (void)state;
    for (int width = 1; width < 120; width++) {
        CLEANUP(config_deinit) struct config config = {0};
        const char *name = arena_printf(
            &config.arena, "n%0*d::f[abi:cxx11](char const*, void (*)(int)) const", width, 0);
        struct finding finding = {.rule = RULE_SYMBOL_REMOVED,
                                  .subjects = {&name, 1},
                                  .old_value = name,
                                  .new_value = ABSENT};
        AUTO_VEC text_buffer text = {0};
        waiver_template(&finding, &text);
        assert_null(strstr(text.items, "  ::"));
        assert_null(strstr(text.items, "\\*"));
        paste_waiver(&finding, &config);
        assert_true(is_waived(&config, finding));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_read_like_clean_ones),
        cmocka_unit_test(lists_split_where_people_expect),
        cmocka_unit_test(cxx_names_stay_whole),
        cmocka_unit_test(commas_separate_macros_and_paths),
        cmocka_unit_test(a_long_cxx_waiver_is_readable_and_starts_no_line_with_colons),
        cmocka_unit_test(mistakes_get_their_line_and_cause),
        cmocka_unit_test(long_lines_are_read_whole),
        cmocka_unit_test(a_pasted_waiver_covers_its_finding_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
