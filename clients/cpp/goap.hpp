// A client for `goap serve`, whose protocol is in docs/engines.md.
// C++17, with no other library and no exceptions, as Unreal builds by default.
#pragma once

#include <charconv>
#include <cmath>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#if defined(__unix__) || defined(__APPLE__)
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
extern "C" char** environ;
#endif

namespace goap {

// A missing key or item reads as null, and a value of another kind as 0, false or "".
// Writing to a key makes an object, and `push` makes an array.
class Json {
public:
    Json() = default;
    Json(bool value) : kind_(Kind::Bool), number_(value) {}
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    Json(T value) : kind_(Kind::Number), number_(static_cast<double>(value)) {}
    Json(std::string value) : kind_(Kind::String), text_(std::move(value)) {}
    Json(const char* value) : Json(std::string(value)) {}

    static Json array(std::vector<Json> items = {}) {
        Json made;
        made.kind_ = Kind::Array;
        made.items_ = std::move(items);
        return made;
    }
    static Json object(std::initializer_list<std::pair<std::string, Json>> members = {}) {
        Json made;
        made.kind_ = Kind::Object;
        for (const auto& [key, value] : members) made[key] = value;
        return made;
    }

    bool is_null() const { return kind_ == Kind::Null; }
    bool boolean() const { return kind_ == Kind::Bool && number_ != 0; }
    double number() const { return kind_ == Kind::Number ? number_ : 0; }
    const std::string& text() const { return text_; }
    const std::vector<std::string>& keys() const { return keys_; }
    const std::vector<Json>& items() const { return items_; }  // or an object's values

    const Json& at(std::size_t index) const {
        static const Json null;
        return index < items_.size() ? items_[index] : null;
    }
    const Json& operator[](std::string_view key) const {
        return at(kind_ == Kind::Object ? index_of(key) : items_.size());
    }
    Json& operator[](std::string_view key) {
        if (kind_ != Kind::Object) *this = object();
        const std::size_t index = index_of(key);
        if (index == keys_.size()) {
            keys_.emplace_back(key);
            items_.emplace_back();
        }
        return items_[index];
    }
    void push(Json item) {
        if (kind_ != Kind::Array) *this = array();
        items_.push_back(std::move(item));
    }

    // On one line, with every digit. JSON has no NaN or infinity, so they become null.
    std::string dump() const {
        if (kind_ == Kind::Bool) return boolean() ? "true" : "false";
        if (kind_ == Kind::String) return quoted(text_);
        if (is_null() || !std::isfinite(number_)) return "null";
        if (kind_ == Kind::Number) {
            char digits[32];
            return {digits, std::to_chars(digits, digits + sizeof digits, number_).ptr};
        }
        std::string inside;
        for (std::size_t i = 0; i < items_.size(); ++i) {
            if (i > 0) inside += ',';
            if (kind_ == Kind::Object) inside += quoted(keys_[i]) + ':';
            inside += items_[i].dump();
        }
        return kind_ == Kind::Object ? '{' + inside + '}' : '[' + inside + ']';
    }

    static std::optional<Json> parse(std::string_view text) {
        Json value;
        if (!value.read(text, 0) || !skip_space(text).empty()) return std::nullopt;
        return value;
    }

private:
    enum class Kind { Null, Bool, Number, String, Array, Object };
    static constexpr int max_depth = 200;

    std::size_t index_of(std::string_view key) const {
        std::size_t index = 0;
        while (index < keys_.size() && keys_[index] != key) ++index;
        return index;
    }

    static std::string quoted(const std::string& text) {
        std::string out = "\"";
        for (const char c : text) {
            if (static_cast<unsigned char>(c) < 0x20) {
                out += c < 0x10 ? "\\u000" : "\\u001";
                out += "0123456789abcdef"[c & 0xF];
            } else {
                if (c == '"' || c == '\\') out += '\\';
                out += c;
            }
        }
        return out + '"';
    }

    // Each of these takes what it reads off the front of `in`.

    static std::string_view& skip_space(std::string_view& in) {
        while (take(in, " ") || take(in, "\t") || take(in, "\r") || take(in, "\n")) continue;
        return in;
    }

