#include "io/measures.hpp"

#include <map>
#include <mutex>

namespace howdah::host {
namespace {

class Board final : public Measures {
public:
    std::atomic<std::int64_t>& named(const std::string& name, const std::string& help) override {
        const std::lock_guard lock(mutex_);
        auto& measure = measures_[name];
        if (measure.name.empty()) std::tie(measure.name, measure.help) = std::tie(name, help);
        return measure.value;
    }

    std::vector<const Measure*> all() override {
        const std::lock_guard lock(mutex_);
        std::vector<const Measure*> list;
        for (const auto& entry : measures_) list.push_back(&entry.second);
        return list;
    }

private:
    std::mutex mutex_;
    std::map<std::string, Measure> measures_;
};

}  // namespace

Measures& measures() {
    static Board board;
    return board;
}

const Readings& readings() {
    static const Readings own;
    return own;
}

}  // namespace howdah::host
