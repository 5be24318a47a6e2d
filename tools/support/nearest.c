#include "support/nearest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define LONGEST_NAME 127
#define SHORTEST_PREFIX 3

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            row[j] = smaller(above[j - 1] + !same_letter(a[i - 1], b[j - 1]),
                             smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

bool nearest_offer(struct nearest *nearest, const char *name)
{
    size_t typed = strlen(nearest->wanted);
    size_t size = strlen(name);
    if (typed > LONGEST_NAME || size > LONGEST_NAME)
        return false;

    size_t allowed = smaller((typed + 1) / 3, 4);
    size_t distance = edit_distance(nearest->wanted, typed, name, size);
    if (typed >= SHORTEST_PREFIX && strncasecmp(name, nearest->wanted, typed) == 0)
        distance = smaller(distance, smaller(allowed, 2));
    if (distance > allowed || (nearest->name && distance >= nearest->distance))
        return false;
    nearest->name = name;
    nearest->distance = distance;
    return true;
}
