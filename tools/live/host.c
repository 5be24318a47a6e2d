#include "live/host.h"

#include "support/kernel_file.h"
#include "support/memory.h"
#include "symbols/binary.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

void host_online_cpus(struct cpu_list *cpus)
{
    char *text = kernel_file_line("/sys/devices/system/cpu/online");
    if (!text || !cpu_list_parse(cpus, text) || !cpus->count) {
        long count = sysconf(_SC_NPROCESSORS_ONLN);
        for (int cpu = 0; cpu == 0 || cpu < count; cpu++)
            must(array_push(cpus, cpu));
    }
    free(text);
}

int64_t host_clock_offset(void)
{
    static const char HEADING[] = "monotonic";
    struct buffer buffer = {0};
    char *at = kernel_file_read(&buffer, "/proc/self/timens_offsets");
    int64_t offset = 0;
    if (at && (at = strstr(at, HEADING))) {
        offset = strtoll(at + strlen(HEADING), &at, 10) * 1000000000;
        offset += strtoll(at, NULL, 10);
    }
    buffer_free(&buffer);
    return offset;
}

/* Only the first CPU's paragraph is read: on a large machine the whole file is slow to make. */
static void add_cpu_model(struct pairs *facts)
{
    static const char *const NAMES[] = {"model name", "cpu", "uarch"};
    static const char *const NUMBERS[] = {"CPU implementer", "CPU part"}; /* all that arm64 gives */
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    struct buffer model = {0};
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 1;) {
        char *value = line;
        char *key = strsep(&value, ":");
        if (!value)
            continue;
        key[strcspn(key, "\t")] = value[strcspn(value, "\n")] = '\0';
        value += strspn(value, " ");
        for (size_t i = 0; i < COUNT_OF(NAMES); i++)
            if (strcmp(key, NAMES[i]) == 0 && !model.size)
                buffer_add_text(&model, value);
        for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
            if (strcmp(key, NUMBERS[i]) == 0)
                buffer_printf(&model, "%s%s %s", model.size ? ", " : "", key, value);
    }
    if (model.size)
        pairs_add(facts, TALLY_FACT_CPU_MODEL, "%s", (char *)must_have(buffer_text(&model)));
    buffer_free(&model);
    free(line);
    fclose(file);
}

static void add_first_word(struct pairs *facts, const char *key, const char *path)
{
    char *text = kernel_file_line("%s", path);
    if (text && *text)
        pairs_add(facts, key, "%.*s", (int)strcspn(text, " "), text);
    free(text);
}

void host_facts(const struct cpu_list *online, struct pairs *facts)
{
    pairs_add(facts, TALLY_FACT_PRODUCER, "tally record %s", TALLY_VERSION);
    struct utsname system;
    if (uname(&system) == 0) {
        pairs_add(facts, TALLY_FACT_HOST, "%s", system.nodename);
        pairs_add(facts, TALLY_FACT_KERNEL, "%s", system.release);
        pairs_add(facts, TALLY_FACT_ARCH, "%s", system.machine);
    }
    add_cpu_model(facts);
    pairs_add(facts, TALLY_FACT_CPU_COUNT, "%zu", online->count);
    char *governor =
        must_format("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor", online->items[0]);
    add_first_word(facts, TALLY_FACT_GOVERNOR, governor);
    free(governor);
    add_first_word(facts, TALLY_FACT_LOAD, "/proc/loadavg");
}

void host_program_facts(const char *path, struct pairs *facts)
{
    char *real = realpath(path, NULL);
    if (real)
        pairs_add(facts, TALLY_FACT_PROGRAM, "%s", real);
    free(real);
    struct binary *binary = binary_open(path, NULL);
    if (binary && *binary_build_id(binary))
        pairs_add(facts, TALLY_FACT_PROGRAM_BUILD_ID, "%s", binary_build_id(binary));
    binary_close(binary);
}
