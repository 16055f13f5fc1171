#pragma once

#include "store.hpp"

#include <howdah/interceptor.hpp>

namespace howdah::cache {

class CachedRoutine final : public Interceptor {
public:
    struct Terms {
        /// The parameters whose values tell results apart.
        std::vector<std::size_t> parameters;
        /// Nothing for as long as there is room.
        std::optional<std::chrono::microseconds> lifetime;
        std::size_t largestEntry;
    };

    CachedRoutine(Store& store, const Routine& routine, Terms terms);

    Task<Outcome> intercept(Call& call, Passage& passage) const override;

private:
    std::string keyOf(const Call& call, const Passage& passage) const;
    Task<std::shared_ptr<const Entry>> follow(Store::Flight& flight, const Call& call) const;
    /// Runs the routine, and lands the flight if there is one.
    Task<Outcome> run(Call& call, Passage& passage, const std::string& key, Store::Flight* flight) const;

    Store& store_;
    mutable Store::Region region_;
    Terms terms_;
};

}  // namespace howdah::cache
