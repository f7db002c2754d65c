// The header's corners, for test_cpp.py: `probe json`, or `probe session TIMEOUT_MS COMMAND...`.
#include <iostream>

#include "goap.hpp"

using goap::Json;

static void show(const goap::Reply& reply) {
    std::cout << Json::array({reply.result, reply.error, reply.code}).dump() << '\n';
}

int main(int argc, char** argv) {
    if (std::string(argv[1]) == "json") {
        for (std::string line; std::getline(std::cin, line);) {
            const auto value = Json::parse(line);
            std::cout << (value ? value->dump() : "bad") << '\n';
        }
        return 0;
    }
    goap::Process server({argv + 3, argv + argc}, std::stoi(argv[2]));
    goap::Client client(server);
    show(client.load("goal.up = true\nactions.rise.effects.up = true"));
    client.add(Json::object({{"name", "ann"}, {"agent", true}}));
    client.add(Json::object({{"name", "box"}}));
    client.set("note", std::string(1000000, 'x'));
    const goap::Reply first = client.frame(0.1);
    show(first);
    client.done(first.result["orders"].at(0));
    client.move("ann", Json::array({std::nan(""), 0}));
    show(client.frame(0.1));
    client.move("box", Json::array({1, 2}));
    client.set("box", "open", true);
    client.remove("box");
    show(client.frame(0.1));
    show(client.call("inspect"));
}
