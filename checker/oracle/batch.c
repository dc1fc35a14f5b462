#include "batch.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>

#include "source.h"
#include "util/map.h"
#include "util/process.h"

static const char *const sides[] = {"old", "new"};

struct builder {
    struct batch *batch;
    const struct tools *tools;
    const char *folder;
    struct arena arena;
    struct process_output output;
    struct error *error;
};

static void builder_deinit(struct builder *builder)
{
    arena_deinit(&builder->arena);
    process_output_deinit(&builder->output);
}

// Runs a line of shell in the batch's folder, where $1 is abigate, $2 abidiff and $3 the runner's
// folder.
static bool PRINTF_LIKE(3) run(struct builder *builder, int worst_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vprintf(&builder->arena, format, arguments);
    va_end(arguments);
    const char *words[] = {"sh",
                           "-c",
                           arena_printf(&builder->arena, "cd \"$0\" && %s", command),
                           builder->folder,
                           builder->tools->abigate,
                           builder->tools->abidiff ? builder->tools->abidiff : "",
                           builder->tools->runner_folder};
    if (!process_run(&(string_list){words, COUNT_OF(words), 0}, &builder->output, builder->error))
        return false;
    return builder->output.status <= worst_status ||
           FAIL(builder->error, "%s: exit status %d\n%s", command, builder->output.status,
                builder->output.err.count ? builder->output.err.items : "");
}

static bool save(struct builder *builder, const char *name, text_buffer *text)
{
    const char *path = arena_printf(&builder->arena, "%s/%s", builder->folder, name);
    FILE *file = fopen(path, "w");
    bool saved = file && fputs(text->items, file) >= 0;
    saved &= file && fclose(file) == 0;
    free(text->items);
    return saved || FAIL(builder->error, "cannot write %s", path);
}

static void make_pair(const struct batch *batch, unsigned number, struct pair *pair)
{
    struct generator generator = {
        hash_mix(hash_mix(hash_mix(1, batch->seed), batch->number), number),
        batch->target->has_int128, batch->target->conventions};
    generate_library(&generator, &pair->older);
    pair->newer = pair->older;
    pair->mutation = "a compiler switch";
    if (!batch->new_switch)
        mutate(&generator, pair);
}

static bool write_sources(struct builder *builder)
{
    const struct batch *batch = builder->batch;
    text_buffer headers[2] = {0}, libraries[2] = {0}, program = {0};
    AUTO_VEC text_buffer list = {0};
    for (size_t side = 0; side < 2; side++)
        text_printf(&libraries[side],
                    "#include \"%s.h\"\nextern int oracle_good;\n"
                    "extern volatile unsigned long oracle_address;\n",
                    sides[side]);
    text_append(&program, "#include \"runner.h\"\n#include \"old.h\"\n");
    for (unsigned i = 0, number = batch->first; i < batch->count; i++, number++) {
        struct pair pair;
        make_pair(batch, number, &pair);
        batch->outcomes[i].mutation = pair.mutation;
        for (size_t side = 0; side < 2; side++) {
            write_header(&headers[side], side ? &pair.newer : &pair.older, number);
            write_library(&libraries[side], side ? &pair.newer : &pair.older, number);
        }
        write_program(&program, &pair.older, number);
        text_printf(&list, "p%u_run, ", number);
    }
    text_printf(&program,
                "int main(void) { static int (*const pairs[])(void) = {%s}; return "
                "run_pairs(pairs, %u); }\n",
                list.items, batch->count);
    bool saved = save(builder, "program.c", &program);
    for (size_t side = 0; side < 2; side++) {
        saved &= save(builder, arena_printf(&builder->arena, "%s.h", sides[side]), &headers[side]);
        saved &=
            save(builder, arena_printf(&builder->arena, "%s.c", sides[side]), &libraries[side]);
    }
    return saved;
}

