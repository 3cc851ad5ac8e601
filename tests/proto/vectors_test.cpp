// The golden vectors, which the TypeScript and Python tests read too.
#include <gtest/gtest.h>

#include <boost/algorithm/hex.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cairn/v1/cairn.pb.h"
#include "proto/chunk_codec.hpp"
#include "proto/framing.hpp"

namespace cairn::proto {
namespace {

nlohmann::json cases_of(const char* list) {
  nlohmann::json cases = nlohmann::json::parse(std::ifstream(CAIRN_SOURCE_DIR "/tests/vectors/vectors.json")).at(list);
  EXPECT_FALSE(cases.empty());
  return cases;
}

std::string bytes_of(const nlohmann::json& hex) { return boost::algorithm::unhex(hex.get<std::string>()); }

void expect_cells_and_checksums(const char* list) {
  for (const auto& each : cases_of(list)) {
    SCOPED_TRACE(each["name"].dump());
    std::optional<sim::Chunk> chunk(std::in_place);
    for (const auto& step : each["steps"]) {
      if (step["kind"] == "snapshot") chunk.emplace();
      apply_delta(bytes_of(step["data"]), *chunk);
      sim::Chunk expected;
      for (const std::array<int, 4> run : step["cells"]) {
        for (int i = run[1]; i < run[1] + run[2]; ++i) {
          expected.writable_layer(sim::planes.at(run[0]), i / sim::layer_cells)[i % sim::layer_cells] = run[3];
        }
      }
      EXPECT_EQ(encode_delta(*chunk, expected), "");
      EXPECT_EQ(chunk->checksum(), std::stoull(step["checksum"].get<std::string>(), nullptr, 16));
    }
  }
}

TEST(Vectors, ChunksDecodeToTheirCellsAndChecksums) { expect_cells_and_checksums("chunks"); }

TEST(Vectors, CompactDeltasDecodeToTheirCellsAndChecksums) { expect_cells_and_checksums("compact_chunks"); }

TEST(Vectors, StreamsAreCutIntoTheirMessages) {
  for (const auto& each : cases_of("framing")) {
    FrameReader reader;
    reader.append(bytes_of(each["stream"]));
    std::string again;
    for (const auto& expected : each["messages"]) {
      v1::ClientMessage message;
      ASSERT_TRUE(reader.next(message)) << each["name"];
      EXPECT_EQ(message.SerializeAsString(), bytes_of(expected));
      again += frame(message);
    }
    EXPECT_EQ(again, bytes_of(each["stream"]));
  }
}

TEST(Vectors, WhatIsMalformedIsRejected) {
  for (const auto& each : cases_of("malformed_chunks")) {
    sim::Chunk chunk;
    EXPECT_THROW(apply_delta(bytes_of(each["data"]), chunk), Malformed) << each["name"];
  }
  for (const auto& each : cases_of("malformed_framing")) {
    FrameReader reader;
    reader.append(bytes_of(each["stream"]));
    v1::ClientMessage message;
    EXPECT_THROW(reader.next(message), Malformed) << each["name"];
  }
}

}  // namespace
}  // namespace cairn::proto
