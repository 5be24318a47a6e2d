/*
 * Predicts each sample's time, so that only the error is stored. A timer fires on a steady grid and
 * each sample is a little late, so the best guess follows the grid, not the last sample.
 */
#ifndef CODEC_TIME_MODEL_H
#define CODEC_TIME_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum time_mode {
    TIME_AFTER_ROW = 0,  /* a step after the sample before, whatever its lane */
    TIME_AFTER_LANE = 1, /* a step after the last in its lane */
    TIME_ON_GRID = 2,    /* the same, but a small error moves the next guess only a little */
    TIME_MODE_COUNT
};

struct lane_clock {
    uint64_t anchor;
    bool started;
};

struct time_model {
    enum time_mode mode;
    uint64_t previous;
};

static inline uint64_t time_predict(const struct time_model *model, const struct lane_clock *lane,
                                    uint64_t step)
{
    if (model->mode == TIME_AFTER_ROW)
        return model->previous + step;
    return lane->started ? lane->anchor + step : model->previous;
}

static inline void time_observe(struct time_model *model, struct lane_clock *lane, uint64_t step,
                                uint64_t time)
{
    uint64_t guess = lane->anchor + step;
    lane->anchor = time;
    if (model->mode == TIME_ON_GRID && lane->started) {
        if (time - guess < step / 4)
            lane->anchor = guess + (time - guess) / 4;
        else if (guess - time < step / 4)
            lane->anchor = guess - (guess - time) / 2;
    }
    lane->started = true;
    model->previous = time;
}

#endif
