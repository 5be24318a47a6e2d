#include "analysis/ledger_verdict.h"

#include "support/number.h"

static void explain_missing_counter(const struct ledger *ledger, struct ledger_words *words)
{
    bool is_import = ledger->evidence.origin == TALLY_ORIGIN_PERF_DATA;
    say(words->verdict, "%s: %s", ledger->total.known ? "lower bound" : "no true total",
        is_import ? "perf record kept samples, but no counter" : "the run holds no counter for it");
    if (!ledger->total.known && ledger->evidence.frequency)
        say(words->verdict, ", and periods in frequency mode can add up to more or less than it");
    if (is_import)
        say(words->advice, "Record with tally record to get the true total.");
}

void ledger_explain_total(const struct ledger *ledger, struct ledger_words *words)
{
    char size[AMOUNT_TEXT_SIZE];
    char *verdict = words->verdict;
    switch (ledger->basis) {
    case BASIS_COUNTER:
        say(verdict, "true total (exact)");
        break;
    case BASIS_RUSAGE:
        say(verdict, "true total (exact, from getrusage)");
        break;
    case BASIS_UNVISITED:
        say(verdict, "true total (exact): nothing ran on its CPUs");
        break;
    case BASIS_SCALED:
        say(verdict, "estimate, scaled up from %s counted in %.2f%% of the time",
            ledger_size(ledger, ledger->raw_count, size), ledger->percent_running);
        say(words->advice, FEWER_EVENTS);
        break;
    case BASIS_FOREIGN:
        say(verdict, "estimate: the tool that counted it scaled, averaged or rounded it");
        break;
    case BASIS_NO_COUNTER:
        explain_missing_counter(ledger, words);
        break;
    case BASIS_CUT_SHORT:
        say(verdict, "%s: ", ledger->total.known ? "lower bound" : "no true total");
        if (ledger->raw_count.known)
            say(verdict, "the last reading is from %s into the run",
                number_duration(ledger->evidence.as_of_ns).text);
        else
            say(verdict, "the run's last reading is missing");
        break;
    case BASIS_PARTIAL:
        say(verdict, "lower bound: the counter missed part of the run");
        break;
    case BASIS_THROTTLED:
        say(verdict, "lower bound: the counter stopped while sampling was throttled");
        say(words->advice, "Sample less often, or leave a counter free to keep the true total.");
        break;
    case BASIS_MAYBE_THROTTLED:
        say(verdict, "lower bound: the only counter may have been throttled unseen");
        break;
    case BASIS_NEVER_RAN:
        if (ledger->evidence.had_to_wait) {
            say(verdict, "it never got its turn on a counter");
            say(words->advice, FEWER_EVENTS);
        } else if (ledger->evidence.had_no_work) {
            say(verdict, "the workload never ran while and where this was counted");
        } else {
            say(verdict, "its counter never ran");
        }
        break;
    case BASIS_KERNEL_ONLY:
        say(verdict, "it happens only in the kernel, which was excluded");
        break;
    case BASIS_NOT_SUPPORTED:
        say(verdict, "the kernel that recorded this would not count it");
        break;
    case BASIS_FILTERED:
        say(verdict, "no true total: counters cover whole runs, not filtered samples");
        break;
    }
    if (ledger->evidence.was_denied_kernel && ledger->total.known)
        say(verdict, ", " LEDGER_USER_MODE);
}
