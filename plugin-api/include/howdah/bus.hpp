#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace howdah {

/// Messages from SQL, and among the processes that serve one database, over LISTEN and NOTIFY.
/// Handlers are added at start-up. They run on any thread, and must not block. Lifetime: the process.
class Bus {
public:
    using Handler = std::function<void(std::string_view)>;

    /// For NOTIFY on a channel. Any role can send one, so the payload is only a hint.
    virtual void onNotify(std::string channel, Handler handler) = 0;
    /// For what publish() is given, in any process.
    virtual void onMessage(std::string topic, Handler handler) = 0;
    /// Told whenever listening starts or stops. What is sent in between is lost.
    virtual void onListening(std::function<void(bool)> handler) = 0;

    /// Runs this process's handlers, and sends the message on if there is a `[cluster] secret`. Thread: any.
    virtual void publish(std::string_view topic, std::string_view message) = 0;

    /// A key for seal(), which every process with the same secret has. Without one, it lasts as long as the process.
    virtual std::string key(std::string_view purpose) const = 0;

protected:
    ~Bus() = default;
};

}  // namespace howdah
