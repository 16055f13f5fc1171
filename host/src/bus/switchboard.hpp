#pragma once

#include <howdah/bus.hpp>
#include <howdah/settings.hpp>

#include <map>
#include <mutex>
#include <vector>

namespace howdah::host {

/// The bus within one process: who hears what. A Link connects it to the database.
class Switchboard final : public Bus {
public:
    explicit Switchboard(Settings& settings);

    void onNotify(std::string channel, Handler handler) override {
        channels_.emplace(std::move(channel), std::move(handler));
    }
    void onMessage(std::string topic, Handler handler) override {
        topics_.emplace(std::move(topic), std::move(handler));
    }
    void onListening(std::function<void(bool)> handler) override { watchers_.push_back(std::move(handler)); }
    void publish(std::string_view topic, std::string_view message) override;
    std::string key(std::string_view purpose) const override;

    /// Whether other processes share the secret.
    bool clustered() const { return clustered_; }
    std::vector<std::string> channels() const;

    /// Where messages for the other processes go, each with its topic as a first line. Empty for nowhere.
    void sendTo(std::function<void(std::string)> sender);
    void receive(std::string_view topicAndMessage) const;
    void notify(std::string_view channel, std::string_view payload) const { call(channels_, channel, payload); }
    void setListening(bool listening) const;

private:
    using Handlers = std::multimap<std::string, Handler, std::less<>>;
    static void call(const Handlers& handlers, std::string_view name, std::string_view text);

    std::string secret_;
    bool clustered_;
    Handlers channels_;
    Handlers topics_;
    std::vector<std::function<void(bool)>> watchers_;
    std::mutex mutex_;
    std::function<void(std::string)> sender_;
};

}  // namespace howdah::host
