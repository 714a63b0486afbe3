// Lambdas that each hold blocks of their own sizes.
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

struct Request {
    int id;
    std::vector<char> body;
};

std::function<int()> first, second;

__attribute__((noinline)) void arm(int index)
{
    const std::vector<int> numbers(5000);
    const std::string text(9000, 'x');
    const Request request{index, std::vector<char>(7000)};
    first = [index, numbers, text] { return numbers[index] + text[index]; };
    second = [request] { return request.body[request.id]; };
}

int main(int count, char **)
{
    arm(count);
    std::_Exit(first() + second() == 0);
}
