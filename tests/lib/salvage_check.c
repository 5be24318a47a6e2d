#include "lib/salvage_check.h"

#include "lib/tap.h"
#include "support/memory.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static size_t key_size(const char *line)
{
    const size_t word = strlen("sample ");
    return starts_with(line, "sample ") ? word + strcspn(line + word, " ") : strcspn(line, "\n");
}

struct original original_index(const char *transcript)
{
    struct original original = {0};
    for (const char *line = transcript; *line; line = strchr(line, '\n') + 1) {
        uint32_t number;
        must(interner_add(&original.keys, line, key_size(line), &number));
        if (number == original.lines.count)
            must(array_push(&original.lines, line));
    }
    return original;
}

void original_free(struct original *original)
{
    interner_free(&original->keys);
    array_free(&original->lines);
}

/* Passes one piece of each line, and says whether they are equal or the first is `unknown`. */
static bool piece_agrees(const char **got, const char **truth, const char *ends,
                         const char *unknown)
{
    size_t got_size = strcspn(*got, ends);
    size_t truth_size = strcspn(*truth, ends);
    bool agrees = (got_size == truth_size && memcmp(*got, *truth, got_size) == 0) ||
                  (got_size == strlen(unknown) && starts_with(*got, unknown));
    *got += got_size + 1;
    *truth += truth_size + 1;
    return agrees;
}

/* Frames come leaf first. An unknown frame at the root stands for all those that remain. */
static bool stack_agrees(const char **got, const char **truth)
{
    while (**got != ' ') {
        if (**truth == ' ')
            return false;
        bool hides_the_rest = starts_with(*got, "?; ");
        if (!piece_agrees(got, truth, ";", "?"))
            return false;
        if (hides_the_rest)
            *truth += strcspn(*truth, " ");
    }
    ++*got;
    return *(*truth)++ == ' ';
}

static bool sample_agrees(const char *got, const char *truth)
{
    got += key_size(got) + 1;
    truth += key_size(truth) + 1;
    return piece_agrees(&got, &truth, " ", "t?") && stack_agrees(&got, &truth) &&
           piece_agrees(&got, &truth, " ", "-") && piece_agrees(&got, &truth, "\n", "");
}

bool invents_nothing(const struct original *original, const char *transcript)
{
    for (const char *line = transcript; *line; line = strchr(line, '\n') + 1) {
        if (starts_with(line, "run 00000000-0000-0000-0000-000000000000 0 0 0 0 \n") ||
            starts_with(line, "end 2 ") || starts_with(line, "end 3 "))
            continue;
        uint32_t number;
        if (!interner_find(&original->keys, line, key_size(line), &number) ||
            (starts_with(line, "sample ") && !sample_agrees(line, original->lines.items[number]))) {
            diag("invented: %.*s", (int)strcspn(line, "\n"), line);
            return false;
        }
    }
    return true;
}
