// The parts of the HTML page. Each appends nothing if it has nothing to show.
#pragma once

#include "report/escape.h"
#include "report/formats.h"

struct html_page {
    struct digest *digest;
    const struct report_style *style;
    struct map finding_nodes;       // in the graph, from 1, by finding_hash
    struct name_map figure_numbers; // by a type's name: its first drawing, from 1
    bool has_languages;             // other than C, so that findings say theirs
};

// Each of these two fills the map that the findings need.
// The graph in which the page's script finds the path from any name to a changed type.
void append_reach_graph(struct html_page *page, text_buffer *out);
// The drawings and member tables of changed structs.
void append_byte_maps(struct html_page *page, text_buffer *out);

// What was compared, and the findings by library, language and rule.
void append_index(struct html_page *page, text_buffer *out);
void append_finding_cards(struct html_page *page, text_buffer *out);

// The name of the type that has changed, or NULL.
static inline const char *finding_type(const struct finding *finding)
{
    return finding->about.type_name ? finding->about.type_name : finding->shared_type;
}

// Where a group of findings is listed: its library, or else NULL.
const char *library_of(const struct digest *digest, const struct entry *entry);
// The language of the symbol that the finding is about or reached by, or NULL.
const char *language_of(struct arena *arena, const struct entry *entry);
