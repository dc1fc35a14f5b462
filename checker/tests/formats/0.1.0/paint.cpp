#include <map>
#include <string>
#include <vector>

namespace paint {
enum class Tone : char { Dark, Light };

template <class T, unsigned long N> struct Row {
    T cells[N];
};

struct Named {
    virtual ~Named();
    std::string name;
};

class Brush : public virtual Named {
public:
    enum { WIDEST = 9 };
    int stroke(const std::vector<int> &points);
    Row<unsigned long, 2> row;
    std::map<int, Tone> tones;
    Tone tone;
    int Brush::*chosen;
    decltype(nullptr) nothing;
};

struct Size {
    WIDTH width;
};

Named::~Named() {}

int Brush::stroke(const std::vector<int> &points)
{
    return std::vector<int>(points).size();
}

Brush shared;
} // namespace paint

extern "C" int paint_use(paint::Brush &brush, paint::Size *size, paint::Tone tone, paint::Row<const char *, 3> &row)
{
    return size->width;
}
