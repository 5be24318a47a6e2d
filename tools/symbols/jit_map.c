#include "symbols/jit_map.h"

#include "base/interner.h"
#include "support/clock.h"
#include "support/memory.h"
#include "symbols/hex_field.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILE_SIZE (512 << 20)
#define MAX_LINE (1 << 16)
#define TAIL_SIZE 128

/* Code is filed in the one or two cells that it touches, on a grid whose cells are big enough. */
#define GRIDS 6
#define CELL_BITS(grid) (10 + 4 * (grid))

struct code {
    uint64_t start;
    uint64_t size;
    uint64_t written_after; /* its line appeared between these two times */
    uint64_t written_by;
    uint32_t name;
};

struct filing {
    uint32_t code;
    uint32_t older; /* 1 + the position of the cell's previous filing, or 0 */
};

struct jit_map {
    char *path;
    uid_t owner;
    int64_t started_ns;

    int descriptor;
    uint64_t read_at; /* when it was last read; 0 if never */
    off_t consumed;
    char tail[TAIL_SIZE]; /* the last bytes consumed, by which a rewritten file is noticed */
    size_t tail_size;

    ARRAY(struct code) codes;
    struct interner names;
    struct interner cells;
    ARRAY(uint32_t) newest; /* per cell: 1 + the position of its last filing */
    ARRAY(struct filing) filings;
};

struct jit_map *jit_map_open(const char *path, uid_t owner, int64_t started_ns)
{
    struct jit_map *map = must_alloc(1, sizeof *map);
    map->path = must_copy(path);
    map->owner = owner;
    map->started_ns = started_ns;
    map->descriptor = -1;
    return map;
}

static void forget(struct jit_map *map)
{
    array_free(&map->codes);
    array_free(&map->newest);
    array_free(&map->filings);
    interner_free(&map->names);
    interner_free(&map->cells);
    map->consumed = 0;
    map->tail_size = 0;
}

void jit_map_close(struct jit_map *map)
{
    if (!map)
        return;
    forget(map);
    if (map->descriptor >= 0)
        close(map->descriptor);
    free(map->path);
    free(map);
}

static uint64_t cell_key(uint64_t address, unsigned grid)
{
    return address >> CELL_BITS(grid) << 3 | grid;
}

static void file_code(struct jit_map *map, uint64_t key)
{
    uint32_t cell;
    must(interner_add(&map->cells, &key, sizeof key, &cell));
    must(array_resize(&map->newest, map->cells.keys.count));
    struct filing filing = {(uint32_t)map->codes.count, map->newest.items[cell]};
    must(array_push(&map->filings, filing));
    map->newest.items[cell] = (uint32_t)map->filings.count;
}

static void add_line(struct jit_map *map, char *line, uint64_t written_by)
{
    struct code code = {.written_after = map->read_at, .written_by = written_by};
    if (!hex_field_take(&line, &code.start) || !hex_field_take(&line, &code.size))
        return;
    size_t length = strcspn(line, "\r");
    unsigned grid = 0;
    while (grid < GRIDS && code.size > UINT64_C(1) << CELL_BITS(grid))
        grid++;
    if (!length || !code.size || grid == GRIDS)
        return;
    must(interner_add(&map->names, line, length, &code.name));
    uint64_t first = cell_key(code.start, grid), last = cell_key(code.start + code.size - 1, grid);
    file_code(map, first);
    if (last != first)
        file_code(map, last);
    must(array_push(&map->codes, code));
}

/* Only whole lines: the last may be half written. One that is too long loses its name's end. */
static void read_lines(struct jit_map *map, off_t size, uint64_t written_by)
{
    char *block = must_alloc(MAX_LINE + 1, 1);
    while (map->consumed < size) {
        size_t wanted = size - map->consumed < MAX_LINE ? (size_t)(size - map->consumed) : MAX_LINE;
        ssize_t got = pread(map->descriptor, block, wanted, map->consumed);
        if (got <= 0)
            break;
        char *line = block;
        if (map->consumed == 0 && got >= 3 && memcmp(block, "\xef\xbb\xbf", 3) == 0)
            line += 3;
        if (got == MAX_LINE && !memchr(block, '\n', MAX_LINE))
            block[MAX_LINE - 1] = '\n';
        for (char *end; (end = memchr(line, '\n', (size_t)(block + got - line))); line = end + 1) {
            *end = '\0';
            add_line(map, line, written_by);
        }
        if (line == block)
            break;
        map->consumed += line - block;
    }
    free(block);
}

