#pragma once

#include <howdah/type.hpp>

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace howdah::host {

/// SQL that connections prepare on first use, and know again by its id. Thread: any.
struct Statement {
    explicit Statement(std::string sql, std::vector<Oid> parameterTypes = {}, bool worthPreparing = true)
        : text(std::move(sql)), types(std::move(parameterTypes)), prepared(worthPreparing) {}

    std::string text;
    std::vector<Oid> types;
    bool prepared;
    std::uint64_t id = nextId();

private:
    static std::uint64_t nextId() {
        static std::atomic<std::uint64_t> last;
        return ++last;
    }
};

/// A statement with its values, which must outlive it. A null pointer is SQL NULL.
struct Command {
    const Statement* statement = nullptr;
    std::vector<const char*> values;
};

}  // namespace howdah::host
