// gcc, clang and the demangler each spell these types in a way of their own. Each BOTH allocates
// one object that has a vtable, and so a symbol to name it by, and one that only DWARF names. The
// comments are as in typed.cpp.
// clang-format off
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

struct Point {
    int x;
};

namespace {
struct Hidden {};
}

template <class> struct Of {
    int field;
};

template <auto> struct With {
    int field;
};

template <class Base> struct Dynamic : Base {
    virtual ~Dynamic() = default;
};

#define BOTH(...) { delete new Dynamic<__VA_ARGS__>; auto *raw = (__VA_ARGS__ *)malloc(sizeof(int)); free(raw); }

struct Scope {
    bool operator<(const Scope &) const
    {
        struct Local { virtual ~Local() = default; };
        delete new Local; // is: Scope::operator<(const Scope&) const::Local
        return false;
    }
    operator const char *() const
    {
        struct Local { virtual ~Local() = default; };
        delete new Local; // is: Scope::operator const char*() const::Local
        return nullptr;
    }
};

int main()
{
    (void)(Scope() < Scope());
    (void)(const char *)Scope();
    BOTH(Of<int()>) // is: Of<int()>; Dynamic<Of<int()>>
    BOTH(Of<std::function<int()>>) // is: Of<std::function<int()>>; Dynamic<Of<std::function<int()>>>
    BOTH(Of<int*(const char*)>) // is: Of<int*(const char*)>; Dynamic<Of<int*(const char*)>>
    BOTH(Of<const Point&(int, ...)>) // is: Of<const Point&(int, ...)>; Dynamic<Of<const Point&(int, ...)>>
    BOTH(Of<const Point()>) // is: Of<const Point()>; Dynamic<Of<const Point()>>
    BOTH(Of<void(const Point*, const std::string&, std::vector<unsigned long>)>) // is: Of<void(const Point*, const std::string&, std::vector<unsigned long>)>; Dynamic<Of<void(const Point*, const std::string&, std::vector<unsigned long>)>>
    BOTH(Of<std::string(std::string)>) // is: Of<std::string(std::string)>; Dynamic<Of<std::string(std::string)>>
    BOTH(Of<int* (*)(long)>) // is: Of<int* (*)(long)>; Dynamic<Of<int* (*)(long)>>
    BOTH(Of<int (*(*)(int))(char)>) // is: Of<int (*(*)(int))(char)>; Dynamic<Of<int (*(*)(int))(char)>>
    BOTH(Of<int (* const)()>) // is: Of<int (* const)()>; Dynamic<Of<int (* const)()>>
    BOTH(Of<int (&)(const Point&)>) // is: Of<int (&)(const Point&)>; Dynamic<Of<int (&)(const Point&)>>
    BOTH(Of<int (Point::*)(int) const>) // is: Of<int (Point::*)(int) const>; Dynamic<Of<int (Point::*)(int) const>>
    BOTH(Of<const int Point::*>) // is: Of<const int Point::*>; Dynamic<Of<const int Point::*>>
    BOTH(Of<void() noexcept>) // is: Of<void() noexcept>; Dynamic<Of<void() noexcept>>
    BOTH(Of<int (*)[3]>) // is: Of<int (*)[3]>; Dynamic<Of<int (*)[3]>>
    BOTH(Of<const int[3][4]>) // is: Of<const int[3][4]>; Dynamic<Of<const int[3][4]>>
    BOTH(Of<const volatile int*>) // is: Of<const volatile int*>; Dynamic<Of<const volatile int*>>
    BOTH(Of<volatile int>) // is: Of<volatile int>; Dynamic<Of<volatile int>>
    BOTH(Of<int* volatile>) // is: Of<int* volatile>; Dynamic<Of<int* volatile>>
    BOTH(Of<std::nullptr_t>) // is: Of<std::nullptr_t>; Dynamic<Of<std::nullptr_t>>
    BOTH(Of<_Complex double>) // is: Of<_Complex double>; Dynamic<Of<_Complex double>>
    BOTH(Of<void(const Hidden*)>) // is: Of<void(const (anonymous namespace)::Hidden*)>; Dynamic<Of<void(const (anonymous namespace)::Hidden*)>>
    BOTH(With<'a'>) // is: With<'a'>; Dynamic<With<'a'>>
    BOTH(With<'\n'>) // is: With<'\x0a'>; Dynamic<With<'\x0a'>>
    BOTH(With<(unsigned char)200>) // is: With<200>; Dynamic<With<200>>
    BOTH(With<(signed char)-3>) // is: With<-3>; Dynamic<With<-3>>
    BOTH(With<(short)-4>) // is: With<-4>; Dynamic<With<-4>>
    BOTH(With<L'a'>) // is: With<97>; Dynamic<With<97>>
    BOTH(With<3u>) // is: With<3>; Dynamic<With<3>>
}
