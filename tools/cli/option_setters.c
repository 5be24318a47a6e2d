#include "cli/options.h"

#include "support/memory.h"
#include "support/number.h"

#include <stdio.h>

/* What a setter wanted instead. It is used once, just before the command exits. */
static char wanted[256];

const char *option_flag(const struct option_spec *option, const char *value, void *field)
{
    (void)option, (void)value;
    *(bool *)field = true;
    return NULL;
}

const char *option_flag_off(const struct option_spec *option, const char *value, void *field)
{
    (void)option, (void)value;
    *(bool *)field = false;
    return NULL;
}

const char *option_text(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    *(const char **)field = value;
    return NULL;
}

const char *option_texts(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    must(array_push((text_list *)field, value));
    return NULL;
}

static const char *describe_range(const struct option_spec *option)
{
    snprintf(wanted, sizeof wanted, "a whole number from %s %s%s",
             number_grouped_signed(option->min).text, option->max ? "to " : "up",
             option->max ? number_grouped_signed(option->max).text : "");
    return wanted;
}

const char *option_integer(const struct option_spec *option, const char *value, void *field)
{
    int64_t number;
    if (!number_parse_signed(value, &number) || number < option->min ||
        (option->max && number > option->max))
        return describe_range(option);
    *(int64_t *)field = number;
    return NULL;
}

const char *option_count(const struct option_spec *option, const char *value, void *field)
{
    uint64_t number;
    if (!number_parse_count(value, &number) || number < (uint64_t)option->min ||
        (option->max && number > (uint64_t)option->max))
        return describe_range(option);
    *(uint64_t *)field = number;
    return NULL;
}

const char *option_percent(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    return number_parse_percent(value, field) ? NULL : "a percentage, such as 5% or 0.5%";
}

const char *option_choice(const struct option_spec *option, const char *value, void *field)
{
    const char *const *choices = option->choices;
    wanted[0] = '\0';
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], value) == 0) {
            memcpy(field, &i, sizeof i);
            return NULL;
        }
        const char *joint = choices[i + 1] ? ", " : " or ";
        size_t size = strlen(wanted);
        snprintf(wanted + size, sizeof wanted - size, "%s%s", i ? joint : "", choices[i]);
    }
    return wanted;
}

const char *option_label(const struct option_spec *option, const char *value, void *field)
{
    (void)option;
    size_t key_size = strcspn(value, "=");
    if (!key_size || !value[key_size])
        return "KEY=VALUE";
    label_list *labels = field;
    must(array_reserve(labels, labels->count + 1));
    labels->items[labels->count++] =
        (struct tally_pair){must_format("%.*s", (int)key_size, value), value + key_size + 1};
    return NULL;
}

void label_list_free(label_list *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        free((void *)labels->items[i].key);
    array_free(labels);
}
