/* A profile as gzipped profile.proto. */
#ifndef CMD_PPROF_EXPORT_H
#define CMD_PPROF_EXPORT_H

#include "cli/output.h"
#include "cmd/shared/subject.h"

#define EXPORT_DETAIL (PROFILE_LINES | PROFILE_ADDRESSES | PROFILE_COMM | PROFILE_PID | PROFILE_TID)

/* The subject must have been read with EXPORT_DETAIL. False, after a message, if it cannot fit. */
bool export_profile(struct output *output, const struct subject *subject);

#endif
