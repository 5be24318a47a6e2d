/* The importer of perf.data files. */
#include "fuzz/fuzz.h"
#include "fuzz/imported.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (looks_like_perf_data(bytes, size))
        check_import(bytes, size);
    return 0;
}
