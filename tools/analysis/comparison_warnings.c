/* Reasons to doubt that the sides differ only in what was meant to be compared. */
#include "analysis/comparison_work.h"

#include "support/memory.h"

#include <inttypes.h>
#include <math.h>

#define MAX_WARNINGS 20
#define LOW_COVERAGE 0.5
#define UNNAMED_TOLERANCE 0.2

static const struct {
    const char *fact; /* NULL for the command */
    const char *plural;
    bool of_machine; /* then it should be the same on all sides, and not just within each */
} TRAIT_KINDS[TRAITS] = {
    [TRAIT_CPU_MODEL] = {TALLY_FACT_CPU_MODEL, "CPU models", true},
    [TRAIT_CPU_COUNT] = {TALLY_FACT_CPU_COUNT, "CPU counts", true},
    [TRAIT_ARCH] = {TALLY_FACT_ARCH, "architectures", true},
    [TRAIT_KERNEL] = {TALLY_FACT_KERNEL, "kernels", true},
    [TRAIT_GOVERNOR] = {TALLY_FACT_GOVERNOR, "governors", true},
    [TRAIT_HOST] = {TALLY_FACT_HOST, "hosts", true},
    [TRAIT_COMMAND] = {NULL, "commands", false},
    [TRAIT_BUILD] = {TALLY_FACT_PROGRAM_BUILD_ID, "builds of the program", false},
};

static void note_trait(struct names *names, struct trait *trait, const char *value)
{
    if (!value || !*value || trait->other)
        return;
    if (!trait->first)
        trait->first = names_keep(names, value);
    else if (strcmp(trait->first, value) != 0)
        trait->other = names_keep(names, value);
}

/* The run before may itself have kept every CPU busy, and the recorder is one task more. */
static bool began_busy(const struct tally_run *run)
{
    const char *load = tally_pair_find(run->facts, run->fact_count, TALLY_FACT_LOAD);
    const char *cpus = tally_pair_find(run->facts, run->fact_count, TALLY_FACT_CPU_COUNT);
    return load && cpus && strtod(load, NULL) > strtod(cpus, NULL) + 1;
}

void comparison_note_traits(struct comparison *comparison)
{
    struct comparison_work *work = comparison->work;
    const struct tally_run *run = work->run;
    struct buffer command = {0};
    for (size_t i = 0; i < run->command_count; i++)
        buffer_printf(&command, "%s%s", i ? " " : "", run->command[i]);
    for (size_t i = 0; i < TRAITS; i++) {
        const char *fact = TRAIT_KINDS[i].fact;
        note_trait(&work->names, &work->traits.items[work->side].traits[i],
                   fact ? tally_pair_find(run->facts, run->fact_count, fact)
                        : must_have(buffer_text(&command)));
    }
    buffer_free(&command);

    uint32_t number;
    size_t known = work->run_ids.keys.count;
    must(interner_add(&work->run_ids, run->id, sizeof run->id, &number));
    work->shared_runs += number < known;
    work->busy_runs += began_busy(run);
}

void comparison_note_setup(struct comparison *comparison, struct metric_side *side,
                           const struct tally_event *event)
{
    const struct tally_attr *attr = event->granted;
    if (!attr)
        return;
    struct buffer text = {0};
    buffer_add_text(&text, attr->flags & TALLY_ATTR_EXCLUDE_KERNEL ? "user space only"
                           : attr->flags & TALLY_ATTR_EXCLUDE_USER ? "kernel only"
                                                                   : "user space and kernel");
    if (!(event->flags & TALLY_EVENT_SAMPLED))
        buffer_add_text(&text, ", not sampled");
    else if (attr->flags & TALLY_ATTR_FREQ)
        buffer_printf(&text, ", %" PRIu64 " Hz", attr->sample_period);
    else
        buffer_printf(&text, ", period %" PRIu64, attr->sample_period);
    note_trait(&comparison->work->names, &side->setup, must_have(buffer_text(&text)));
    buffer_free(&text);
}

static void warn(struct comparison *comparison, char *text)
{
    if (comparison->warnings.count < MAX_WARNINGS) {
        must(array_push(&comparison->warnings, text));
        return;
    }
    free(text);
    if (comparison->warnings.count == MAX_WARNINGS)
        must(array_push(&comparison->warnings, must_copy("further warnings are not shown")));
}

static const char *name_of(const struct comparison *comparison, size_t side)
{
    return comparison->sides.items[side].name;
}

static void warn_of_left_out(struct comparison *comparison, const struct comparison_side *side)
{
    static const char *const statuses[] = {[TALLY_RUN_FAILED] = "failed",
                                           [TALLY_RUN_INCOMPLETE] = "incomplete",
                                           [TALLY_RUN_DAMAGED] = "damaged"};
    for (size_t status = TALLY_RUN_FAILED; status < COUNT_OF(statuses); status++) {
        size_t count = side->left_out[status];
        if (count)
            warn(comparison, must_format("%s: left out %zu %s run%s", side->name, count,
                                         statuses[status], count == 1 ? "" : "s"));
    }
}

static bool differs(const struct trait *baseline, const struct trait *candidate)
{
    return baseline->first && candidate->first && baseline->first != candidate->first;
}

