#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace howdah {

/// Appends many small pieces to a string, at half the cost of its own append().
/// The string must be left alone until this is destroyed.
class Appender {
public:
    explicit Appender(std::string& text) : text_(text), at_(text.data() + text.size()), end_(at_) {}
    Appender(const Appender&) = delete;
    Appender& operator=(const Appender&) = delete;
    ~Appender() { text_.resize(static_cast<std::size_t>(at_ - text_.data())); }

    /// Space for `count` bytes, which count once advance() says so.
    char* room(std::size_t count) {
        if (static_cast<std::size_t>(end_ - at_) < count) [[unlikely]]
            grow(count);
        return at_;
    }
    void advance(std::size_t count) { at_ += count; }

    void operator+=(char c) {
        *room(1) = c;
        advance(1);
    }
    void operator+=(std::string_view piece) {
        std::copy_n(piece.data(), piece.size(), room(piece.size()));
        advance(piece.size());
    }

private:
    void grow(std::size_t count) {
        // Resizing writes zeros, so the steps start small.
        step_ = std::min<std::size_t>(2 * step_, 8192);
        const auto size = static_cast<std::size_t>(at_ - text_.data());
        text_.resize(size + count + step_);
        at_ = text_.data() + size;
        end_ = text_.data() + text_.size();
    }

    std::string& text_;
    char* at_;
    char* end_;
    std::size_t step_ = 32;
};

}  // namespace howdah
