// The graph has a line for each node, with tabs between its fields: the name, the mangled name, and
// its edges as "NODE LABEL". A label that starts with a dot is a member. A path ends in two nodes
// without names, a cause and one of its findings, and only what leads to a cause is there.
#include "model/spelling.h"
#include "report/html.h"
#include "report/wording.h"

#define TAB "&#9;"

struct edge {
    uint32_t from, to;
    const char *label;
    bool is_member;
};

// Nodes are numbered by type id, and the symbols follow.
struct part_graph {
    struct arena arena;
    const struct model *model;
    const struct part *part;
    VEC(struct edge) edges; // by `from`
    uint32_t *numbers;      // in the page, from 1; 0 for a node that leads to no cause
};

struct graph {
    struct html_page *page;
    uint32_t node_count;
    struct name_map causes; // of the model in hand, by type name: 1 + the node
    text_buffer lines;
};

static bool is_opaque_to_programs(const struct part_graph *graph, const struct type *type)
{
    const struct part *headers = &graph->model->headers;
    if (!is_record(type) || !has_own_name(type) || !headers->present)
        return false;
    type_id declared = find_namesake(headers, type);
    return declared && !is_complete_record(type_at(&headers->table, declared));
}

// Past the pointers, qualifiers and arrays, which a path does not show.
static void add_edge(struct part_graph *graph, struct edge edge)
{
    const struct type_table *table = &graph->part->table;
    for (const struct type *type; edge.to && !(type = type_at(table, edge.to))->name &&
                                  type->kind != TYPE_FUNCTION && !type->members.count;) {
        if (type->kind == TYPE_POINTER &&
            is_opaque_to_programs(graph, type_resolved(table, type->target)))
            return;
        edge.to = type->target;
    }
    if (edge.to > VOID_TYPE)
        VEC_PUSH(graph->edges, edge);
}

static void add_type_edges(struct part_graph *graph, type_id id)
{
    const struct type *type = type_at(&graph->part->table, id);
    bool is_function = type->kind == TYPE_FUNCTION;
    if (type->name || is_function || type->members.count)
        add_edge(graph, (struct edge){id, type->target, is_function ? "result" : "", false});
    size_t parameter = type->flags & FLAG_METHOD ? 0 : 1;
    struct member_range members = members_and_features(type);
    FOR_EACH (member, members) {
        const char *label = member->name ? member->name : member->role == ROLE_BASE ? "base" : "";
        if (is_function)
            label =
                parameter++ ? arena_printf(&graph->arena, "parameter %zu", parameter - 1) : "this";
        add_edge(graph, (struct edge){id, member->type, label, member->name != NULL});
    }
}

static uint32_t cause_of(const struct graph *graph, const struct type *type)
{
    return type->name ? name_map_get(&graph->causes, type->name) : 0;
}

// Numbers the nodes from which a cause can be reached, in their own order.
static void number_nodes(struct graph *graph, struct part_graph *part, size_t count)
{
    AUTO_FREE uint32_t *last_into = allocate(count, sizeof *last_into);
    AUTO_FREE uint32_t *earlier = allocate(part->edges.count + 1, sizeof *earlier);
    for (uint32_t number = 1; number <= part->edges.count; number++) {
        earlier[number] = last_into[part->edges.items[number - 1].to];
        last_into[part->edges.items[number - 1].to] = number;
    }
    AUTO_VEC type_list open = {0};
    for (type_id id = 0; id < part->part->table.types.count; id++)
        if (cause_of(graph, type_at(&part->part->table, id)))
            VEC_PUSH(open, id);
    while (open.count) {
        uint32_t node = VEC_POP(open);
        for (uint32_t edge = part->numbers[node] ? 0 : last_into[node]; edge; edge = earlier[edge])
            VEC_PUSH(open, part->edges.items[edge - 1].from);
        part->numbers[node] = 1;
    }
    for (size_t node = 0; node < count; node++)
        if (part->numbers[node])
            part->numbers[node] = ++graph->node_count;
}

static void append_symbol_names(struct arena *arena, const char *symbol, text_buffer *out)
{
    const char *name = readable_name(arena, symbol);
    xml_printf(out, "%s" TAB "%s", name, name == symbol ? "" : symbol);
}

static void append_type_node(struct graph *graph, struct part_graph *part, type_id id)
{
    const struct type *type = type_at(&part->part->table, id);
    const char *name = has_own_name(type) ? spell_type(&part->arena, &part->part->table, id) : "";
    xml_printf(&graph->lines, "%s" TAB, name);
    uint32_t cause = cause_of(graph, type);
    if (!cause)
        return;
    text_printf(&graph->lines, TAB "%u ", cause - 1);
    struct member_range members = members_and_features(type);
    FOR_EACH (member, members)
        if (member->name)
            xml_printf(&graph->lines, TAB "%zu .%s", (size_t)cause - 1, member->name);
}

