// Prints what the compiler did with each class of random_classes, as "CLASS FACT VALUE". The
// passing and the slots are observed by the Itanium ABI's rules, not asked for.
#include <cstdio>
#include <cstring>
#include <type_traits>

template <class T> struct Heir : T {
    char first;
};

template <class T> struct VirtualHeir : T {
    virtual void first() {}
};

// A pointer to a virtual method holds 1 + its offset in the vtable.
template <class Method> long slot_of(Method method)
{
    long word;
    memcpy(&word, &method, sizeof word);
    return (word - 1) / sizeof(void *);
}

inline void *received;

template <class T> void receive(T argument)
{
    received = &argument;
}

template <class T> bool arrives_by_reference()
{
    static T object; // an argument on the stack could share a local's address
    ((void (*)(void *))receive<T>)(&object);
    return received == &object;
}

template <class T> int measure(const char *name, void (*parts)(T &))
{
    Heir<T> heir;
    T object;
    printf("%s size %zu\n%s alignment %zu\n", name, sizeof(T), name, alignof(T));
    printf("%s data %td\n", name, &heir.first - (char *)(T *)&heir);
    printf("%s slots %ld\n", name, slot_of(&VirtualHeir<T>::first));
    printf("%s by-reference %d\n", name, arrives_by_reference<T>());
    parts(object);
    return 0;
}

#define CLASS(T) static void parts(T &); static int T##_measured = measure<T>(#T, parts); static void parts(T &object)
#define BASE(T, B) if (!std::is_empty<B>::value) printf(#T " " #B " %td\n", (char *)(B *)&object - (char *)&object)
#define FIELD(T, f) printf(#T " " #f " %td\n", (char *)&object.f - (char *)&object)
#define METHOD(T, m) printf(#T " " #m " %ld\n", slot_of(&T::m))

int main() {}
