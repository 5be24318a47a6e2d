/* A profile as a flat table: where the samples fell, and what they passed through. */
#ifndef ANALYSIS_PROFILE_TABLE_H
#define ANALYSIS_PROFILE_TABLE_H

#include "analysis/profile.h"

/* What makes a row, and so which fields of its frame hold for all of it. */
enum profile_by {
    PROFILE_BY_FUNCTION, /* module path and function; a module's unnamed code is one row */
    PROFILE_BY_MODULE,   /* module path */
    PROFILE_BY_COMM,     /* comm */
    PROFILE_BY_THREAD,   /* comm, pid and tid */
    PROFILE_BY_CPU,      /* cpu */
    PROFILE_BY_ADDRESS,  /* module path, build ID, offset and the function that holds the code */
    PROFILE_BY_LINE      /* module path, function, file and line */
};

/* The detail that a profile needs for such a table. More does no harm. */
unsigned profile_detail_for(enum profile_by by);

struct profile_row {
    struct frame frame;      /* the first of the row; FRAME_DAMAGED makes a row of its own */
    struct weight self;      /* these add up to the table's total */
    struct weight inclusive; /* a sample counts once, however often the row is in its stack */
};

/* Zero it, then set `by`. Gap frames and FRAME_TRUNCATED make no rows. */
struct profile_table {
    enum profile_by by;
    ARRAY(struct profile_row) rows; /* in the order first seen, until sorted */
    struct weight total;
    uint64_t without_period; /* these three as in struct profile */
    uint64_t unnamed;
    uint64_t damaged;
    struct hash_index index;
};

/*
 * Adds all that the profile holds. Profiles added to one table must share their name pool, which
 * must outlive it. If only the table is wanted, add and profile_clear after each segment: memory
 * then grows with the rows alone.
 */
void profile_table_add(struct profile_table *table, const struct profile *profile);

/* Heaviest first, by self or by inclusive weight; ties go by name. Add nothing afterwards. */
void profile_table_sort(struct profile_table *table, bool by_inclusive);

/* Leaves the table empty and usable, with the same `by`. */
void profile_table_free(struct profile_table *table);

#endif
