#include "cli/text.h"
#include "base/array.h"
#include "lib/tap.h"
#include "support/nearest.h"

static void test_visible(void)
{
    static const struct {
        const char *what, *bytes, *shown;
    } CASES[] = {{"a terminal escape", "\033[2J", "\\x1b[2J"},
                 {"a newline", "a\nb", "a\\x0ab"},
                 {"a C1 control", "\xc2\x9b", "\\xc2\\x9b"},
                 {"a line separator", "\xe2\x80\xa8", "\\xe2\\x80\\xa8"},
                 {"an overlong slash", "\xc0\xaf", "\\xc0\\xaf"},
                 {"a surrogate", "\xed\xa0\x80", "\\xed\\xa0\\x80"},
                 {"a character beyond Unicode", "\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
                 {"a cut character", "a\xe6\x97", "a\\xe6\\x97"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char *shown = text_visible(CASES[i].bytes);
        is_text(shown, CASES[i].shown, "%s is spelt out", CASES[i].what);
        is_number(text_width(CASES[i].bytes), strlen(shown), "and measured as it is shown");
        free(shown);
    }
    const char right_to_left_override[] = {'\xe2', '\x80', '\xae', '\0'};
    ok(!text_is_visible(right_to_left_override), "a change of direction is not left in");
    ok(text_is_visible("caf\xc3\xa9 \xf0\x9f\x94\xa5 \\"), "ordinary UTF-8 stays as it is");
    is_number(text_width("\xe6\x97\xa5"
                         "e\xcc\x81"),
              3, "a wide character takes two columns, and an accent none");

    struct buffer fitted = {0};
    text_add_fitted(&fitted, "\xe6\x97\xa5\xe6\x97\xa5\xe6\x97\xa5\xe6\x97\xa5", 6);
    is_text(buffer_text(&fitted), "\xe6\x97\xa5...", "text is cut between characters");
    buffer_free(&fitted);
}

static const char *nearest_to(const char *typed)
{
    static const char *const NAMES[] = {"stat", "svg", "csv", "branch-misses", "branches"};
    struct nearest nearest = {.wanted = typed};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        nearest_offer(&nearest, NAMES[i]);
    return nearest.name ? nearest.name : "none";
}

int main(void)
{
    test_visible();
    is_text(nearest_to("cvs"), "csv", "swapped letters are one slip");
    is_text(nearest_to("Branch_Miss"), "branch-misses", "case is no slip");
    is_text(nearest_to("bra"), "branch-misses", "the start of a name suggests it");
    is_text(nearest_to("frobnicate"), "none", "nothing far off is suggested");
    return done_testing();
}
