// libraries: -llz4
// Compresses at the old lowest level.
#include <lz4.h>
#include <lz4hc.h>
#include <string.h>

int main(void)
{
    char text[1000] = "text", packed[1000], back[1000];
    int length = LZ4_compress_HC(text, packed, sizeof text, sizeof packed, LZ4HC_CLEVEL_MIN);
    return LZ4_decompress_safe(packed, back, length, sizeof back) != sizeof text ||
           memcmp(text, back, sizeof text) != 0;
}
