/* The ledger on seeded readings at the ends of their range. */
#include "base/array.h"
#include "lib/seeded.h"
#include "lib/tap.h"
#include "unit/ledger_scene.h"

static uint64_t extreme(uint64_t *seed)
{
    static const uint64_t EDGES[] = {0, 0, 1, 2, INT64_MAX, UINT64_MAX - 1, UINT64_MAX};
    return seeded_below(seed, 2) ? EDGES[seeded_below(seed, COUNT_OF(EDGES))]
                                 : seeded_next(seed) >> seeded_below(seed, 64);
}

static struct scene extreme_scene(uint64_t *seed)
{
    const struct tally_attr kinds[] = {FAULTS, CLOCK, TRACEPOINT, CYCLES};
    struct scene scene = sampled(kinds[seeded_below(seed, COUNT_OF(kinds))], 1, 0, 0);
    struct tally_reading *r = &scene.reading;
    uint64_t *fields[] = {&scene.attr.sample_period,
                          &r->value,
                          &r->reference_ns,
                          &r->running_ns,
                          &r->twin_value,
                          &r->twin_running_ns,
                          &r->tasks,
                          &r->cpus,
                          &r->lost_samples,
                          &r->throttles,
                          &r->dropped_samples,
                          &r->dropped_sampled,
                          &r->samples,
                          &r->sampled,
                          &scene.outcome.system_ns};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = extreme(seed);
    scene.attr.flags = seeded_next(seed);
    r->known |= (uint32_t)seeded_below(seed, 2) * TALLY_READING_TWIN;
    r->flags = (uint32_t)seeded_below(seed, 8);
    scene.outcome.status = (uint32_t)seeded_below(seed, 4);
    scene.outcome.known = TALLY_OUTCOME_CPU;
    return scene;
}

/* Takes each term from the total, and never lets a sum wrap. */
static bool adds_up(const struct ledger *ledger)
{
    struct amount rest = ledger->terms[TERM_UNSAMPLED];
    uint64_t left = ledger->total.value;
    if (rest.negative ? rest.value > UINT64_MAX - left : rest.value > left)
        return false;
    left = rest.negative ? left + rest.value : left - rest.value;
    for (int term = 0; term < TERM_UNSAMPLED; term++) {
        if (ledger->terms[term].value > left)
            return false;
        left -= ledger->terms[term].value;
    }
    return left == 0;
}

int main(void)
{
    uint64_t seed = 3;
    unsigned balanced = 0, wrong = 0, cut_texts = 0;
    for (int i = 0; i < 20000; i++) {
        struct scene scene = extreme_scene(&seed);
        struct ledger ledger = judge(&scene);
        struct ledger_words words;
        ledger_explain(&ledger, &words);
        if (ledger.terms[TERM_UNSAMPLED].known)
            ++*(adds_up(&ledger) ? &balanced : &wrong);
        cut_texts += strlen(words.summary) + 1 >= LEDGER_TEXT_SIZE;
        for (size_t line = 0; line < words.line_count; line++)
            cut_texts += strlen(words.lines[line].cause) + 1 >= LEDGER_TEXT_SIZE;
    }
    ok(balanced > 5000 && !wrong, "the terms add up to the total, however extreme the readings");
    is_number(cut_texts, 0, "and their words fit");

    is_number(capped_ratio(UINT64_MAX, UINT64_MAX - 1, UINT64_MAX), UINT64_MAX - 1,
              "scaling loses no digit of a 128-bit product");
    is_number(capped_ratio(UINT64_C(1000000000000000001), 3000000000, 1000000000),
              UINT64_C(3000000000000000003), "even where a double would");
    is_number(capped_ratio(5, 1, 2), 3, "it rounds to the nearest");
    is_number(capped_ratio(UINT64_MAX, 2, 1), UINT64_MAX, "and stops at the largest count");
    return done_testing();
}