static bool read_tail(const struct jit_map *map, char tail[TAIL_SIZE])
{
    off_t at = map->consumed - (off_t)map->tail_size;
    return pread(map->descriptor, tail, map->tail_size, at) == (ssize_t)map->tail_size;
}

/* Keeps the file that it has if the path leads nowhere: a process's root goes when it exits. */
static bool open_current_file(struct jit_map *map, struct stat *status)
{
    struct stat named;
    bool is_open = map->descriptor >= 0 && fstat(map->descriptor, status) == 0;
    if (lstat(map->path, &named) != 0 || !S_ISREG(named.st_mode) ||
        (is_open && named.st_dev == status->st_dev && named.st_ino == status->st_ino))
        return is_open;
    if (map->descriptor >= 0)
        close(map->descriptor);
    forget(map);
    map->descriptor = open(map->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    return map->descriptor >= 0 && fstat(map->descriptor, status) == 0;
}

static bool is_believable(const struct jit_map *map, const struct stat *status)
{
    uid_t user = status->st_uid;
    return S_ISREG(status->st_mode) && status->st_size <= MAX_FILE_SIZE &&
           (user == 0 || user == geteuid() || user == map->owner);
}

static void read_file(struct jit_map *map)
{
    struct stat status;
    char tail[TAIL_SIZE];
    if (!open_current_file(map, &status) || !is_believable(map, &status)) {
        forget(map);
        return;
    }
    if (!read_tail(map, tail) || memcmp(tail, map->tail, map->tail_size) != 0)
        forget(map);
    if (status.st_size == map->consumed)
        return;

    uint64_t modified = (uint64_t)timespec_ns(status.st_mtim) + FILE_CLOCK_LAG_NS;
    uint64_t written_by = (uint64_t)clock_now_ns(CLOCK_MONOTONIC);
    uint64_t age = (uint64_t)clock_now_ns(CLOCK_REALTIME) - modified;
    if (age < written_by)
        written_by -= age;
    if ((int64_t)modified < map->started_ns)
        map->consumed = status.st_size;
    else
        read_lines(map, status.st_size, written_by);
    map->tail_size = map->consumed < TAIL_SIZE ? (size_t)map->consumed : TAIL_SIZE;
    if (!read_tail(map, map->tail))
        forget(map);
}

/* What the lines that cover an address say about one moment. */
struct verdict {
    const struct code *settled;  /* the last that was surely written before it */
    const struct code *possible; /* one that may have been written before it */
    bool conflict;
};

static void consult_cell(const struct jit_map *map, uint64_t key, uint64_t address, uint64_t time,
                         struct verdict *verdict)
{
    uint32_t cell;
    if (!interner_find(&map->cells, &key, sizeof key, &cell))
        return;
    for (uint32_t at = map->newest.items[cell]; at; at = map->filings.items[at - 1].older) {
        const struct code *code = &map->codes.items[map->filings.items[at - 1].code];
        if (address - code->start >= code->size)
            continue;
        if (time != JIT_TIME_UNKNOWN && code->written_after > time)
            continue;
        if (time != JIT_TIME_UNKNOWN && code->written_by <= time) {
            if (!verdict->settled || code > verdict->settled)
                verdict->settled = code;
            return;
        }
        verdict->conflict |= verdict->possible && verdict->possible->name != code->name;
        verdict->possible = code;
    }
}

const char *jit_map_find(struct jit_map *map, uint64_t address, uint64_t monotonic_ns)
{
    if (!map->read_at || monotonic_ns > map->read_at) {
        uint64_t began = (uint64_t)clock_now_ns(CLOCK_MONOTONIC);
        read_file(map);
        map->read_at = began;
    }
    struct verdict verdict = {0};
    for (unsigned grid = 0; grid < GRIDS; grid++)
        consult_cell(map, cell_key(address, grid), address, monotonic_ns, &verdict);
    const struct code *code = verdict.settled ? verdict.settled : verdict.possible;
    if (!code || verdict.conflict || (verdict.possible && verdict.possible->name != code->name))
        return NULL;
    return interner_key(&map->names, code->name);
}
