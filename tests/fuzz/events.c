/* Any text gives either a sound list of events or a reason. Its size chooses the machine. */
#include "fuzz/fuzz.h"
#include "lib/made_up_sysfs.h"
#include "support/memory.h"
#include "tally.h"

#include <math.h>

static void check_list(const struct event_list *list)
{
    REQUIRE(list->count && list->count <= TALLY_MAX_EVENTS && !list->items[0].is_member);
    for (size_t i = 0; i < list->count; i++) {
        const struct event_spec *spec = &list->items[i];
        const struct perf_event_attr *attr = &spec->attr;
        REQUIRE(*spec->name && spec->unit && spec->pmu);
        REQUIRE(isfinite(spec->scale) && spec->scale > 0);
        REQUIRE(!spec->period || !spec->frequency);
        REQUIRE(!attr->exclude_user || !attr->exclude_kernel || !attr->exclude_hv);
        REQUIRE(!spec->is_member || (!spec->sample_read && !attr->pinned));
        REQUIRE(event_spec_same(spec, spec));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = must_have(strndup((const char *)bytes, size));
    struct event_list list = {0};
    char *error;
    if (event_list_parse(&list, text, &made_up_sysfs()[size % MACHINE_COUNT], &error)) {
        REQUIRE(!error);
        check_list(&list);
    } else {
        REQUIRE(error && *error && !list.count);
    }
    event_list_free(&list);
    free(error);
    free(text);
    return 0;
}
