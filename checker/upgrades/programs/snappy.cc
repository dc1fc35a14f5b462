// libraries: -lsnappy
// Compresses more than a hash table of either size covers.
#include <snappy.h>

int main()
{
    std::string text, packed, back;
    for (size_t i = 0; i < 4 * snappy::kMaxHashTableSize; i++)
        text += std::to_string(i % 1000);
    snappy::Compress(text.data(), text.size(), &packed);
    return !snappy::Uncompress(packed.data(), packed.size(), &back) || back != text;
}
