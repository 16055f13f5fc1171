#pragma once

#include "board.hpp"

#include <howdah/route.hpp>
#include <howdah/surface.hpp>
#include <map>

namespace howdah::events {

struct Options {
    std::string prefix;
    std::size_t mostStreams;
    /// A revoked login is noticed when the client connects again.
    std::chrono::microseconds longestLogin;
};

/// The paths at which events can be listened to.
class Streams final : public View {
public:
    Streams(const Catalog& catalog, const Options& options, Board& board, Report& report);

    Task<bool> serve(Exchange& exchange) const override;
    std::vector<Listing> listings() const override;
    bool servesNothing() const override { return streams_.empty(); }
    void published() const override;

private:
    struct Stream {
        const Routine* routine;
        std::string path;
        std::vector<Segment> segments;
        std::string topic;
        std::size_t terms = 0;
    };

    void refuseCollisions(const Catalog& catalog, Report& report) const;
    Task<Failure> open(Exchange& exchange, const Stream& stream, Values values) const;

    const Options& options_;
    Board& board_;
    /// By their last segments.
    std::multimap<std::string, Stream> streams_;
    TextMap<std::vector<const Routine*>> publishers_;
};

}  // namespace howdah::events
