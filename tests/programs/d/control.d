/// Leaves functions by every means that D has. Each t_ function allocates a telling size.
module control;

import core.atomic : atomicLoad, atomicStore;
import core.memory : GC;
import core.thread : Fiber, Thread;

__gshared void* sink;
shared bool isSpinning, isDone;

pragma(inline, false):

void mark(size_t size) { sink = GC.malloc(size); }

void t_throw()
{
    mark(1);
    throw new Exception("thrown");
}

void t_on_exit() { mark(20); }
void t_on_failure() { mark(300); }
void t_on_success() { mark(4000); }

void t_guarded(bool throws)
{
    scope (exit) t_on_exit();
    scope (failure) t_on_failure();
    scope (success) t_on_success();
    if (throws)
        t_throw();
}

void t_recover() { mark(5); }

void t_catch()
{
    t_guarded(false);
    foreach (i; 0 .. 2)
        try
            t_guarded(true);
        catch (Exception)
            t_recover();
}

void t_step()
{
    Fiber.yield();
    mark(60);
}

void t_fiber()
{
    foreach (i; 0 .. 10)
        t_step();
    t_throw();
}

void t_between() { mark(700); }

void t_resume()
{
    auto fibers = [new Fiber(&t_fiber), new Fiber(&t_fiber)];
    foreach (i; 0 .. 11)
        foreach (fiber; fibers)
            try
            {
                fiber.call();
                t_between();
                if (i == 5)
                    GC.collect();
            }
            catch (Exception)
                t_recover();
}

void t_spin()
{
    atomicStore(isSpinning, true);
    while (!atomicLoad(isDone))
        Thread.yield();
    mark(8000);
}

void t_thread()
{
    t_spin();
    mark(9);
}

void t_stop_the_world()
{
    auto thread = new Thread(&t_thread).start();
    while (!atomicLoad(isSpinning))
        Thread.yield();
    foreach (i; 0 .. 5)
        GC.collect();
    atomicStore(isDone, true);
    thread.join();
    mark(11);
}

void main()
{
    t_catch();
    t_resume();
    t_stop_the_world();
}
