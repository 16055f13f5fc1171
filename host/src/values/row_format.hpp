#pragma once

#include "db/libpq.hpp"

#include <howdah/appender.hpp>
#include <howdah/routine.hpp>

#include <string>
#include <vector>

namespace howdah::host {

/// Writes the rows of one result in each of the forms that they can take. These throw ShapeChanged.
class RowFormat {
public:
    /// The result must outlive it. With `byName`, the columns' names must match as well as their types.
    RowFormat(const Result& result, bool byName);

    /// Whether PostgreSQL's columns are those that the catalog describes.
    bool matches(const PGresult* rows) const;

    void appendJson(Appender& out, const PGresult* rows, int row) const;
    void appendRaw(Appender& out, const PGresult* rows, int row, const RawFormat& raw) const;
    void appendRawHeader(Appender& out, const RawFormat& raw) const;

private:
    const Result* result_;
    bool byName_;
    /// What goes before each column's value in an object, such as `,"name":`.
    std::vector<std::string> keys_;
};

/// Appends the bytes that bytea's text stands for.
void appendBytes(Appender& out, std::string_view hex);

}  // namespace howdah::host
