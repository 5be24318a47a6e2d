/*
 * A streaming JSON writer. Its output is valid UTF-8 whatever bytes it is given: one that is not
 * valid UTF-8 becomes the four characters \xNN, and controls are escaped as JSON escapes them.
 *
 *     struct json json = {.output = output, .pretty = true};
 *     json_begin_object(&json, NULL);
 *     json_unsigned(&json, "samples", 12);
 *     json_end_object(&json);
 *
 * `key` names the member inside an object, and is NULL anywhere else. A newline follows each
 * outermost value, so several of them without `pretty` are JSON Lines.
 */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "cli/output.h"

struct json {
    struct output *output;
    bool pretty;   /* indented, a value to a line */
    bool for_html; /* escape every <, so that it can stand in a script element */
    /* The rest is private. */
    unsigned depth;
    bool after_value;
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

void json_null(struct json *json, const char *key);
void json_bool(struct json *json, const char *key, bool value);
void json_unsigned(struct json *json, const char *key, uint64_t value);
void json_signed(struct json *json, const char *key, int64_t value);
void json_hex(struct json *json, const char *key, uint64_t value);      /* the string "0x1f" */
void json_double(struct json *json, const char *key, double value);     /* null unless finite */
void json_string(struct json *json, const char *key, const char *text); /* null for NULL */

/* null unless `known`. */
void json_unsigned_if(struct json *json, const char *key, bool known, uint64_t value);
void json_signed_if(struct json *json, const char *key, bool known, int64_t value);

/* null for NULL and for "". */
void json_string_or_null(struct json *json, const char *key, const char *text);

/* An array of strings. */
void json_strings(struct json *json, const char *key, const char *const *texts, size_t count);

/* An object of strings. Of pairs with one key, the first is written. */
void json_pairs(struct json *json, const char *key, const struct tally_pair *pairs, size_t count);

#endif
