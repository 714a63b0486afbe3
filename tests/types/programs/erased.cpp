// Objects whose owners keep only an untyped address: std::function, std::any, threads, futures and
// coroutines. The comments are as in typed.cpp.
// clang-format off
#include <any>
#include <coroutine>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "probe.h"

struct Point {
    double x, y, z;
};

struct Adder {
    long first, second, third;

    long operator()() const
    {
        return first + second + third;
    }
};

struct Task {
    struct promise_type {
        long value;

        Task get_return_object()
        {
            return { std::coroutine_handle<promise_type>::from_promise(*this) };
        }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_value(long result) { value = result; }
        void unhandled_exception() {}
    };

    std::coroutine_handle<promise_type> handle;
};

using Callback = std::function<long()>;

volatile long sink;
Callback kept;

FRAME void call(const Callback &callback) { sink = callback(); }
FRAME void look(const std::any &value) { sink = value.has_value(); }
FRAME void finish(Task task) { task.handle.resume(); task.handle.destroy(); }
FRAME long sum(long first, long second, long third) { return first + second + third; }

FRAME void number_and_pointers(int n, long *p, long *q)
{
    call([n, p, q] { return n + *p + *q; }); // may be: number_and_pointers(int, long*, long*)::{lambda()}
}

FRAME void local_function(int n, long *p, long *q)
{
    Callback callback = [n, p, q] { return n + *p + *q; }; // may be: local_function(int, long*, long*)::{lambda()}
    call(callback);
}

FRAME Callback returned_function(int n, long *p, long *q)
{
    return [n, p, q] { return n + *p + *q; }; // may be: returned_function(int, long*, long*)::{lambda()}
}

FRAME void assigned_function(int n, long *p, long *q)
{
    kept = [n, p, q] { return n + *p + *q; }; // may be: assigned_function(int, long*, long*)::{lambda()}
}

FRAME void copied_function()
{
    Callback copy = kept; // may be: assigned_function(int, long*, long*)::{lambda()}
    call(copy);
}

FRAME void references(long a, long b, long c)
{
    call([&] { return a + b + c; }); // may be: references(long, long, long)::{lambda()}
}

FRAME void captured_string(const std::string &text)
{
    call([text] { return (long)text.size(); }); // is: captured_string(const std::string&)::{lambda()}
}

FRAME void captured_struct(Point point)
{
    call([point] { return (long)point.x; }); // may be: captured_struct(Point)::{lambda()}
}

FRAME void captured_characters(char c)
{
    char text[40] = { c };
    call([text] { return (long)text[0]; }); // may be: captured_characters(char)::{lambda()}
}

FRAME void captured_shared(const std::shared_ptr<long> &shared)
{
    call([shared] { return *shared; }); // may be: captured_shared(const std::shared_ptr<long>&)::{lambda()}
}

FRAME void captured_function(const Callback &inner)
{
    call([inner] { return inner(); }); // may be: captured_function(const std::function<long()>&)::{lambda()}
}

FRAME void functor(long n)
{
    call(Adder{ n, n, n }); // may be: Adder
}

FRAME void bound(long n)
{
    call(std::bind(sum, n, n, n)); // is: std::_Bind<long (*(long, long, long))(long, long, long)>
}

FRAME void any_struct(double x)
{
    look(Point{ x, x, x }); // may be: Point
}

FRAME void any_string()
{
    look(std::string("short")); // is: std::string
}

FRAME void any_vector()
{
    std::any value;
    value.emplace<std::vector<int>>(); // is: std::vector<int>
    look(value);
}

FRAME void any_copy(const std::any &value)
{
    look(std::any(value)); // may be: Point
}

FRAME void thread_arguments(long n)
{
    std::thread(sum, n, n, n).join(); // may be: dtv[]; std::thread::_State_impl<std::thread::_Invoker<std::tuple<long (*)(long, long, long), long, long, long>>>
}

FRAME void deferred(long n)
{
    sink = std::async(std::launch::deferred, sum, n, n, n).get(); // is: std::shared_ptr<std::__future_base::_Deferred_state<std::thread::_Invoker<std::tuple<long (*)(long, long, long), long, long, long>>, long>> storage; std::__future_base::_Result<long>
}

FRAME void packaged(long n)
{
    std::packaged_task<long()> task(Adder{ n, n, n }); // is: std::shared_ptr<std::__future_base::_Task_state<Adder, std::allocator<int>, long()>> storage; std::__future_base::_Result<long>
    task();
}

FRAME void promised(double x)
{
    std::promise<Point> promise; // is: std::__future_base::_Result<Point>; std::shared_ptr<std::__future_base::_State_baseV2> storage
    promise.set_value({ x, x, x });
}

FRAME Task add(int n, long *p, long *q) // may be: add coroutine frame
{
    co_return n + *p + *q;
} // may be: add coroutine frame

int main(int argc, char **)
{
    long p = 1, q = 2;
    number_and_pointers(argc, &p, &q);
    local_function(argc, &p, &q);
    call(returned_function(argc, &p, &q));
    assigned_function(argc, &p, &q);
    copied_function();
    references(argc, p, q);
    captured_string("short");
    captured_struct({ 1.0 * argc, 2, 3 });
    captured_characters(argc);
    captured_shared(std::shared_ptr<long>(std::shared_ptr<long>(), &p));
    captured_function([] { return 1L; });
    functor(argc);
    bound(argc);
    any_struct(argc);
    any_string();
    any_vector();
    any_copy(Point{});
    thread_arguments(argc);
    deferred(argc);
    packaged(argc);
    promised(argc);
    finish(add(argc, &p, &q));
}
