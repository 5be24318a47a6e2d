/* The events that mark a place: tracepoints in the kernel, and breakpoints on an address. */
#include "live/event_parser.h"

#include "live/event_names.h"
#include "support/memory.h"
#include "support/number.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>

static bool fail_unreadable(struct event_parser *parser, const struct written_event *event,
                            int error)
{
    char *explanation = tracing_explain(parser->roots, error);
    parser_fail(parser, "%s: %s", event->text, explanation);
    free(explanation);
    return false;
}

static bool fires_in_user_mode(const struct event_parser *parser, const char *subsystem,
                               const char *name)
{
    if (strcmp(subsystem, "syscalls") == 0)
        return true;
    char *entry = must_format(":%s/%s ", subsystem, name);
    bool is_uprobe = kernel_file_holds(entry, "%s/uprobe_events", tracing_root(parser->roots));
    free(entry);
    return is_uprobe;
}

static bool add_tracepoint(struct event_parser *parser, const struct written_event *event,
                           char *subsystem, struct event_list *specs)
{
    char *name = strchr(subsystem, ':');
    *name++ = '\0';
    int64_t id;
    if (!kernel_file_number(&id, "%s/events/%s/%s/id", tracing_root(parser->roots), subsystem,
                            name))
        return errno == ENOENT
                   ? parser_fail(parser, "%s:%s cannot be counted: it has no ID", subsystem, name)
                   : fail_unreadable(parser, event, errno);
    struct event_spec *spec = resolve_add(event, PERF_TYPE_TRACEPOINT, "tracepoint", specs);
    spec->kind = EVENT_TRACEPOINT;
    spec->attr.config = (uint64_t)id;
    spec->fires_in_user_mode = fires_in_user_mode(parser, subsystem, name);
    const char *after_name = event->text + strlen(event->word) + 1 + strlen(event->detail);
    free(spec->name);
    spec->name = must_format("%s:%s%s", subsystem, name, after_name);
    return true;
}

static bool fail_unknown_tracepoint(struct event_parser *parser, const struct written_event *event)
{
    char *typed = must_format("%s:%s", event->word, event->detail);
    /* sched:switch and raw_syscalls:read most likely mean the names that end in that way. */
    char *ending = must_format("*%s", event->detail);
    struct name_list names = tracepoint_names(parser->roots, event->word, ending);
    if (names.count) {
        parser_fail(parser, "unknown tracepoint '%s'; did you mean %s?", typed, names.items[0]);
        name_list_free(&names);
    } else {
        names = tracepoint_names(parser->roots, "*", "*");
        parser_fail_unknown(parser, must_format("unknown tracepoint '%s'", typed), typed, &names,
                            "`tally events tracepoint` lists them");
    }
    free(ending);
    free(typed);
    return false;
}

bool resolve_tracepoints(struct event_parser *parser, const struct written_event *event,
                         struct event_list *specs)
{
    struct name_list names = tracepoint_names(parser->roots, event->word, event->detail);
    if (!names.count)
        return errno ? fail_unreadable(parser, event, errno)
                     : fail_unknown_tracepoint(parser, event);
    bool is_sound = resolve_only_common_terms(parser, event);
    for (size_t i = 0; is_sound && i < names.count; i++)
        is_sound = add_tracepoint(parser, event, names.items[i], specs);
    name_list_free(&names);
    return is_sound;
}

bool resolve_breakpoint(struct event_parser *parser, const struct written_event *event,
                        struct event_list *specs)
{
    uint64_t address;
    if (!number_parse_unsigned(event->detail, &address))
        return parser_fail(parser, "%s: a breakpoint needs an address, as in mem:0x404028/8:w",
                           event->text);

    const char *access = *event->access ? event->access : "rw";
    uint32_t type = (strchr(access, 'r') ? HW_BREAKPOINT_R : 0) |
                    (strchr(access, 'w') ? HW_BREAKPOINT_W : 0) |
                    (strchr(access, 'x') ? HW_BREAKPOINT_X : 0);
    if (access[strspn(access, "rwx")] || type > HW_BREAKPOINT_X)
        return parser_fail(parser, "%s: a breakpoint watches r, w or rw on data, or x on code",
                           event->text);

    uint64_t length = type == HW_BREAKPOINT_X ? sizeof(long) : 4;
    if (*event->length && (!number_parse_unsigned(event->length, &length) || !length))
        return parser_fail(parser, "%s: a breakpoint's length is in bytes, such as 1, 2, 4 or 8",
                           event->text);

    struct event_spec *spec = resolve_add(event, PERF_TYPE_BREAKPOINT, "breakpoint", specs);
    spec->kind = EVENT_BREAKPOINT;
    spec->attr.bp_type = type;
    spec->attr.bp_addr = address;
    spec->attr.bp_len = length;
    return resolve_only_common_terms(parser, event);
}
