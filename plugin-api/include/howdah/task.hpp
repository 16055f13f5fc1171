#pragma once

#include <boost/asio/awaitable.hpp>

namespace howdah {

/// A coroutine on the event loop that serves the request. It never changes thread, and must never block.
/// Whatever it takes by reference must outlive the co_await.
template <typename T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace howdah
