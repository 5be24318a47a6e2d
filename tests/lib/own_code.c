#include "lib/own_code.h"

#include "base/array.h"
#include "lib/tap.h"

#include <inttypes.h>
#include <link.h>
#include <sys/auxv.h>

struct object {
    uint64_t bias, start, end;
    struct binary *binary;
};

static ARRAY(struct object) objects;

static int add_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size, (void)context;
    struct object object = {.bias = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD && (info->dlpi_phdr[i].p_flags & PF_X)) {
            object.start = object.bias + info->dlpi_phdr[i].p_vaddr;
            object.end = object.start + info->dlpi_phdr[i].p_memsz;
        }
    if (object.start == getauxval(AT_SYSINFO_EHDR))
        object.binary = binary_open_vdso(NULL);
    else
        object.binary = binary_open(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe", NULL);
    return !array_push(&objects, object);
}

void own_code_open(void)
{
    dl_iterate_phdr(add_object, NULL);
}

void own_code_close(void)
{
    for (size_t i = 0; i < objects.count; i++)
        binary_close(objects.items[i].binary);
    array_free(&objects);
}

static bool find_code(void *context, uint64_t address, struct unwind_code *code)
{
    (void)context;
    for (size_t i = 0; i < objects.count; i++)
        if (address >= objects.items[i].start && address < objects.items[i].end) {
            code->binary = objects.items[i].binary;
            code->address = address - objects.items[i].bias;
            return true;
        }
    return false;
}

struct own_stack own_code_unwind(const uint64_t *registers, const uint8_t *stack, size_t stack_size,
                                 size_t capacity)
{
    struct own_stack found;
    enum unwind_arch arch = unwind_host_arch();
    struct unwind_sample sample = {arch, unwind_register_mask(arch), registers, stack, stack_size};
    found.end = unwind_stack(&sample, find_code, NULL, found.frames, capacity, &found.count);
    return found;
}

void own_code_describe(const char *what, uint64_t address)
{
    struct unwind_code code = {0};
    if (!find_code(NULL, address, &code) || !code.binary) {
        diag("%s 0x%" PRIx64, what, address);
        return;
    }
    const char *function = binary_function(code.binary, code.address);
    diag("%s 0x%" PRIx64 " of %s, in %s", what, code.address, binary_path(code.binary),
         function ? function : "no known function");
}
