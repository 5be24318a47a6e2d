/* Cuts an event's text into its parts. Nothing here looks at the machine. */
#include "live/event_parser.h"

#include "live/event_names.h"
#include "support/memory.h"
#include "support/number.h"

#include <ctype.h>

#define SPACES " \t\r\n"
#define WORD_ENDS ",{}/:='" SPACES

static const char *keep(struct event_parser *parser, const char *start, size_t length)
{
    return must_have(arena_copy(&parser->arena, start, length));
}

static const char *take_until(struct event_parser *parser, const char *ends)
{
    size_t length = strcspn(parser->at, ends);
    parser->at += length;
    return keep(parser, parser->at - length, length);
}

static bool take_exactly(struct event_parser *parser, char wanted)
{
    if (*parser->at != wanted)
        return false;
    parser->at++;
    return true;
}

static bool consists_of(const char *text, size_t length, const char *letters)
{
    return length && strspn(text, letters) >= length;
}

bool raw_event_named(const char *name, uint64_t *config)
{
    if (name[0] != 'r')
        return false;
    char *number = must_format("%s%s", strncmp(name + 1, "0x", 2) == 0 ? "" : "0x", name + 1);
    bool is_raw = number_parse_unsigned(number, config);
    free(number);
    return is_raw;
}

bool syntax_take(struct event_parser *parser, char wanted)
{
    parser->at += strspn(parser->at, SPACES);
    if (!take_exactly(parser, wanted))
        return false;
    parser->at += strspn(parser->at, SPACES);
    return true;
}

bool syntax_unexpected(struct event_parser *parser, const char *wanted)
{
    if (!*parser->at)
        return parser_fail(parser, "'%.200s' ends where %s should follow", parser->text, wanted);
    return parser_fail(parser, "in '%.200s', %s should stand at '%.40s'", parser->text, wanted,
                       parser->at);
}

bool syntax_take_modifiers(struct event_parser *parser, const char **modifiers)
{
    *modifiers = take_until(parser, WORD_ENDS);
    if (!**modifiers)
        return syntax_unexpected(parser, "a modifier");
    if (consists_of(*modifiers, strlen(*modifiers), MODIFIER_LETTERS))
        return true;
    return parser_fail(parser,
                       "unknown modifier in ':%.40s'; there are u (user), k (kernel), "
                       "h (hypervisor), p (precise), S (sample the group) and D (pinned)",
                       *modifiers);
}

static bool take_value(struct event_parser *parser, const char **value)
{
    bool is_quoted = take_exactly(parser, '\'');
    *value = take_until(parser, is_quoted ? "'" : ",{}/'" SPACES);
    if (is_quoted && !take_exactly(parser, '\''))
        return syntax_unexpected(parser, "a closing quote");
    return **value || syntax_unexpected(parser, "a value");
}

static bool take_terms(struct event_parser *parser, struct term **link)
{
    do {
        struct term *term = must_have(arena_alloc(&parser->arena, 1, sizeof *term));
        term->key = take_until(parser, WORD_ENDS);
        if (!*term->key)
            return syntax_unexpected(parser, "a term such as period=1000");
        if (syntax_take(parser, '=') && !take_value(parser, &term->value))
            return false;
        *link = term;
        link = &term->next;
    } while (syntax_take(parser, ','));
    return true;
}

bool syntax_split_terms(struct event_parser *parser, const char *text, struct term **terms)
{
    const char *outer_text = parser->text;
    const char *outer_at = parser->at;
    parser->text = parser->at = text;
    bool is_sound = take_terms(parser, terms) && (!*parser->at || syntax_unexpected(parser, "','"));
    parser->text = outer_text;
    parser->at = outer_at;
    return is_sound;
}

/* [/LENGTH][:ACCESS], after a breakpoint's address. */
static void take_breakpoint(struct event_parser *parser, struct written_event *event)
{
    if (parser->at[0] == '/' && isdigit((unsigned char)parser->at[1])) {
        parser->at++;
        event->length = take_until(parser, WORD_ENDS);
    }
    if (parser->at[0] == ':' && consists_of(parser->at + 1, 1, "rwx")) {
        parser->at++;
        event->access = take_until(parser, WORD_ENDS);
    }
}

/* After WORD comes a colon: does it start modifiers, or a tracepoint's name or an address? */
static bool has_detail(const struct event_parser *parser, const char *word)
{
    const char *next = parser->at + 1;
    size_t length = strcspn(next, WORD_ENDS);
    uint64_t config;
    return length && !consists_of(next, length, MODIFIER_LETTERS) && !generic_event_named(word) &&
           !cache_event_named(word, &config);
}

bool syntax_take_event(struct event_parser *parser, struct written_event *event)
{
    const char *start = parser->at;
    *event = (struct written_event){
        .detail = "", .length = "", .access = "", .terms_text = "", .modifiers = ""};
    event->word = take_until(parser, WORD_ENDS);
    if (!*event->word)
        return syntax_unexpected(parser, "an event's name");

    if (*parser->at == ':' && has_detail(parser, event->word)) {
        parser->at++;
        event->detail = take_until(parser, WORD_ENDS);
        if (strcmp(event->word, "mem") == 0)
            take_breakpoint(parser, event);
    }
    event->has_slashes = take_exactly(parser, '/');
    if (event->has_slashes) {
        const char *terms = parser->at;
        if (*parser->at != '/' && !take_terms(parser, &event->terms))
            return false;
        event->terms_text = keep(parser, terms, (size_t)(parser->at - terms));
        if (!take_exactly(parser, '/'))
            return syntax_unexpected(parser, "a closing '/'");
    }
    bool has_modifiers =
        take_exactly(parser, ':') || (event->has_slashes && strcspn(parser->at, WORD_ENDS));
    if (has_modifiers && !syntax_take_modifiers(parser, &event->modifiers))
        return false;
    event->text = keep(parser, start, (size_t)(parser->at - start));
    return true;
}
