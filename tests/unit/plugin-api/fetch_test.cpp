#include <howdah/fetch.hpp>

#include <Poco/Net/ServerSocket.h>
#include <Poco/Net/SocketStream.h>
#include <gtest/gtest.h>

#include <thread>

namespace howdah {
namespace {

TEST(Fetch, AsksForThePathAsItWasWritten) {
    Poco::Net::ServerSocket listener(Poco::Net::SocketAddress("127.0.0.1", 0));
    std::string asked;
    std::jthread server([&] {
        Poco::Net::SocketStream client(listener.acceptConnection());
        std::getline(client, asked);
        client << "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok" << std::flush;
    });
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    EXPECT_EQ(fetch({.url = "http://" + listener.address().toString() + "/a%2Fb?c=%26", .deadline = deadline}).body,
              "ok");
    server.join();
    EXPECT_EQ(asked, "GET /a%2Fb?c=%26 HTTP/1.1\r");
}

}  // namespace
}  // namespace howdah