    static bool take(std::string_view& in, std::string_view word) {
        if (in.substr(0, word.size()) != word) return false;
        in.remove_prefix(word.size());
        return true;
    }

    bool read(std::string_view& in, int depth) {
        if (take(skip_space(in), "null")) return true;
        if (take(in, "[")) return read_items(in, Kind::Array, "]", depth);
        if (take(in, "{")) return read_items(in, Kind::Object, "}", depth);
        if (const bool is_true = take(in, "true"); is_true || take(in, "false")) {
            *this = is_true;
            return true;
        }
        kind_ = take(in, "\"") ? Kind::String : Kind::Number;
        if (kind_ == Kind::String) return read_string(in, text_);
        const std::string_view word = in.substr(0, in.find_first_not_of("+-.0123456789eE"));
        in.remove_prefix(word.size());
        std::istringstream digits{std::string(word)};
        digits.imbue(std::locale::classic());  // the player's locale may have a decimal comma
        return digits >> number_ && digits.eof();
    }

    bool read_items(std::string_view& in, Kind kind, std::string_view end, int depth) {
        kind_ = kind;
        if (take(skip_space(in), end)) return true;
        do {
            if (kind == Kind::Object &&
                !(take(skip_space(in), "\"") && read_string(in, keys_.emplace_back()) &&
                  take(skip_space(in), ":")))
                return false;
            if (depth == max_depth || !items_.emplace_back().read(in, depth + 1)) return false;
        } while (take(skip_space(in), ","));
        return take(in, end);
    }

    static bool read_string(std::string_view& in, std::string& out) {
        while (!take(in, "\"")) {
            if (take(in, "\\u")) {
                if (!read_code_point(in, out)) return false;
                continue;
            }
            const bool is_escape = take(in, "\\");
            if (in.empty()) return false;
            const std::size_t escape = std::string_view("bfnrt").find(in[0]);
            out += is_escape && escape != in.npos ? "\b\f\n\r\t"[escape] : in[0];
            in.remove_prefix(1);
        }
        return true;
    }

    static bool read_hex(std::string_view& in, unsigned& code) {
        if (in.size() < 4) return false;
        const char* const digits = in.data();
        in.remove_prefix(4);
        return std::from_chars(digits, digits + 4, code, 16).ptr == digits + 4;
    }

    static bool read_code_point(std::string_view& in, std::string& utf8) {
        unsigned code = 0, low = 0;
        if (!read_hex(in, code)) return false;
        if (auto rest = in; code >> 10 == 0x36 && take(rest, "\\u") && read_hex(rest, low) &&
                            low >> 10 == 0x37) {  // a surrogate pair
            code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
            in = rest;
        }
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        constexpr unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
        utf8 += static_cast<char>(lead[more] | code >> 6 * more);
        while (more-- > 0) utf8 += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
        return true;
    }

    Kind kind_ = Kind::Null;
    double number_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;
};

// Carries lines to the server and back.
class Transport {
public:
    virtual ~Transport() = default;
    // Sends `line` and a newline, and replaces it with the reply, or on failure with the cause.
    virtual bool exchange(std::string& line) = 0;
};

struct Reply {
    Json result;
    std::string error;  // empty if all went well
    int code = 0;       // JSON-RPC's, or 0 if the server gave no answer
    explicit operator bool() const { return error.empty(); }
};

// Gathers a frame's changes, and sends them as one message.
class Client {
public:
    explicit Client(Transport& transport) : transport_(transport) {}

    Reply call(const std::string& method, const Json& params = Json::object()) {
        Json request = Json::object({{"jsonrpc", "2.0"}, {"id", ++id_}, {"method", method}});
        request["params"] = params;
        std::string line = request.dump();
        if (!transport_.exchange(line)) return {{}, line, 0};
        const Json reply = Json::parse(line).value_or(Json());
        if (const Json& error = reply["error"]; !error["message"].text().empty())
            return {{}, error["message"].text(), static_cast<int>(error["code"].number())};
        if (reply["id"].number() != id_)
            return {{}, "the server wrote something that is no reply: " + line.substr(0, 200), 0};
        return {reply["result"], {}, 0};
    }

