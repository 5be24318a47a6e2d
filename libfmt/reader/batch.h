/* Decodes a chunk's samples into the arrays that the caller sees. A zeroed batch is ready. */
#ifndef READER_BATCH_H
#define READER_BATCH_H

#include "codec/time_model.h"
#include "reader/dictionaries.h"

struct lane_state {
    uint32_t event, cpu;
    uint32_t known;
    uint32_t thread, thread_in_file;
    uint32_t rows;
    uint64_t last; /* the previous value in the column being decoded */
    struct lane_clock clock;
    uint32_t mapped_module; /* the last mapping used, which is usually the next */
    uint64_t bias;
};

typedef ARRAY(uint32_t) id_array;

struct batch_reader {
    struct tally_samples samples;
    ARRAY(struct lane_state) lanes;
    number_array numbers, steps;
    id_array lane, event, known, thread, cpu, stack;
    number_array time, period, address, data_address, weight, counts;
    ARRAY(const uint64_t *) count_columns;
};

/* What decoding a batch depends on. */
struct batch_source {
    struct column_decoder *decoder;
    const struct tally_run *run;
    const struct dictionaries *held;
    const struct tally_sum *here; /* per event: what the chunk says that it holds */
    size_t rows;
    uint32_t wanted;
};

/* Fills in batch->samples, all but `before`. False after filling in the decoder's failure. */
bool batch_read(struct batch_reader *batch, const struct batch_source *source);
void batch_reader_free(struct batch_reader *batch);

/* From reader/batch_values.c: the fields that vary within a lane. */
bool batch_read_values(struct batch_reader *batch, const struct batch_source *source,
                       uint64_t first_new_site, enum time_mode time_mode);

/* Room for a value in each row, or NULL after filling in the decoder's failure. */
uint32_t *batch_id_column(id_array *column, const struct batch_source *source);

#endif
