/* The ledger's rules, on readings whose answers are known by construction. */
#include "lib/tap.h"
#include "unit/ledger_scene.h"

static const struct tally_attr SWITCHES = {.type = 1, .config = 3};

/* Expects "TOTAL_IS total = sampled + lost + throttled + multiplexed + unsampled CAUSE". */
static void expect(const struct scene *scene, const char *expected, const char *name)
{
    struct ledger ledger = judge(scene);
    struct buffer got = {0};
    char number[AMOUNT_TEXT_SIZE];
    buffer_printf(&got, "%s %s", total_is_name(ledger.total_is),
                  ledger.total.known ? amount_format(ledger.total, 1, number) : "?");
    for (int term = 0; ledger.is_sampled && term < TERM_COUNT; term++)
        buffer_printf(&got, " %c %s", term ? '+' : '=',
                      ledger.terms[term].known ? amount_format(ledger.terms[term], 1, number)
                                               : "?");
    if (ledger.unsampled_cause != CAUSE_NONE)
        buffer_printf(&got, " %s", unsampled_cause_name(ledger.unsampled_cause));
    is_text(buffer_text(&got), expected, "%s", name);
    buffer_free(&got);
}

static void test_counters(void)
{
    struct scene scene = counted(CYCLES, 1000);
    expect(&scene, "exact 1000", "a counter that ran all the time is exact");
    scene.reading.running_ns = SECOND / 4;
    expect(&scene, "estimated 4000", "one that ran a quarter of the time is scaled by four");
    is_number(judge(&scene).raw_count.value, 1000, "and keeps its raw count");
    is_near(judge(&scene).percent_running, 25, 0, "and its percent running");
    scene.reading.flags = TALLY_READING_ESTIMATE;
    expect(&scene, "estimated 1000", "what another tool scaled is not scaled again");
    ok(!judge(&scene).raw_count.known, "and has no raw count");

    scene = counted(CYCLES, 1000);
    scene.reading.running_ns = SECOND - 1;
    ok(judge(&scene).percent_running <= 99.99, "nearly all of the time never shows as 100%%");
    scene.reading.running_ns = SECOND + 5000;
    expect(&scene, "exact 1000", "running past the reference scales nothing down");
    scene.reading.value = scene.reading.running_ns = 0;
    expect(&scene, "not_counted ?", "a counter that never ran is not 0");
    scene.reading.reference_ns = 0;
    expect(&scene, "exact 0", "unless the run never came to its CPUs");
    scene.flags = TALLY_EVENT_NOT_SUPPORTED;
    expect(&scene, "not_supported ?", "one that the machine lacks is not 0");

    scene = counted(FAULTS, 1000);
    scene.reading.running_ns = SECOND / 2;
    expect(&scene, "exact 1000", "software events are never scaled");
    scene.reading.flags = TALLY_READING_LOWER_BOUND;
    expect(&scene, "at_least 1000", "a counter that missed part of the run is a lower bound");

    scene = counted(SWITCHES, 0);
    expect(&scene, "exact 0", "a count of 0 is a count");
    scene.attr.flags = TALLY_ATTR_EXCLUDE_KERNEL;
    expect(&scene, "not_counted ?", "context switches without the kernel are not 0");
    scene.flags = TALLY_EVENT_FROM_RUSAGE;
    scene.reading = (struct tally_reading){.known = TALLY_READING_VALUE, .value = 12};
    expect(&scene, "exact 12", "but getrusage knows them");
}

