#include "cli/text.h"
#include "cmd/html/data.h"
#include "support/memory.h"
#include "support/number.h"

#define LONGEST_TEXT 2000
#define LABEL_OVERHEAD 16 /* bytes of JSON besides the name */

static char *shown(const char *text)
{
    struct buffer fitted = {0};
    text_add_fitted(&fitted, text, LONGEST_TEXT);
    return must_have(buffer_text(&fitted));
}

void data_write_text(struct json *json, const char *key, const char *text)
{
    char *fitted = text ? shown(text) : NULL;
    json_string(json, key, fitted);
    free(fitted);
}

size_t data_label_bytes(const struct tree_label *label)
{
    char *name = shown(label->name);
    size_t bytes = LABEL_OVERHEAD;
    for (const char *at = name; *at; at++)
        bytes += *at == '<' ? strlen("\\u003c") : 1 + (size_t)(*at == '"' || *at == '\\');
    free(name);
    return bytes;
}

void data_write_frame_number(struct page_data *data, const struct tree_label *label)
{
    uint32_t number;
    must(interner_add(&data->frames, label ? label : &(struct tree_label){0}, sizeof *label,
                      &number));
    json_unsigned(&data->json, NULL, number);
}

static void write_side(struct json *json, const struct flame *flame, enum tree_side side)
{
    json_begin_array(json, "samples");
    for (size_t i = 0; i < flame->frames.count; i++)
        json_unsigned(json, NULL, flame->frames.items[i].weight[side].samples);
    json_end_array(json);
    json_begin_array(json, "sampled");
    for (size_t i = 0; i < flame->frames.count; i++)
        json_unsigned(json, NULL, flame->frames.items[i].weight[side].sampled);
    json_end_array(json);
}

/* In a tree large enough to need merging, few frames have as much as a thousandth of the weight. */
static size_t side_bytes(const struct weight *total)
{
    return strlen(number_plain(total->samples / 1000).text) +
           strlen(number_plain(total->sampled / 1000).text) + 2;
}

void data_write_flame(struct page_data *data, const char *key, const struct call_tree *tree,
                      bool bottom_up, size_t most_bytes)
{
    bool has_baseline = tree->total[SIDE_BASELINE].samples;
    struct flame_limits limits = {.budget = most_bytes, .label_cost = data_label_bytes};
    limits.frame_cost = strlen("12345,12,") + side_bytes(&tree->total[SIDE_MAIN]) +
                        (has_baseline ? side_bytes(&tree->total[SIDE_BASELINE]) : 0);
    struct flame flame = flame_lay_out(tree, bottom_up, limits);

    struct json *json = &data->json;
    json_begin_object(json, key);
    json_unsigned(json, "merged", flame.merged);
    json_begin_array(json, "frame");
    for (size_t i = 0; i < flame.frames.count; i++)
        data_write_frame_number(data, flame.frames.items[i].label);
    json_end_array(json);
    json_begin_array(json, "depth");
    for (size_t i = 0; i < flame.frames.count; i++)
        json_unsigned(json, NULL, flame.frames.items[i].depth);
    json_end_array(json);
    write_side(json, &flame, SIDE_MAIN);
    if (has_baseline) {
        json_begin_object(json, "baseline");
        write_side(json, &flame, SIDE_BASELINE);
        json_end_object(json);
    }
    json_end_object(json);
    array_free(&flame.frames);
}

void data_write_frames(struct page_data *data)
{
    struct json *json = &data->json;
    struct interner modules = {0};
    json_begin_array(json, "frames");
    for (uint32_t i = 0; i < data->frames.keys.count; i++) {
        const struct tree_label *label = interner_key(&data->frames, i);
        label = label->name ? label : NULL;
        const char *path = label ? label->module : "";
        uint32_t module;
        must(interner_add(&modules, path, strlen(path), &module));
        json_begin_array(json, NULL);
        data_write_text(json, NULL, label ? label->name : FLAME_MERGED_NAME);
        json_unsigned(json, NULL, module);
        json_string(json, NULL, tree_label_class(label));
        json_end_array(json);
    }
    json_end_array(json);

    json_begin_array(json, "modules");
    for (uint32_t i = 0; i < modules.keys.count; i++)
        data_write_text(json, NULL, interner_key(&modules, i));
    json_end_array(json);
    interner_free(&modules);
    interner_free(&data->frames);
}
