#pragma once

namespace howdah::host {

/// Adds one to a counter for as long as it lives.
template <typename Counter>
class Counted {
public:
    explicit Counted(Counter& counter) : counter_(counter) { ++counter_; }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    ~Counted() { --counter_; }

private:
    Counter& counter_;
};

}  // namespace howdah::host