// Each side has its own level of optimisation and version of DWARF.
static bool build(struct builder *builder)
{
    static const char *const levels[] = {"-O0", "-O1", "-O1", "-O2", "-O2"};
    const struct batch *batch = builder->batch;
    struct generator generator = {.state = hash_mix(hash_mix(2, batch->seed), batch->number)};
    const char *compiler = arena_printf(
        &builder->arena, batch->by_clang ? "clang --target=%s" : "%s-gcc", batch->target->triple);
    for (size_t i = 0; i < 2; i++) {
        const char *side = sides[i], *flag = i && batch->new_switch ? batch->new_switch : "";
        const char *level = levels[pick(&generator, COUNT_OF(levels))];
        if (!run(builder, 0,
                 "mkdir -p %s && %s %s %s -gdwarf-%u -w -fPIC -shared %s.c -o %s/libpair.so && "
                 "CC='%s' CFLAGS='%s' \"$1\" dump %s/libpair.so --header ./%s.h -o %s.abi",
                 side, compiler, flag, level, 4 + !!pick(&generator, 4), side, side, compiler, flag,
                 side, side, side))
            return false;
    }
    return run(builder, 0, "%s -O1 -w -I\"$3\" program.c -rdynamic -Lold -lpair -o program",
               compiler);
}

static bool run_program(struct builder *builder, size_t side)
{
    const struct batch *batch = builder->batch;
    const struct target *target = batch->target;
    // The host's own 32-bit C library must not be mixed with the cross compiler's loader.
    if (!(target->emulator
              ? run(builder, 0, "%s -L /usr/%s -E LD_LIBRARY_PATH=%s:/usr/%s/lib ./program",
                    target->emulator, target->triple, sides[side], target->triple)
              : run(builder, 0, "LD_LIBRARY_PATH=%s ./program", sides[side])))
        return false;
    if (builder->output.out.count != batch->count)
        return FAIL(builder->error, "the program did not answer for each pair");
    for (unsigned i = 0; i < batch->count; i++) {
        bool works = builder->output.out.items[i] == '+';
        if (side)
            batch->outcomes[i].misbehaves = !works;
        else
            batch->outcomes[i].is_sound = works;
    }
    return true;
}

// Blames the first pair that the text names.
static bool raise_alarm(struct builder *builder, enum judge judge, const char *text)
{
    const struct batch *batch = builder->batch;
    for (const char *at = text; (at = strchr(at, 'p')); at++) {
        char *end;
        unsigned long index = strtoul(at + 1, &end, 10) - batch->first;
        if (isdigit((unsigned char)at[1]) && *end == '_' && index < batch->count) {
            batch->outcomes[index].alarms[judge] = true;
            return true;
        }
    }
    return FAIL(builder->error, "a finding is about no pair: %s", text);
}

// "Not checked" could not be laid at one pair's door, and nothing here should cause it.
static bool ask_abigate(struct builder *builder, enum judge judge, const char *inputs)
{
    if (!run(builder, STATUS_FAIL, "\"$1\" diff %s --format json", inputs))
        return false;
    json_t *report = json_loads(builder->output.out.items, 0, NULL), *item;
    bool understood = report || FAIL(builder->error, "abigate wrote no JSON");
    size_t index;
    json_array_foreach (json_object_get(report, "sections"), index, item)
        if (json_array_size(json_object_get(item, "unchecked")))
            understood = FAIL(builder->error, "abigate could not check all of %s", inputs);
    json_array_foreach (json_object_get(report, "findings"), index, item)
        if (json_is_true(json_object_get(item, "fails")))
            understood &=
                raise_alarm(builder, judge, json_string_value(json_object_get(item, "subject")));
    json_decref(report);
    return understood;
}

// Any change that it reports counts, since a gate that is built on it stops there.
static bool ask_abidiff(struct builder *builder)
{
    enum { ERROR_BITS = 3, ALL_BITS = 15 };
    if (!run(builder, ALL_BITS, "\"$2\" --redundant --no-added-syms old/libpair.so new/libpair.so"))
        return false;
    if (builder->output.status & ERROR_BITS)
        return FAIL(builder->error, "abidiff failed: %s", builder->output.err.items);
    char *rest = builder->output.out.count ? builder->output.out.items : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if ((starts_with(line, "  [C] ") || starts_with(line, "  [D] ")) &&
            !raise_alarm(builder, ABIDIFF, line))
            return false;
    return true;
}

bool run_batch(struct batch *batch, const struct tools *tools, const char *folder,
               struct error *error)
{
    CLEANUP(builder_deinit) struct builder builder = {batch, tools, folder, .error = error};
    return (write_sources(&builder) && build(&builder) && run_program(&builder, 0) &&
            run_program(&builder, 1) && ask_abigate(&builder, WITH_HEADERS, "old.abi new.abi") &&
            ask_abigate(&builder, WITHOUT_HEADERS, "old/libpair.so new/libpair.so") &&
            (!tools->abidiff || ask_abidiff(&builder))) ||
           FAIL_IN(error, "batch %u (%s)", batch->number, batch->target->name);
}
