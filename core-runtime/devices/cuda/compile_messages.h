// What the runtime sends to the compile server (compile_server/main.cpp), and the server to its workers.
//
// The first message has the path of NVRTC, and then the name and the text of each header. Each later one is a job.
// Nothing is sent back to the runtime, which finds the results in the kernel cache.
#pragma once

#include <cerrno>
#include <optional>
#include <string>
#include <sys/socket.h>
#include <vector>

namespace dvm::cuda {

/// No part holds a null character.
using CompileMessage = std::vector<std::string>;

/// The parts of a job. The options take up all the rest.
struct JobPart {
    enum : char { Urgency, CacheFile, Source, Options };
};

/// The urgency of a job that goes before all others.
constexpr const char* urgentJob = "urgent";

/// Calls `move`, which is like `send` or `recv`, until all bytes have passed. False if the other side has gone.
template <class Move>
bool moveAllBytes(void* bytes, std::size_t size, const Move& move) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = move(static_cast<char*>(bytes) + done, size - done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

inline bool sendMessage(int socket, const CompileMessage& message) {
    std::string text;
    for (const std::string& part : message)
        text.append(part).push_back('\0');
    std::size_t size = text.size();
    const auto put = [&](char* bytes, std::size_t count) { return send(socket, bytes, count, MSG_NOSIGNAL); };
    return moveAllBytes(&size, sizeof size, put) && moveAllBytes(text.data(), size, put);
}

inline std::optional<CompileMessage> receiveMessage(int socket) {
    const auto get = [&](char* bytes, std::size_t count) { return recv(socket, bytes, count, 0); };
    std::size_t size = 0;
    if (!moveAllBytes(&size, sizeof size, get))
        return std::nullopt;
    std::string text(size, '\0');
    if (!moveAllBytes(text.data(), size, get))
        return std::nullopt;
    CompileMessage message;
    for (std::size_t at = 0; at < size; at += message.back().size() + 1)
        message.emplace_back(&text[at]);
    return message;
}

} // namespace dvm::cuda
