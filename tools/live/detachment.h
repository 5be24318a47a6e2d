/*
 * The kernel silently takes every counter from a task that executes a setuid, setgid or unreadable
 * program. Its totals are then only lower bounds, so it has to be noticed.
 */
#ifndef LIVE_DETACHMENT_H
#define LIVE_DETACHMENT_H

#include "abi/record.h"
#include "base/array.h"

#define DETACHMENT_COMM_SIZE 16

struct execing_task {
    int32_t pid;
    char comm[DETACHMENT_COMM_SIZE];
};

/* A zeroed one has seen nothing. */
struct detachment {
    ARRAY(struct execing_task) execing;
    uint64_t count;
    char first_comm[DETACHMENT_COMM_SIZE];
};

/* Takes the side band in time order. A detached task exits after exec, with nothing mapped. */
void detachment_watch(struct detachment *detachment, const struct abi_record *record);

void detachment_free(struct detachment *detachment);

/* For runs without a side band: whether executing this program would detach a child of ours. */
bool detachment_is_certain(const char *program);

#endif
