/* Finds the very file that an image was mapped from. */
#ifndef INGEST_IMAGE_FILE_H
#define INGEST_IMAGE_FILE_H

#include "ingest/image.h"

/* What a user-space mapping holds, going by its path. */
enum image_kind image_kind_of(const char *path);

/* Whether this can be the file that a running process mapped. Certain if it was opened before. */
bool image_is_of(const struct image *image, const struct binary *binary);

/* Whether its last write before it was opened came by then, however coarse the file's times are. */
bool was_surely_written_by(const struct binary *binary, int64_t moment_ns);

/* These set the image's state, and its binary if there is one. */
void image_open_live(struct image *image, const struct debug_search *search);
void image_open_recorded(struct image *image, const struct debug_search *search, bool trust_paths);

/* Sets `overwritten` or advances `unchanged_ns`, for an open image that has no build ID. */
void image_check_unchanged(struct image *image);

#endif
