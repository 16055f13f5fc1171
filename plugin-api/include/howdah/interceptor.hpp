#pragma once

#include <howdah/call.hpp>
#include <howdah/http.hpp>
#include <howdah/report.hpp>

#include <memory>

namespace howdah {

/// The rest of one call's way. Thread: the request's event loop. Lifetime: Interceptor::intercept().
class Passage {
public:
    /// Runs the later interceptors, and then the routine. It may be awaited again, once the output is as it was.
    virtual Task<Outcome> proceed() = 0;

    virtual const Caller& caller() const = 0;
    /// The client's, as far as it can be believed.
    virtual std::string_view address() const = 0;
    /// Empty for a call that has not come over HTTP.
    virtual const Request& request() const = 0;
    /// All that PostgreSQL will be told besides the values: the role, and the names and values of settings.
    virtual std::vector<std::string> surroundings() const = 0;

protected:
    ~Passage() = default;
};

/// Stands around the calls of one routine, on every surface. By then the caller is admitted and the values are bound.
/// Thread: every event loop at once. Lifetime: the routine's.
class Interceptor {
public:
    virtual ~Interceptor() = default;
    virtual Task<Outcome> intercept(Call& call, Passage& passage) const = 0;
};

class InterceptorSource {
public:
    /// Outermost first.
    enum class Stage { limit, check, reuse, repeat, watch };

    virtual ~InterceptorSource() = default;
    virtual Stage stage() const = 0;
    /// Null if the routine needs none, and then it costs nothing. It may throw Fault. Thread: the loader's.
    virtual std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const = 0;
};

}  // namespace howdah
