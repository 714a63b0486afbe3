// A C++20 coroutine has no stack of its own: it runs as a callee of whatever resumes it.
#include <coroutine>

#include "probe.h"

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    std::coroutine_handle<> handle;
};

FRAME void t_step()
{
    WORK(1);
    LEAK(100);
}

FRAME Task steps()
{
    for (;;) {
        t_step();
        co_await std::suspend_always{};
    }
}

FRAME void t_once(Task task)
{
    task.handle.resume();
}

FRAME void t_thrice(Task task)
{
    for (int round = 0; round < 3; round++)
        task.handle.resume();
    WORK(2);
}

int main()
{
    const Task task = steps();
    t_once(task);
    t_thrice(task);
    t_once(task);
    task.handle.destroy();
}
