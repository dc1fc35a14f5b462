// libraries: -lpcre2-8
// Matches a pattern. No header declares the exports that went.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

int main(void)
{
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR) "\\p{Lu}b+", PCRE2_ZERO_TERMINATED, PCRE2_UTF,
                                     &error, &offset, NULL);
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
    return pcre2_match(code, (PCRE2_SPTR) "aAbb", 4, 0, 0, match, NULL) != 1;
}
