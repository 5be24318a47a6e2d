/* A report for programs. spec/tables.md describes the keys. */
#include "cli/json.h"
#include "cmd/report/report.h"

static void write_amount(struct json *json, const char *key, struct amount amount, double scale)
{
    if (amount.known && scale != 1)
        json_double(json, key, amount_scaled(amount, scale));
    else
        json_unsigned_if(json, key, amount.known, amount.value);
}

static void write_figures(struct json *json, const struct ledger *ledger, uint64_t samples,
                          struct amount sampled)
{
    double covered;
    json_unsigned(json, "samples", samples);
    write_amount(json, "sampled", sampled, ledger->scale);
    write_amount(json, "total", ledger->total, ledger->scale);
    json_string(json, "total_is", total_is_name(ledger->total_is));
    if (ledger_share(ledger, sampled, &covered))
        json_double(json, "coverage", covered);
    else
        json_null(json, "coverage");
}

static void write_subject(struct json *json, enum profile_by by, const struct frame *frame)
{
    const char *damaged = frame->kind == FRAME_DAMAGED ? frame->name : NULL;
    if (by == PROFILE_BY_CPU) {
        json_signed_if(json, "cpu", frame->cpu >= 0, frame->cpu);
    } else if (by == PROFILE_BY_COMM || by == PROFILE_BY_THREAD) {
        json_string_or_null(json, "comm", damaged ? damaged : frame->comm);
    } else if (by == PROFILE_BY_MODULE) {
        json_string_or_null(json, "module", damaged ? damaged : frame->module);
    } else {
        json_string_or_null(json, "module", frame->module);
        json_string_or_null(json, "function", damaged ? damaged : frame->function);
    }

    if (by == PROFILE_BY_THREAD) {
        json_signed_if(json, "pid", frame->pid >= 0, frame->pid);
        json_signed_if(json, "tid", frame->tid >= 0, frame->tid);
    } else if (by == PROFILE_BY_LINE) {
        json_string_or_null(json, "file", frame->file);
        json_unsigned_if(json, "line", frame->line, frame->line);
    } else if (by == PROFILE_BY_ADDRESS) {
        json_string_or_null(json, "build_id", frame->build_id);
        if (frame->marks & FRAME_HAS_OFFSET)
            json_hex(json, "offset", frame->offset);
        else
            json_null(json, "offset");
    }
    json_bool(json, "damaged", damaged);
}

static void write_row(struct json *json, const struct section *section,
                      const struct profile_row *row)
{
    double scale = section->coverage.ledger.scale;
    struct share self = share_of(&row->self, &section->table.total);
    struct share inclusive = share_of(&row->inclusive, &section->table.total);
    json_begin_object(json, NULL);
    write_subject(json, section->table.by, &row->frame);
    json_unsigned(json, "samples", row->self.samples);
    write_amount(json, "sampled", section_amount(section, row->self.sampled), scale);
    json_double(json, "share", self.value);
    json_double(json, "share_low", self.low);
    json_double(json, "share_high", self.high);
    json_unsigned(json, "inclusive_samples", row->inclusive.samples);
    write_amount(json, "inclusive_sampled", section_amount(section, row->inclusive.sampled), scale);
    json_double(json, "inclusive_share", inclusive.value);
    json_double(json, "inclusive_share_low", inclusive.low);
    json_double(json, "inclusive_share_high", inclusive.high);
    json_end_object(json);
}

static void write_warning(void *json, const char *key, const char *text)
{
    json_begin_object(json, NULL);
    json_string(json, "key", key);
    json_string(json, "text", text);
    json_end_object(json);
}

static void write_section(struct json *json, const struct report *report,
                          const struct section *section)
{
    const struct ledger *whole = &section->coverage.ledger;
    const struct ledger filtered = {.scale = whole->scale, .total_is = TOTAL_UNKNOWN};
    const struct weight *total = &section->table.total;
    json_begin_object(json, NULL);
    json_string(json, "event", section->event);
    json_string(json, "unit", section->unit);
    json_unsigned(json, "runs", section->coverage.runs);
    write_figures(json, report->filter ? &filtered : whole, total->samples,
                  section_amount(section, total->sampled));
    json_double(json, "effective_samples", weight_effective_samples(total));
    if (report->filter) {
        json_begin_object(json, "unfiltered");
        write_figures(json, whole, whole->samples.value, whole->terms[TERM_SAMPLED]);
        json_end_object(json);
    } else {
        json_null(json, "unfiltered");
    }

    json_begin_array(json, "warnings");
    report_warnings(report, section, write_warning, json);
    json_end_array(json);
    json_unsigned(json, "row_count", section->table.rows.count);
    json_begin_array(json, "rows");
    for (size_t i = 0; i < section->table.rows.count && (!report->limit || i < report->limit); i++)
        write_row(json, section, &section->table.rows.items[i]);
    json_end_array(json);
    json_end_object(json);
}

void report_write_json(const struct report *report, struct output *output)
{
    struct json json = {.output = output, .pretty = true};
    json_begin_object(&json, NULL);
    json_string(&json, "by", BY_NAMES[report->by]);
    json_string(&json, "filter", report->filter);
    json_begin_array(&json, "events");
    for (size_t i = 0; i < report->sections.count; i++)
        write_section(&json, report, &report->sections.items[i]);
    json_end_array(&json);
    json_end_object(&json);
}
