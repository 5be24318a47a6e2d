/*
 * name_addresses names|lines|rules BINARY [DEBUG_FOLDER...] < ADDRESSES
 *
 * Prints a line for each hex address: its function; or its frames from the inside out, as
 * "FUNCTION FILE:LINE" between tabs; or whether it has an unwind rule. The unknown is "?".
 */
#include "symbols/binary.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *or_unknown(const char *text)
{
    return text && *text ? text : "?";
}

static void print_frames(struct binary *binary, uint64_t address)
{
    const struct source_frame *frames;
    for (size_t left = binary_frames(binary, address, &frames); left--;)
        printf("%s %s:%" PRIu32 "%c", or_unknown(frames[left].function),
               or_unknown(frames[left].file), frames[left].line, left ? '\t' : '\n');
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    struct debug_search search = {.folders = (const char *const *)argv + 3,
                                  .folder_count = (size_t)argc - 3};
    struct binary *binary = binary_open(argv[2], &search);
    if (!binary)
        return 1;
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        uint64_t address = strtoull(line, NULL, 16);
        if (strcmp(argv[1], "lines") == 0)
            print_frames(binary, address);
        else if (strcmp(argv[1], "rules") == 0)
            puts(binary_unwind_rule(binary, address) ? "rule" : "?");
        else
            puts(or_unknown(binary_function(binary, address)));
    }
    binary_close(binary);
    return fclose(stdout) != 0;
}
