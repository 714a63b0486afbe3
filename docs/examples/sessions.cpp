// A server that keeps a session for each visitor, and ends it when the visitor leaves.
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <vector>

struct Session {
    int id;
    std::vector<char> history;
};

struct Server {
    std::map<int, std::shared_ptr<Session>> sessions;
    std::vector<std::function<void()>> on_shutdown;

    void arrive(int id)
    {
        const auto session = sessions[id] = std::make_shared<Session>();
        session->id = id;
        session->history.resize(16384);
#ifdef FIXED
        on_shutdown.push_back([id] { std::printf("goodbye, %d\n", id); });
#else
        on_shutdown.push_back([session] { std::printf("goodbye, %d\n", session->id); });
#endif
    }

    void leave(int id)
    {
        sessions.erase(id);
    }
};

Server server;

int main()
{
    for (int id = 0; id < 1000; id++) {
        server.arrive(id);
        server.leave(id - 10);
    }
}
