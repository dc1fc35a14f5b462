// A dump must have each name that starts with "shown", and none that starts with "hidden".
// clang-format off
namespace outer { inline namespace v1 {
template <class A, class B = int, bool C = (1 < 2)> struct Pair { A a; B b; };
template <class A> struct Pair<A, void> { int shown_in_specialisation() const { return 1; } };

struct alignas(16) shown_base { virtual ~shown_base(); virtual void run() = 0; };
class __attribute__((visibility("default"))) shown_final final : public shown_base, Pair<int, char> {
    enum shown_nested_enum : char { shown_enumerator };
    enum { shown_loose_enumerator = 3 };
    struct shown_nested { int shown_member : 3, (*callback)(int); };
    static constexpr double shown_private_constant = 1.5, hidden_private_constant = 2.5;
    enum hidden_private_enum { hidden_first, hidden_last = hidden_first };
    double sum() { return shown_private_constant * +shown_enumerator * +shown_loose_enumerator; }
    Pair<int> pair{1, 2};

public:
    shown_final() : Pair<int, char>{1, 'a'}, pair{3, 4} {}
    void run() override;
    explicit operator bool() const { return true; }
    auto shown_trailing(int n = (1, 2)) const noexcept -> decltype(n) { return n; }
    friend bool shown_friend(const shown_final &) { return false; }
    static const int shown_first = 1, shown_second = shown_first << 1;
};
bool operator==(const shown_final &, int);

using shown_alias = const shown_final *;
typedef struct { int a; } shown_typedef;
enum class shown_scoped : long { low = -1 };
constexpr shown_scoped shown_enum_constant = shown_scoped::low;
const char *const shown_raw_string = R"x(a ")" { b)x";
static_assert(sizeof(Pair<int, int>) > 1, "}");

int shown_overload(int, const char *text = ",");
__attribute__((deprecated)) extern int shown_overload(double) noexcept;
Pair<int, long> shown_function(Pair<int, char> &&), shown_second_function();
extern const int shown_object, shown_table[];
void hidden_deleted() = delete;
static int hidden_static();
} }

namespace { const int shown_unnamed = 2; }
extern "C" { int shown_in_block(int); }
extern "C" int shown_with_linkage(int);