static void append_part(struct graph *graph, const struct model *model, const struct part *part)
{
    size_t types = part->table.types.count, count = types + part->symbols.count;
    AUTO_FREE uint32_t *numbers = allocate(count, sizeof *numbers);
    struct part_graph own = {.model = model, .part = part, .numbers = numbers};
    for (type_id id = 0; id < types; id++)
        add_type_edges(&own, id);
    for (size_t i = 0; i < part->symbols.count; i++)
        if (part == &model->headers || symbol_is_public(model, &part->symbols.items[i]))
            add_edge(&own,
                     (struct edge){(uint32_t)(types + i), part->symbols.items[i].type, "", false});
    number_nodes(graph, &own, count);

    for (size_t node = 0, at = 0; node < count; node++) {
        if (numbers[node] && node < types)
            append_type_node(graph, &own, (type_id)node);
        else if (numbers[node])
            append_symbol_names(&own.arena, part->symbols.items[node - types].name, &graph->lines);
        for (; at < own.edges.count && own.edges.items[at].from == node; at++) {
            const struct edge *edge = &own.edges.items[at];
            if (numbers[edge->to])
                xml_printf(&graph->lines, TAB "%zu %s%s", (size_t)numbers[edge->to] - 1,
                           edge->is_member ? "." : "", edge->label);
        }
        text_append(&graph->lines, numbers[node] ? "\n" : "");
    }
    free(own.edges.items);
    arena_deinit(&own.arena);
}

// The finding's node, from 1. Findings that several sections have share it.
static uint32_t node_of(struct graph *graph, const struct finding *finding)
{
    uint32_t *node = map_slot(&graph->page->finding_nodes, finding_hash(finding));
    if (!*node) {
        text_append(&graph->lines, "\n");
        *node = ++graph->node_count;
    }
    return *node;
}

// A changed type; or else the symbols of a library that went, or those that reach a callback, whose
// type has no name to find it by.
struct cause {
    const char *type;
    const struct finding *first;
    VEC(uint32_t) findings;
};

typedef VEC(struct cause) cause_list;

static void collect_causes(struct graph *graph, const struct section *section,
                           struct name_map *numbers, cause_list *causes)
{
    FOR_EACH (finding, section->comparison.findings) {
        const char *type = section->old_model ? finding_type(finding) : NULL;
        if (!type && (!finding->reached_by.count ||
                      (!finding->path && finding->rule != RULE_LIBRARY_REMOVED)))
            continue;
        const char *key = type ? type
                               : arena_printf(&graph->page->digest->arena, "%p",
                                              (const void *)finding->reached_by.items);
        uint32_t *number = &name_map_entry(numbers, key)->value;
        if (!*number) {
            VEC_PUSH(*causes, (struct cause){.type = type, .first = finding});
            *number = (uint32_t)causes->count;
        }
        uint32_t node = node_of(graph, finding);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a number has its item
        VEC_PUSH(causes->items[*number - 1].findings, node);
    }
}

static void append_cause(struct graph *graph, const struct cause *cause)
{
    text_append(&graph->lines, TAB);
    FOR_EACH (node, cause->findings)
        text_printf(&graph->lines, TAB "%u ", *node - 1);
    text_append(&graph->lines, "\n");
    uint32_t number = ++graph->node_count;
    if (cause->type) {
        name_map_entry(&graph->causes, cause->type)->value = number;
        return;
    }
    FOR_EACH (symbol, cause->first->reached_by) {
        append_symbol_names(&graph->page->digest->arena, *symbol, &graph->lines);
        text_printf(&graph->lines, TAB "%u %s\n", number - 1, cause->first->path ? "..." : "");
        graph->node_count++;
    }
}

// `model` is NULL for the sections that have none.
static void append_model(struct graph *graph, const struct model *model)
{
    CLEANUP(name_map_deinit) struct name_map numbers = {0};
    AUTO_VEC cause_list causes = {0};
    FOR_EACH (section, graph->page->digest->result->sections)
        if ((*section)->old_model == model)
            collect_causes(graph, *section, &numbers, &causes);
    FOR_EACH (cause, causes) {
        append_cause(graph, cause);
        free(cause->findings.items);
    }
    if (model && graph->causes.entries.count) {
        append_part(graph, model, &model->exports);
        append_part(graph, model, &model->headers);
    }
    name_map_deinit(&graph->causes);
    graph->causes = (struct name_map){0};
}

void append_reach_graph(struct html_page *page, text_buffer *out)
{
    struct graph graph = {.page = page};
    CLEANUP(map_deinit) struct map done = {0};
    FOR_EACH (section, page->digest->result->sections)
        if (!(*map_slot(&done, (uintptr_t)(*section)->old_model))++)
            append_model(&graph, (*section)->old_model);
    if (graph.node_count)
        text_printf(out, "<template id=\"reach\">%s</template>\n", graph.lines.items);
    free(graph.lines.items);
}
