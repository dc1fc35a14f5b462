// Fuzzes the way from an ELF file to the model.
#include <sys/mman.h>
#include <unistd.h>

#include "cli/input.h"
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    if (write(descriptor, bytes, size) != (ssize_t)size)
        abort();
    AUTO_VEC text_buffer path = {0};
    text_printf(&path, "/dev/fd/%d", descriptor);
    const char *everything = "*";
    const struct layout_request tracked = {.types = {&everything, 1, 1}};
    const struct input input = {.path = path.items, .tracked = &tracked, .jobs = 1};
    CLEANUP(model_deinit) struct model model = {0};
    struct error error;
    if (input_load(&input, &model, &error))
        exercise(&model);
    close(descriptor);
    return 0;
}
