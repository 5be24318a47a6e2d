/* random_seeds FOLDER writes small recordings that between them use every part of the format. */
#include "lib/random_run.h"
#include "lib/scratch_file.h"
#include "lib/transcript.h"

int main(int argc, char **argv)
{
    for (unsigned seed = 1; argc == 2 && seed <= 48; seed++) {
        struct tally_writer_options options = {.size = sizeof options,
                                               .chunk_rows = seed % 3 ? 0 : 4,
                                               .segment_bytes = seed % 4 ? 0 : 600};
        struct buffer file = {0};
        struct buffer transcript = {0};
        struct tally_writer *writer;
        must(tally_writer_open(&writer, write_to_buffer, &file, &options) == TALLY_OK);
        must(write_random_run(writer, seed, seed % 8 == 1 ? 100 : seed % 12, &transcript) ==
             TALLY_OK);
        tally_writer_close(writer);
        char *path = must_format("%s/random-%u", argv[1], seed);
        scratch_write(path, "wb", file.bytes, file.size);
        free(path);
        buffer_free(&file);
        buffer_free(&transcript);
    }
    return argc == 2 ? 0 : 2;
}
