/// Closures whose variables each hold a block of their own size.
module captures;

class Sized(size_t size)
{
    ubyte[size - 16] bytes;
}

long delegate()[] callbacks;

pragma(inline, false) void arm(int index)
{
    const twice = 2 * index;
    auto first = new Sized!1000;
    auto second = new Sized!2000;
    callbacks ~= () => first.bytes[twice] + second.bytes[index];
}

pragma(inline, false) void nest(int index)
{
    auto outer = new Sized!3000;
    pragma(inline, false) void inner()
    {
        auto deep = new Sized!4000;
        callbacks ~= () => deep.bytes[index] + outer.bytes[0];
    }

    inner();
}

int main(string[] arguments)
{
    arm(cast(int) arguments.length);
    nest(cast(int) arguments.length);
    return cast(int)(callbacks[0]() + callbacks[1]());
}
