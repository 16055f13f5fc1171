#pragma once

#include <boost/asio/io_context.hpp>

namespace howdah::host {

/// Runs the loop until it is out of work. While a lone caller keeps it busy, it polls for a moment before it sleeps:
/// waking a sleeping core takes longer than a quick call does.
void runVigilantly(boost::asio::io_context& loop);

}  // namespace howdah::host