static void test_partial_periods(void)
{
    struct scene scene = sampled(FAULTS, 100, 1, 140064);
    scene.reading.tasks = 2001;
    expect(&scene, "exact 140064 = 100 + 0 + 0 + 0 + 139964 partial_periods",
           "short tasks leave partial periods");
    struct ledger ledger = judge(&scene);
    struct ledger_words words;
    ledger_explain(&ledger, &words);
    contains(words.lines[1].cause, "2,001 tasks", "the words count the tasks");
    contains(words.warning, "Try -c 1.", "and say what to change");

    scene = sampled(FAULTS, 100, 10, 1000 + 99 * 3 * 2);
    scene.reading.tasks = 3;
    scene.reading.cpus = 2;
    expect(&scene, "exact 1594 = 1000 + 0 + 0 + 0 + 594 partial_periods",
           "each task may leave a period less one on each CPU");
    scene.reading.value++;
    expect(&scene, "exact 1595 = 1000 + 0 + 0 + 0 + 595 unexplained", "but no more");
    scene = sampled(CYCLES, 1, 150, 9000);
    ledger = judge(&scene);
    ledger_explain(&ledger, &words);
    contains(words.lines[1].advice, "Raise -c", "a period too short for hardware is to be raised");
    scene = sampled(FAULTS, 1, 6000, 6000);
    expect(&scene, "exact 6000 = 6000 + 0 + 0 + 0 + 0", "nothing unsampled needs no cause");
    scene.reading.sampled = 0;
    expect(&scene, "exact 6000 = ? + 0 + 0 + 0 + ?", "samples without periods do not sum to 0");
}

static void test_losses(void)
{
    struct scene scene = sampled(FAULTS, 10, 50, 1005);
    scene.reading.lost_samples = 30;
    scene.reading.dropped_samples = 20;
    scene.reading.dropped_sampled = 200;
    expect(&scene, "exact 1005 = 500 + 500 + 0 + 0 + 5 partial_periods",
           "what the kernel and the recorder lost is weighed by the period");
    is_number(judge(&scene).lost_samples.value, 50, "and both are counted");
    scene.damaged = (struct tally_sum){10, 100};
    scene.outcome.status = TALLY_RUN_DAMAGED;
    expect(&scene, "exact 1005 = 400 + 600 + 0 + 0 + 5 partial_periods",
           "samples that damage took are lost, and the total stands");

    scene = sampled(CLOCK, 20000, 900, 1000 * 20000);
    add_twin(&scene, 1000 * 20000);
    scene.reading.lost_samples = 100;
    scene.reading.sampled = 970 * 20000;
    expect(&scene, "exact 20000000 = 19400000 + 600000 + 0 + 0 + 0",
           "clock ticks that went into later periods are not lost twice");

    scene = sampled(FAULTS, 4000, 10, 1000);
    scene.attr.flags = TALLY_ATTR_FREQ;
    scene.reading.sampled = 500;
    scene.reading.lost_samples = 4;
    expect(&scene, "exact 1000 = 500 + 200 + 0 + 0 + 300 frequency_mode",
           "in frequency mode a lost sample weighs the mean period");
    scene.reading.lost_samples = 400;
    expect(&scene, "exact 1000 = 500 + 500 + 0 + 0 + 0", "but no more than was counted");
    scene.reading.lost_samples = 0;
    scene.reading.sampled = 2500;
    expect(&scene, "exact 1000 = 2500 + 0 + 0 + 0 + -1500 frequency_mode",
           "periods above the total leave a negative rest");
}

static void test_throttling(void)
{
    struct scene scene = sampled(CYCLES, 1, 16, 16);
    scene.reading.throttles = 1;
    expect(&scene, "at_least 16 = 16 + 0 + ? + 0 + 0",
           "a throttled sampler alone is a lower bound");
    scene.judges_member = true;
    expect(&scene, "at_least 77", "and so is the rest of its group");
    scene.judges_member = false;
    add_twin(&scene, 10000051);
    expect(&scene, "exact 10000051 = 16 + 0 + 10000035 + 0 + 0", "a twin keeps the true total");

    scene = sampled(TRACEPOINT, 1, 950, 950);
    add_twin(&scene, 1000);
    expect(&scene, "exact 1000 = 950 + 0 + 0 + 0 + 50 unexplained",
           "a twin that stopped later is not called throttling");

    scene = sampled(CYCLES, 100, 5, 1000);
    scene.reading.lost_samples = 5;
    expect(&scene, "at_least 1000 = 500 + 500 + ? + 0 + 0",
           "with losses and no twin, a throttle may have gone unseen");
    scene.attr.type = FAULTS.type;
    scene.attr.config = FAULTS.config;
    expect(&scene, "exact 1000 = 500 + 500 + 0 + 0 + 0", "but page faults are never throttled");
}

