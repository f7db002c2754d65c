// A guard goes for a sword, which is stolen on the way. It takes a spear, and catches the thief.
//     c++ -std=c++17 guard.cpp -o guard && ./guard goap serve
#include <cmath>
#include <iostream>

#include "goap.hpp"

using goap::Json;

constexpr double dt = 1.0 / 60, speed = 4;
constexpr const char* domain = R"(
goal.caught = true

[actions.fetch]
target = "weapon"
duration = 0.5
effects.armed = true

[actions.chase]
target = "thief"
reach = 1
pre.armed = true
effects.caught = true
)";

// The body. It carries out orders, and decides nothing.
struct Guard {
    double x = 0, y = 0, played = 0;
    Json walk, action;
    bool has_won = false;

    void obey(const Json& order) {
        const std::string& kind = order["order"].text();
        if (kind == "walk") {
            walk = order;
            std::cout << "walk to " << order["target"].text() << '\n';
        } else if (kind == "start") {
            action = order;
            played = order["elapsed"].number();
            std::cout << order["action"].text() << ' ' << order["target"].text() << '\n';
        } else if (kind == "abort") {
            for (Json* open : {&walk, &action})
                if (std::as_const(*open)["id"].number() == order["id"].number()) *open = {};
            std::cout << "stop\n";
        } else if (kind == "finish") {
            has_won = order["facts"]["caught"].boolean();
        }
    }

    void update(goap::Client& client) {
        if (!walk.is_null()) {
            const double dx = walk["to"].at(0).number() - x, dy = walk["to"].at(1).number() - y;
            const double left = std::hypot(dx, dy), share = std::fmin(1, speed * dt / left);
            x += share * dx;
            y += share * dy;
            client.move("guard", Json::array({x, y}));
            if (left - speed * dt <= walk["reach"].number()) client.done(std::exchange(walk, {}));
        }
        played += dt;
        if (!action.is_null() && played >= action["duration"].number())
            client.done(std::exchange(action, {}));
    }
};

static Json thing(const char* name, const char* tag, double x, double y) {
    return Json::object({{"name", name}, {"tags", tag}, {"position", Json::array({x, y})}});
}

int main(int argc, char** argv) {
    goap::Process server({argv + 1, argv + argc});
    goap::Client client(server);
    goap::Reply reply = client.load(domain);

    client.add(Json::object({{"name", "guard"}, {"agent", true}, {"speed", speed}}));
    client.add(thing("sword", "weapon", 4, 0));
    client.add(thing("spear", "weapon", 0, 6));
    client.add(thing("thief", "thief", 8, 2));

    Guard guard;
    for (int frame = 0; reply && !guard.has_won && frame < 600; ++frame) {
        if (frame == 30) client.remove("sword");
        guard.update(client);
        reply = client.frame(dt);
        for (const Json& order : reply.result["orders"].items()) guard.obey(order);
    }
    if (!reply) std::cerr << reply.error << '\n';
    return guard.has_won ? 0 : 1;
}
