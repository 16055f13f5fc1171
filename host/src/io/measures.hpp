#pragma once

#include <howdah/observer.hpp>

namespace howdah::host {

Measures& measures();

/// The host's own. Thread: any.
struct Readings {
    using Reading = std::atomic<std::int64_t>&;

    Reading poolLimit = measures().named("howdah_pool_max_connections", "How many connections the pools may open.");
    Reading poolOpen = measures().named("howdah_pool_connections", "Open connections of the pools.");
    Reading poolBusy = measures().named("howdah_pool_busy_connections", "Connections that are running calls.");
    Reading queued = measures().named("howdah_queue_length", "Calls, or batches of them, that wait for a connection.");
    Reading turnedAway = measures().named("howdah_queue_refusals_total", "Calls that found the queue full.");
    Reading clients = measures().named("howdah_client_connections", "Open connections of clients.");
    Reading bodyBytes = measures().named("howdah_request_body_bytes", "What the large requests in progress have sent.");
    Reading reloads = measures().named("howdah_reloads_total", "Catalogs that were loaded.");
    Reading failedLooks =
        measures().named("howdah_reload_failures_total", "Failed tries to check or load the catalog.");
    Reading routines = measures().named("howdah_routines", "Routines and files that are served.");
    Reading faults = measures().named("howdah_faults", "Faults in the current catalog.");
};

const Readings& readings();

}  // namespace howdah::host