static void test_multiplexing(void)
{
    struct scene scene = sampled(CYCLES, 100, 10, 1050);
    scene.reading.running_ns = SECOND / 4;
    expect(&scene, "estimated 4200 = 1000 + 0 + 0 + 3150 + 50 partial_periods",
           "what a multiplexed sampler missed is estimated");
    scene.reading.throttles = 2;
    expect(&scene, "at_least 1050 = 1000 + 0 + ? + ? + 50 partial_periods",
           "a lower bound is never scaled");
    add_twin(&scene, 8000);
    expect(&scene, "exact 8000 = 1000 + 0 + 950 + 6000 + 50 partial_periods",
           "with a twin, time off the counter is multiplexed and the rest throttled");
    scene = sampled(CYCLES, 100, 10, 1000);
    add_twin(&scene, 400);
    scene.reading.twin_running_ns = SECOND / 2;
    expect(&scene, "exact 1000 = 1000 + 0 + 0 + 0 + 0", "a whole sampler beats a multiplexed twin");
}

static void test_clocks(void)
{
    struct scene scene = sampled(CLOCK, 1000, 500, SECOND);
    scene.attr.flags = TALLY_ATTR_FREQ | TALLY_ATTR_EXCLUDE_KERNEL;
    scene.reading.sampled = 500 * MS;
    scene.outcome = (struct tally_outcome){.known = TALLY_OUTCOME_CPU, .system_ns = 480 * MS};
    is_text(unsampled_cause_name(judge(&scene).unsampled_cause), "kernel_excluded",
            "system time explains what a user-only clock did not sample");
    scene.reading.tasks = 2000;
    is_number(judge(&scene).unsampled_cause, CAUSE_KERNEL_EXCLUDED, "even with many tasks");
    scene.reading.tasks = 1;
    scene.outcome.system_ns = 0;
    is_number(judge(&scene).unsampled_cause, CAUSE_MISSED_TICKS, "without system time it does not");
    scene.reading.sampled = 957 * MS;
    scene.outcome.system_ns = 16 * MS;
    is_number(judge(&scene).unsampled_cause, CAUSE_UNEXPLAINED,
              "a few ticks of system time cannot tell the kernel from missed ticks");
    scene.outcome.system_ns = 0;
    scene.reading.samples = 10;
    scene.reading.sampled = 10 * MS;
    is_number(judge(&scene).unsampled_cause, CAUSE_UNEXPLAINED, "most of a run is no missed tick");
    scene.reading.samples = 1000;
    scene.reading.sampled = SECOND;
    scene.reading.value = SECOND + MS - 1;
    is_number(judge(&scene).unsampled_cause, CAUSE_PARTIAL_PERIODS,
              "a clock's frequency is a fixed period");
}

static void test_partial_runs(void)
{
    struct scene scene = sampled(FAULTS, 10, 50, 505);
    scene.outcome.status = TALLY_RUN_INCOMPLETE;
    expect(&scene, "at_least 505 = 500 + 0 + 0 + 0 + 5 partial_periods",
           "an incomplete run's total is a lower bound");
    scene.is_cut = true;
    scene.tail = (struct tally_sum){20, 200};
    expect(&scene, "at_least 700 = 700 + 0 + 0 + 0 + ?", "which later samples raise");
    scene.has_no_checkpoint = true;
    expect(&scene, "at_least 700 = 700 + ? + ? + 0 + ?", "or make alone");

    scene = counted(CYCLES, 1000);
    scene.reading.running_ns = SECOND / 2;
    scene.is_cut = true;
    scene.outcome.status = TALLY_RUN_DAMAGED;
    expect(&scene, "at_least 1000", "a damaged run without its final reading is a lower bound");
    scene.has_no_checkpoint = true;
    expect(&scene, "unknown ?", "and without any reading, unknown");

    scene = sampled(CYCLES, 100, 7, 0);
    scene.origin = TALLY_ORIGIN_PERF_DATA;
    scene.reading.known = TALLY_READING_LOST | TALLY_READING_THROTTLES;
    scene.reading.running_ns = scene.reading.reference_ns = 0;
    expect(&scene, "at_least 700 = 700 + 0 + 0 + ? + ?", "samples alone never make a total exact");
    double share;
    struct ledger ledger = judge(&scene);
    ok(!ledger_share(&ledger, ledger.terms[TERM_SAMPLED], &share), "nor claim to cover all of it");
    scene.attr.flags = TALLY_ATTR_FREQ;
    expect(&scene, "unknown ? = 700 + 0 + 0 + ? + ?", "in frequency mode they bound nothing");
    scene.judges_member = true;
    expect(&scene, "at_least 77", "a count that perf record read at its samples is a lower bound");
}