static void warn_of_traits(struct comparison *comparison, size_t side)
{
    for (size_t i = 0; i < TRAITS; i++) {
        const struct trait *baseline = &comparison->work->traits.items[0].traits[i];
        const struct trait *trait = &comparison->work->traits.items[side].traits[i];
        if (trait->other)
            warn(comparison, must_format("%s mixes runs with different %s: '%s' and '%s'",
                                         name_of(comparison, side), TRAIT_KINDS[i].plural,
                                         trait->first, trait->other));
        else if (TRAIT_KINDS[i].of_machine && differs(baseline, trait))
            warn(comparison,
                 must_format("the machines differ in their %s: '%s' in %s, '%s' in %s",
                             TRAIT_KINDS[i].plural, baseline->first, name_of(comparison, 0),
                             trait->first, name_of(comparison, side)));
    }
}

static void warn_of_event(struct comparison *comparison, const struct metric *metric, size_t side)
{
    const struct metric_side *baseline = &metric->sides.items[0];
    const struct metric_side *own = &metric->sides.items[side];
    const char *name = name_of(comparison, side);
    size_t runs = comparison->sides.items[side].runs;
    if (own->runs < runs)
        warn(comparison,
             must_format("the events differ: %s was not %s in %zu of the %zu runs of %s",
                         metric->name, metric->kind == METRIC_TOTAL ? "counted" : "sampled",
                         runs - own->runs, runs, name));
    if (own->unusable)
        warn(comparison,
             must_format("%s: %s has no %s in %zu of %zu runs, which its rows leave out", name,
                         metric->name, metric->kind == METRIC_TOTAL ? "true total" : "known costs",
                         own->unusable, own->runs));
    if (own->estimates)
        warn(comparison, must_format("%s: the total of %s is an estimate in %zu of %zu runs", name,
                                     metric->name, own->estimates, own->runs));
    if (own->setup.other)
        warn(comparison,
             must_format("the events differ within %s: %s was recorded as (%s) and as (%s)", name,
                         metric->name, own->setup.first, own->setup.other));
    else if (differs(&baseline->setup, &own->setup))
        warn(comparison,
             must_format("the events differ: %s was recorded as (%s) in %s and (%s) in %s",
                         metric->name, baseline->setup.first, name_of(comparison, 0),
                         own->setup.first, name));
}

static double fraction(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

/* Comparisons with an unknown fraction are false, so that draws no warning. */
static void warn_of_samples(struct comparison *comparison, const struct metric *metric, size_t side)
{
    const struct metric_side *both[] = {&metric->sides.items[0], &metric->sides.items[side]};
    double coverage[2];
    double unnamed[2];
    for (size_t i = 0; i < 2; i++) {
        coverage[i] = fraction(both[i]->sampled, both[i]->total);
        unnamed[i] = fraction((double)both[i]->unnamed, (double)both[i]->samples);
    }
    bool unequal = fabs(coverage[1] - coverage[0]) > COVERAGE_TOLERANCE * coverage[0];
    if (unequal || coverage[1] < LOW_COVERAGE)
        warn(comparison,
             must_format("coverage %s: samples account for %s of %s in %s and %s in %s, and "
                         "functions are compared by their samples alone",
                         unequal ? "differs" : "is low", number_percent(coverage[0]).text,
                         metric->name, name_of(comparison, 0), number_percent(coverage[1]).text,
                         name_of(comparison, side)));
    if (fabs(unnamed[1] - unnamed[0]) > UNNAMED_TOLERANCE)
        warn(comparison,
             must_format("%s of the %s samples have no function name in %s, but %s in %s; "
                         "`tally symbolize` can add names",
                         number_percent(unnamed[0]).text, metric->name, name_of(comparison, 0),
                         number_percent(unnamed[1]).text, name_of(comparison, side)));
}

static void warn_of_load(struct comparison *comparison)
{
    const struct comparison_work *work = comparison->work;
    bool times_moved = false;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct comparison_row *row = &comparison->rows.items[i];
        times_moved |= comparison_is_significant(row) && strcmp(row->unit, "ns") == 0;
    }
    if (times_moved && work->busy_runs)
        warn(comparison,
             must_format("the machine was overloaded when %zu of the %zu runs began, and that "
                         "alone changes times; record on a quiet one, or compare a count with -e",
                         work->busy_runs, work->run_sides.count));
}

void comparison_warn(struct comparison *comparison)
{
    struct comparison_work *work = comparison->work;
    size_t sides = comparison->sides.count;
    for (size_t side = 0; side < sides; side++)
        warn_of_left_out(comparison, &comparison->sides.items[side]);
    if (work->shared_runs)
        warn(comparison, must_format("the sides have %zu run%s in common, which hides differences",
                                     work->shared_runs, work->shared_runs == 1 ? "" : "s"));
    for (size_t side = 0; side < sides; side++)
        warn_of_traits(comparison, side);
    warn_of_load(comparison);
    for (size_t i = 0; i < work->metrics.count; i++) {
        const struct metric *metric = &work->metrics.items[i];
        for (size_t side = 0; side < sides && metric->kind >= METRIC_TOTAL; side++) {
            warn_of_event(comparison, metric, side);
            if (side && metric->kind == METRIC_FUNCTION)
                warn_of_samples(comparison, metric, side);
        }
    }
}
