#pragma once

#include "db/job.hpp"

#include <functional>
#include <vector>

namespace howdah::host {

/// Keeps the first rows of a small result, as PostgreSQL's text.
class Rows final : public RowSink {
public:
    explicit Rows(std::size_t most = SIZE_MAX) : most_(most) {}

    bool take(std::size_t /*step*/, PGresult* result, bool /*last*/) override {
        if (accepts && !accepts(result)) return false;
        for (int row = 0; row < PQntuples(result) && values.size() < most_; ++row) {
            auto& cells = values.emplace_back();
            for (int column = 0; column < PQnfields(result); ++column) {
                cells.push_back(PQgetisnull(result, row, column) == 1 ? Literal() : Literal(cell(result, row, column)));
            }
        }
        return true;
    }

    bool restart() override {
        values.clear();
        return true;
    }

    /// If set, it checks the columns.
    std::function<bool(const PGresult*)> accepts;
    std::vector<std::vector<Literal>> values;

private:
    std::size_t most_;
};

}  // namespace howdah::host