static void test_whole_machine(void)
{
    struct scene scene = sampled(FAULTS, 100, 10, 1500);
    scene.reading.tasks = 50;
    scene.reading.cpus = 2;
    is_number(judge(&scene).unsampled_cause, CAUSE_PARTIAL_PERIODS, "50 tasks can leave 500");
    scene.is_machine_wide = true;
    is_number(judge(&scene).unsampled_cause, CAUSE_UNEXPLAINED,
              "but not where the counters stay on two CPUs");
}

static void test_short_twin(void)
{
    struct scene scene = sampled(FAULTS, 1, 3322, 3322);
    add_twin(&scene, 2822);
    expect(&scene, "at_least 3322 = 3322 + 0 + 0 + 0 + 0",
           "a twin that counted fewer faults than its sampler gives no exact total");
}

static void test_words(void)
{
    struct ledger_words words;
    struct scene scene = sampled(CYCLES, 10, 20, 1000);
    struct ledger ledger = judge(&scene);
    ledger_explain(&ledger, &words);
    is_text(words.lines[0].share, "20.0%", "samples cover a share of an exact total");
    scene.reading.throttles = 1;
    ledger = judge(&scene);
    ledger_explain(&ledger, &words);
    ok(!words.lines[0].share[0] && !strchr(words.summary, '%'), "but of a lower bound, none");

    scene = counted(CYCLES, 1000);
    scene.attr.flags = TALLY_ATTR_EXCLUDE_KERNEL;
    scene.requested = &CYCLES;
    ledger = judge(&scene);
    ledger_explain(&ledger, &words);
    contains(words.verdict, "user mode only", "a total that was denied the kernel says so");

    scene = counted(SWITCHES, 0);
    scene.flags = TALLY_EVENT_NOT_SUPPORTED;
    expect(&scene, "not_counted ?", "want of privilege is not blamed on the machine");
}

static void test_intervals(void)
{
    struct tally_event event = {.flags = TALLY_EVENT_SAMPLED, .granted = &CYCLES};
    struct tally_run run = {.events = (const struct tally_event *[]){&event}, .event_count = 1};
    struct tally_reading first = sampled(CYCLES, 10, 100, 1000).reading;
    struct tally_reading second = sampled(CYCLES, 10, 130, 1300).reading;
    is_number(ledger_between(&run, 0, NULL, &first).count.value, 1000, "an interval starts from 0");
    second.reference_ns = 2 * SECOND;
    second.running_ns = SECOND + SECOND / 2;
    struct ledger_interval interval = ledger_between(&run, 0, &first, &second);
    is_number(interval.count.value, 600, "and is scaled by its own running time");
    is_number(interval.samples.value, 30, "with its own samples");
    interval = ledger_between(&run, 0, &first, &first);
    ok(interval.count.known && !interval.count.value, "a sleeping task counts 0");
    second = first;
    second.reference_ns = 2 * SECOND;
    ok(!ledger_between(&run, 0, &first, &second).count.known, "a waiting counter counts nothing");
    second.running_ns = 2 * SECOND;
    second.value = 999;
    ok(!ledger_between(&run, 0, &first, &second).count.known, "nor does one that went backwards");
}

int main(void)
{
    test_counters();
    test_partial_periods();
    test_losses();
    test_throttling();
    test_multiplexing();
    test_clocks();
    test_partial_runs();
    test_whole_machine();
    test_short_twin();
    test_words();
    test_intervals();
    return done_testing();
}
