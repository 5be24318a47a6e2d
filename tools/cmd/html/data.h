/* The JSON that a page embeds, which the scripts in page/ read. Each part has a file of its own. */
#ifndef CMD_HTML_DATA_H
#define CMD_HTML_DATA_H

#include "analysis/flame.h"
#include "cmd/html/contrast.h"
#include "cmd/html/survey.h"

/* Graphs and tables refer to frames by number; data_write_frames lists those that were used. */
struct page_data {
    struct json json;
    struct interner frames; /* of struct tree_label */
};

/* data_frames.c */
void data_write_text(struct json *json, const char *key, const char *text); /* visible, and cut */
void data_write_frame_number(struct page_data *data, const struct tree_label *label);
size_t data_label_bytes(const struct tree_label *label);
void data_write_flame(struct page_data *data, const char *key, const struct call_tree *tree,
                      bool bottom_up, size_t most_bytes);
void data_write_frames(struct page_data *data);

/* data_profiles.c. `filter` is the text of any filters on samples. */
void data_write_profiles(struct page_data *data, const struct survey *survey, const char *filter);

/* data_runs.c */
void data_write_ledgers(struct json *json, const struct survey *survey);
void data_write_runs(struct json *json, const struct survey *survey);

/* data_archive.c */
void data_write_archive(struct json *json, const struct survey *survey);

/* data_comparison.c */
void data_write_comparison(struct page_data *data, const struct contrast *contrast);

#endif
