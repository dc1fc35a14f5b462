// Fuzzes the baseline parser.
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    AUTO_VEC text_buffer text = {0};
    text_append_bytes(&text, (const char *)bytes, size);
    CLEANUP(model_deinit) struct model model = {0};
    struct error error;
    if (baseline_parse(text.items, "input", &model, &error))
        exercise(&model);
    return 0;
}
