#include "bus/envelope.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

class Envelope : public testing::Test {
protected:
    const std::string key = std::string(32, 'k');
    EnvelopeWriter writer{key};
    EnvelopeReader reader{key, "another"};
};

TEST_F(Envelope, ALongMessageTravelsInPiecesThatFitAPayload) {
    const std::string message(20000, 'm');
    std::optional<std::string> received;
    for (const auto& piece : writer.wrap(message, 1000)) {
        EXPECT_LT(piece.size(), 8000U);
        EXPECT_FALSE(received);
        received = reader.take(piece, 1000);
    }
    EXPECT_EQ(received, message);
}

TEST_F(Envelope, AMessageWithAPieceMissingIsDropped) {
    const auto pieces = writer.wrap(std::string(12000, 'm'), 1000);
    EXPECT_FALSE(reader.take(pieces.front(), 1000));
    EXPECT_FALSE(reader.take(pieces.back(), 1000));
}

TEST_F(Envelope, WhatIsForgedRepeatedOldOrOurOwnCountsForNothing) {
    const auto piece = writer.wrap("hello", 1000).front();
    EXPECT_FALSE(reader.take(EnvelopeWriter(std::string(32, 'x')).wrap("hello", 1000).front(), 1000));
    EXPECT_FALSE(reader.take(piece, 1061));
    EXPECT_FALSE(EnvelopeReader(key, writer.sender()).take(piece, 1000));
    EXPECT_EQ(reader.take(piece, 1000), "hello");
    EXPECT_FALSE(reader.take(piece, 1000));
}

}  // namespace
}  // namespace howdah::host
