#pragma once

#include <howdah/call.hpp>
#include <howdah/http.hpp>
#include <howdah/report.hpp>
#include <howdah/task.hpp>
#include <howdah/tools.hpp>

#include <memory>
#include <string>
#include <vector>

namespace howdah {

/// A response on its way out. Thread: the request's event loop.
class Outlet {
public:
    /// What is left of it is sent at the end.
    virtual Response& response() = 0;

    /// Sends the head if it has not gone, then the body so far, and empties the body. False if the client is gone.
    virtual Task<bool> flush() = 0;
    /// Whether flush() has sent anything. From then on only abort() can report a failure.
    virtual bool started() const = 0;
    /// Breaks the connection, so that a response that is cut short cannot look complete.
    virtual void abort() = 0;
    /// Its stop is requested when the client hangs up or signs out, or the server starts to stop.
    virtual std::stop_token ending() = 0;

protected:
    ~Outlet() = default;
};

/// One request and its response. Thread: the request's event loop. Lifetime: View::serve().
class Exchange : public Outlet {
public:
    virtual const Request& request() const = 0;
    virtual Session& session() = 0;

    /// Whether Host and Origin both name this server, or something that the operator allows.
    virtual bool fromTrustedSite() const = 0;

    /// After an outdated error: drops the response and has the new catalog serve the request when View::serve()
    /// returns. False if that is no longer possible.
    virtual bool serveAgain() = 0;

    /// For a long response: `rest` runs after View::serve(), once the session and the catalog have been let go.
    virtual void continueWith(std::function<Task<>(Outlet&)> rest) = 0;

protected:
    ~Exchange() = default;
};

/// Everything that can be served, at one moment. Lifetime: at least that of the views made from it.
struct Catalog {
    /// Sorted by place.
    std::vector<const Routine*> routines;
    /// The paths that the host and the surfaces have claimed.
    std::vector<std::string> reservedPaths;
    std::vector<const ToolSource*> toolSources;
    /// `[auth] default` lets anyone in.
    bool anonymousByDefault = false;
    /// What COMMENT ON DATABASE says.
    std::string databaseComment;
};

/// A line of `howdah check`.
struct Listing {
    std::string kind;
    std::string name;
    const Routine* routine;
};

/// A surface's own picture of one catalog, such as its routes. Running requests keep it alive past a reload.
class View {
public:
    virtual ~View() = default;

    /// Thread: every event loop at once. False if the request is not for this view. An exception becomes a 500.
    virtual Task<bool> serve(Exchange& exchange) const = 0;
    virtual std::vector<Listing> listings() const { return {}; }
    /// True spares it the requests for unclaimed paths.
    virtual bool servesNothing() const { return false; }
    /// New requests come to this view from now on. Thread: the loader's.
    virtual void published() const {}
};

/// A way in for callers, such as REST or MCP.
class Surface {
public:
    virtual ~Surface() = default;

    /// The paths that only this surface is asked about. With none, it is asked about every unclaimed path.
    virtual std::vector<std::string> paths() const { return {}; }
    /// A setting that may hold an address and port. If it does, the paths are served there, and only they.
    virtual std::string listenerKey() const { return {}; }
    /// Thread: the loader's. If any surface reports a fault, all are asked again without that routine.
    virtual std::unique_ptr<View> view(const Catalog& catalog, Report& report) const = 0;
};

}  // namespace howdah