    // `domain` is a domain file's text, and `options` any more parameters of `load`.
    Reply load(const std::string& domain, Json options = Json::object()) {
        const Reply greeting = call("hello", Json::object({{"protocol", 1}}));
        options["domain"] = domain;
        return greeting ? call("load", options) : greeting;
    }

    void add(Json entity) { changes["add"].push(std::move(entity)); }
    void remove(const std::string& name) {
        changes["remove"].push(name);
        // Removals apply first, so anything else said of it would refuse the frame.
        for (const char* key : {"positions", "update"}) {
            const Json before = std::exchange(changes[key], Json::object());
            for (const std::string& other : before.keys())
                if (other != name) changes[key][other] = before[other];
        }
    }
    void move(const std::string& name, Json to) { changes["positions"][name] = std::move(to); }
    void set(const std::string& fact, Json value) { changes["facts"][fact] = std::move(value); }
    void set(const std::string& name, const std::string& fact, Json value) {
        changes["update"][name]["facts"][fact] = std::move(value);
    }
    void done(const Json& order) { report(order, "done", ""); }
    void fail(const Json& order, const std::string& why) { report(order, "failed", why); }

    // The result has the `orders`. If the frame is refused its changes are lost, apart from the
    // reports, for which agents would wait for ever.
    Reply frame(double dt) {
        Json sent = std::exchange(changes, Json::object());
        sent["dt"] = dt;
        Reply reply = call("frame", sent);
        if (!reply)
            for (const Json& each : sent["reports"].items()) changes["reports"].push(each);
        return reply;
    }

    Json changes = Json::object();  // the next frame, for any key that has no function above

private:
    void report(const Json& order, const char* status, const std::string& why) {
        if (!order["id"].is_null())
            changes["reports"].push(
                Json::object({{"id", order["id"]}, {"status", status}, {"why", why}}));
    }

    Transport& transport_;
    double id_ = 0;
};

#if defined(__unix__) || defined(__APPLE__)
// Runs the server for as long as it lives. On Windows, give `Client` a transport of your own.
class Process : public Transport {
public:
    explicit Process(std::vector<std::string> command = {"goap", "serve"}, int timeout_ms = 30000)
        : timeout_ms_(timeout_ms) {
        // A socket pair, because writing to the pipe of a dead server would kill the game.
        int ends[2];
        if (command.empty() || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
            failure_ = "cannot start the server";
            return;
        }
        socket_ = ends[0];
        for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
        std::vector<char*> argv;
        for (std::string& word : command) argv.push_back(word.data());
        argv.push_back(nullptr);
        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_adddup2(&streams, ends[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
        const int error = posix_spawnp(&pid_, argv[0], &streams, nullptr, argv.data(), environ);
        if (error != 0) {
            pid_ = 0;
            failure_ = "cannot start " + command[0] + ": " + std::strerror(error);
        }
        posix_spawn_file_actions_destroy(&streams);
        close(ends[1]);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    ~Process() override {
        if (socket_ >= 0) close(socket_);
        if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
    }

    bool exchange(std::string& line) override {
        line += '\n';
        for (std::string_view rest = line; !rest.empty() && wait_for(POLLOUT);)
            rest.remove_prefix(
                moved(send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
        line.clear();
        char piece[16384];
        while ((line.empty() || line.back() != '\n') && wait_for(POLLIN))
            line.append(piece, moved(recv(socket_, piece, sizeof piece, MSG_DONTWAIT)));
        if (!failure_.empty()) line = failure_;
        return failure_.empty();
    }

private:
    bool wait_for(short event) {
        pollfd watched{socket_, event, 0};
        if (failure_.empty() && poll(&watched, 1, timeout_ms_) == 0)
            failure_ = "the server gave no reply in " + std::to_string(timeout_ms_) + " ms";
        return failure_.empty();
    }

    std::size_t moved(ssize_t bytes) {
        if (bytes > 0) return static_cast<std::size_t>(bytes);
        if (bytes == 0 || (errno != EINTR && errno != EAGAIN)) failure_ = "the server has ended";
        return 0;
    }

    int timeout_ms_;
    int socket_ = -1;
    pid_t pid_ = 0;
    std::string failure_;  // it is final: a late reply would be taken for the next one
};
#endif

}  // namespace goap
