/* Predicts each sample's time, so that only the error is stored. */
#ifndef CODEC_TIME_MODEL_H
#define CODEC_TIME_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum time_mode {
    TIME_AFTER_ROW = 0,  /* a step after the sample before, whatever its lane */
    TIME_AFTER_LANE = 1, /* a step after the last in its lane */
    TIME_MODE_COUNT
};

struct lane_clock {
    uint64_t last;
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
    return lane->started ? lane->last + step : model->previous;
}

static inline void time_observe(struct time_model *model, struct lane_clock *lane, uint64_t time)
{
    *lane = (struct lane_clock){time, true};
    model->previous = time;
}

#endif
