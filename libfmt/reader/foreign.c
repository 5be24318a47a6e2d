#include "reader/foreign.h"

#include "base/array.h"

#include <string.h>
#include <zlib.h>

struct signature {
    const char *bytes;
    size_t size;
    const char *reason;
};

#define SIGNATURE(bytes, reason) \
    { \
        bytes, sizeof(bytes) - 1, reason \
    }
#define PERF_DATA "it is a perf.data file, not a tally recording; convert it with `tally import`"
#define PACKED(tool) "it is compressed with " tool ", not a tally recording; decompress it first"
#define MANGLED(how) \
    "it is a tally recording mangled by a text-mode transfer (" how "); copy it again as binary"

static const struct signature formats[] = {
    SIGNATURE("PERFILE2", PERF_DATA),
    SIGNATURE("2ELIFREP", PERF_DATA),
    SIGNATURE("PERFFILE", PERF_DATA),
    SIGNATURE("# started on ", "it is the output of perf stat, not a tally recording; "
                               "convert it with `tally import`"),
    SIGNATURE("\x1f\x8b\x08", PACKED("gzip")),
    SIGNATURE("\x28\xb5\x2f\xfd", PACKED("zstd")),
    SIGNATURE("\3757zXZ\0", PACKED("xz")),
    SIGNATURE("BZh", PACKED("bzip2")),
    SIGNATURE("PK\3\4", PACKED("zip")),
    SIGNATURE("\177ELF", "it is a program or a library, not a tally recording"),
};

static const struct signature manglings[] = {
    SIGNATURE("\x89T\n", MANGLED("CRLF became LF")),
    SIGNATURE("\x89T\r\r\n", MANGLED("LF became CRLF")),
    SIGNATURE("\x89T\r\r\1", MANGLED("LF became CR")),
    SIGNATURE("\x89T\r\1", MANGLED("CRLF became CR")),
    SIGNATURE("\x09T\r\n", MANGLED("high bits were cleared")),
    SIGNATURE("?T\r\n", MANGLED("it was converted to ASCII")),
    SIGNATURE("\xc2\x89T", MANGLED("it was converted to UTF-8")),
    SIGNATURE("\xe2\x80\xb0T", MANGLED("it was converted to UTF-8")),
    SIGNATURE("\xef\xbf\xbdT", MANGLED("it was converted to UTF-8")),
    SIGNATURE("\x89T\r\n", "it starts like a tally recording, but has no readable chunk; if it was "
                           "copied in text mode, copy it again as binary"),
};

static const char *match(const struct signature *signatures, size_t count, const uint8_t *opening,
                         size_t size)
{
    for (const struct signature *next = signatures; next < signatures + count; next++)
        if (size >= next->size && memcmp(opening, next->bytes, next->size) == 0)
            return next->reason;
    return NULL;
}

const char *foreign_format(const uint8_t *opening, size_t size)
{
    return match(formats, COUNT_OF(formats), opening, size);
}

const char *mangled_or_unknown(const uint8_t *opening, size_t size)
{
    /* Windows PowerShell's `>` does this. What the first byte becomes depends on its code page. */
    if (size >= 8 && memcmp(opening, "\xff\xfe", 2) == 0 && memcmp(opening + 4, "T\0\r\0", 4) == 0)
        return MANGLED("it was converted to UTF-16");
    const char *reason = match(manglings, COUNT_OF(manglings), opening, size);
    return reason ? reason : "it is not a tally recording";
}

bool gained_carriage_returns(const struct chunk_header *header, const uint8_t *bytes, size_t size)
{
    uLong crc = 0;
    size_t kept = 0;
    size_t at = 0;
    for (; at < size && kept < header->length; at++) {
        if (bytes[at] == '\r' && at + 1 < size && bytes[at + 1] == '\n')
            continue;
        crc = crc32(crc, bytes + at, 1);
        kept++;
    }
    return at > kept && kept == header->length && crc == header->payload_crc;
}
