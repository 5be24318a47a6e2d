#include "codec/token_encoder.h"

#include "base/hash.h"
#include "codec/tokens.h"

/* What a common value costs beyond its varint: its code length, and a longer code for others. */
enum { TOKEN_COST_BITS = 10 };

static struct token_candidate *find(const struct token_encoder *encoder,
                                    const struct hash_index *index, uint64_t value)
{
    struct hash_probe probe = hash_index_probe(index, hash_pair(value, 0));
    for (uint32_t at; hash_probe_next(&probe, &at);)
        if (encoder->candidates.items[at].value == value)
            return &encoder->candidates.items[at];
    return NULL;
}

static bool count_values(struct token_encoder *encoder, const uint64_t *numbers, size_t count)
{
    struct hash_index index = {0};
    bool counted = true;
    for (size_t row = 0; counted && row < count; row++) {
        if (numbers[row] < EXACT_BUCKETS)
            continue;
        struct token_candidate *known = find(encoder, &index, numbers[row]);
        uint32_t next = (uint32_t)encoder->candidates.count;
        if (known)
            known->count++;
        else
            counted = array_push(&encoder->candidates, (struct token_candidate){numbers[row], 1}) &&
                      hash_index_add(&index, hash_pair(numbers[row], 0), next);
    }
    hash_index_free(&index);
    return counted;
}

static int by_gain(const void *left, const void *right)
{
    const struct token_candidate *a = left;
    const struct token_candidate *b = right;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* Keeps the candidates that are most over-represented in their buckets, as far as tokens last. */
static void choose_common(struct token_encoder *encoder)
{
    struct token_candidate *candidates = encoder->candidates.items;
    uint32_t in_bucket[TOKEN_COUNT] = {0};
    unsigned highest_bucket = EXACT_BUCKETS - 1;
    for (size_t at = 0; at < encoder->candidates.count; at++) {
        unsigned bucket = bucket_of(candidates[at].value);
        in_bucket[bucket] += candidates[at].count;
        if (bucket > highest_bucket)
            highest_bucket = bucket;
    }

    size_t kept = 0;
    for (size_t at = 0; at < encoder->candidates.count; at++) {
        struct token_candidate candidate = candidates[at];
        unsigned bucket = bucket_of(candidate.value);
        int dilution = (int)floor_log2((in_bucket[bucket] - 1) / candidate.count) + 1;
        int saved = (int)bucket_low_bits(bucket) - dilution;
        int cost = (int)(floor_log2(candidate.value) / 7 + 1) * 8 + TOKEN_COST_BITS;
        candidate.gain = (int32_t)candidate.count * saved - cost;
        if (candidate.gain > 0)
            candidates[kept++] = candidate;
    }
    if (kept)
        qsort(candidates, kept, sizeof *candidates, by_gain);
    size_t spare_tokens = TOKEN_COUNT - 1 - highest_bucket;
    encoder->candidates.count = kept < spare_tokens ? kept : spare_tokens;
}

struct bit_writer {
    struct buffer *out;
    uint64_t pending;
    unsigned width; /* of what is pending, below 32 between calls */
};

static inline void put_bits(struct bit_writer *writer, uint64_t bits, unsigned width)
{
    writer->pending |= (bits & ((UINT64_C(1) << width) - 1)) << writer->width;
    writer->width += width;
    if (writer->width >= 32) {
        buffer_add_fixed(writer->out, writer->pending, 4);
        writer->pending >>= 32;
        writer->width -= 32;
    }
}

static void write_parts(struct token_encoder *encoder, const struct hash_index *common,
                        const uint64_t *numbers, size_t count)
{
    uint8_t *tokens = buffer_room(&encoder->tokens, count);
    if (!tokens)
        return;
    struct bit_writer bits = {&encoder->low_bits};
    for (size_t row = 0; row < count; row++) {
        const struct token_candidate *own = find(encoder, common, numbers[row]);
        if (own) {
            tokens[row] = (uint8_t)(own - encoder->candidates.items);
            continue;
        }
        unsigned bucket = bucket_of(numbers[row]);
        unsigned width = bucket_low_bits(bucket);
        tokens[row] = (uint8_t)(encoder->common_count + bucket);
        put_bits(&bits, numbers[row], width < 32 ? width : 32);
        if (width > 32)
            put_bits(&bits, numbers[row] >> 32, width - 32);
    }
    buffer_add_fixed(bits.out, bits.pending, (bits.width + 7) / 8);
    encoder->tokens.size = count;
}

void token_encoder_split(struct token_encoder *encoder, const uint64_t *numbers, size_t count,
                         bool find_common)
{
    encoder->table.size = encoder->tokens.size = encoder->low_bits.size = 0;
    encoder->candidates.count = 0;
    if (find_common) {
        encoder->table.failed |= !count_values(encoder, numbers, count);
        choose_common(encoder);
    }

    struct hash_index common = {0};
    encoder->common_count = (unsigned)encoder->candidates.count;
    buffer_add_byte(&encoder->table, (uint8_t)encoder->common_count);
    for (uint32_t token = 0; token < encoder->common_count; token++) {
        uint64_t value = encoder->candidates.items[token].value;
        buffer_add_varint(&encoder->table, value);
        encoder->table.failed |= !hash_index_add(&common, hash_pair(value, 0), token);
    }
    write_parts(encoder, &common, numbers, count);
    hash_index_free(&common);
}

void token_encoder_free(struct token_encoder *encoder)
{
    buffer_free(&encoder->table);
    buffer_free(&encoder->tokens);
    buffer_free(&encoder->low_bits);
    array_free(&encoder->candidates);
}
