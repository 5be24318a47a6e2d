/* Splits numbers into the three parts of the token encoding (see codec/tokens.h). */
#ifndef CODEC_TOKEN_ENCODER_H
#define CODEC_TOKEN_ENCODER_H

#include "base/array.h"
#include "base/buffer.h"

struct token_candidate {
    uint64_t value;
    uint32_t count;
    int32_t gain; /* bits saved if it has a token of its own */
};

struct token_encoder {
    struct buffer table; /* the common values, which have tokens of their own */
    struct buffer tokens;
    struct buffer low_bits;
    unsigned common_count;
    ARRAY(struct token_candidate) candidates;
};

/* A lack of memory shows in the three buffers. */
void token_encoder_split(struct token_encoder *encoder, const uint64_t *numbers, size_t count,
                         bool find_common);
void token_encoder_free(struct token_encoder *encoder);

#endif
