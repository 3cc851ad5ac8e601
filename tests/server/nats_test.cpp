// What a link is built from, without a world.
#include <gmock/gmock.h>

#include "formats/input_error.hpp"
#include "server/nats/broker_urls.hpp"
#include "server/nats/bulletins.hpp"
#include "server/nats/line.hpp"
#include "tests/server/lossy_bus.hpp"

namespace cairn::server {
namespace {

wire::Piece piece_of(const std::string& bytes) {
  wire::Piece piece;
  piece.set_bytes(bytes);
  return piece;
}

TEST(Seals, OpenOnlyWithTheSameSecretPurposeSubjectAndBytes) {
  Seal seal("secret", "purpose");
  const std::string sealed = seal.close("subject", piece_of("a player's name"));
  wire::Piece opened;
  ASSERT_TRUE(Seal("secret", "purpose").open("subject", sealed, opened));
  EXPECT_EQ(opened.bytes(), "a player's name");
  EXPECT_THAT(sealed, testing::Not(testing::HasSubstr("name")));
  EXPECT_NE(seal.close("subject", piece_of("a player's name")), sealed);
  EXPECT_FALSE(Seal("secreT", "purpose").open("subject", sealed, opened));
  EXPECT_FALSE(Seal("secret", "purposE").open("subject", sealed, opened));
  EXPECT_FALSE(seal.open("subjecT", sealed, opened));
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    std::string changed = sealed;
    changed[i] ^= 1;
    EXPECT_FALSE(seal.open("subject", changed, opened)) << i;
    EXPECT_FALSE(seal.open("subject", sealed.substr(0, i), opened)) << i;
  }
  EXPECT_TRUE(seal.open("subject", sealed, opened));
}

class Lines : public testing::TestWithParam<int> {
 protected:
  struct Side {
    Side(Lines& test, const std::string& outward, const std::string& inward)
        : end(test.bus.connect()), line(end, test.link_metrics, {outward, inward, "key"}, test.now) {
      end.subscribe(inward);
    }
    void work(Clock::time_point now) {
      end.deliver([&](std::string_view, std::string_view bytes) { line.hear(bytes, now); });
      for (wire::Piece note; line.read(note);) heard.push_back(note.bytes());
      line.flush({}, now);
    }

    LossyBus::End& end;
    Line line;
    std::vector<std::string> said, heard;
  };

  void run(int steps) {
    for (; steps > 0; --steps, now += std::chrono::milliseconds(50)) {
      for (Side* side : {&left, &right}) side->work(now);
    }
  }

  LossyBus bus;
  Metrics metrics;
  LinkMetrics link_metrics{metrics};
  Clock::time_point now = Clock::now();
  Side left{*this, "east", "west"}, right{*this, "west", "east"};
};

TEST_P(Lines, DeliverEachNoteOnceAndInOrderWhateverIsLost) {
  bus.random.seed(GetParam());
  bus.loss = 0.05 * GetParam();
  for (int i = 0; i < 200; ++i) {
    Side& side = bus.random() % 2 == 0 ? left : right;
    side.said.push_back(std::to_string(i) + std::string(i % 50 == 7 ? 200'000 : bus.random() % 100, 'x'));
    side.line.write(piece_of(side.said.back()));
    left.end.is_cut_off = i % 60 > 50;
    run(static_cast<int>(bus.random() % 3));
  }
  left.end.is_cut_off = false;
  run(2000);
  EXPECT_TRUE(left.heard == right.said && right.heard == left.said);
  EXPECT_EQ(left.line.backlog_bytes() + right.line.backlog_bytes(), 0U);
  EXPECT_GT(link_metrics.resends.Value(), 0);
  EXPECT_LE(bus.largest, Bus::message_bytes);
}

TEST_P(Lines, SendOneWindowToAnEndThatIsFrozenAndNothingTwice) {
  left.line.write(piece_of(std::string((GetParam() + 2) * Line::window_bytes / 2, 'x')));
  for (int i = 0; i < 100; ++i) left.work(now += std::chrono::milliseconds(50));
  std::size_t waiting = 0;
  for (const LossyBus::Message& message : right.end.waiting) waiting += message.bytes.size();
  EXPECT_LT(waiting, Line::window_bytes * 101 / 100);
  EXPECT_GT(left.line.lag(now), std::chrono::seconds(4));
  run(20);
  EXPECT_EQ(right.heard.size(), 1U);
  EXPECT_EQ(left.line.lag(now), Clock::duration());
  EXPECT_EQ(link_metrics.resends.Value(), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Lines, testing::Values(1, 3, 6));

TEST(Bulletins, OfAnySizeArriveWholeOrNotAtAllAndNeverTwice) {
  LossyBus bus;
  LossyBus::End &from = bus.connect(), &to = bus.connect();
  to.subscribe("news");
  BulletinWriter writer(from, "key");
  BulletinReader reader("key");
  const auto text = [](int i) { return std::string(i % 7 * Bus::payload_bytes / 2, static_cast<char>(i)); };
  std::vector<int> arrived;
  for (int i = 0; i < 100; ++i) {
    bus.loss = i < 14 ? 0 : 0.2;
    writer.publish("news", text(i));
    to.deliver([&](std::string_view subject, std::string_view bytes) {
      if (const auto bulletin = reader.hear(subject, bytes)) {
        EXPECT_TRUE(*bulletin == text(i)) << i;
        arrived.push_back(i);
      }
    });
  }
  EXPECT_EQ(arrived.at(13), 13);
  EXPECT_LT(arrived.size(), 90U);
  EXPECT_EQ(std::ranges::adjacent_find(arrived), arrived.end());
  EXPECT_LE(bus.largest, Bus::message_bytes);
}

BrokerUrls urls_of(const std::vector<std::string>& urls) { return BrokerUrls(urls); }

TEST(NatsUrls, AreReadAsPeopleWriteThem) {
  const BrokerUrls plain = urls_of({"nats://a:1", " b\n", "NATS://[::1]/", "[::1]:5"});
  EXPECT_THAT(plain.servers, testing::ElementsAre("a:1", "b:4222", "[::1]:4222", "[::1]:5"));
  EXPECT_FALSE(plain.tls);
  const BrokerUrls guarded = urls_of({"tls://ada:p@ss:%2C%25@a:1", "b"});
  EXPECT_EQ(std::tuple(guarded.tls, guarded.user, guarded.password, guarded.token),
            std::tuple(true, "ada", "p@ss:,%", ""));
  EXPECT_EQ(urls_of({"nats://s3cret@a"}).token, "s3cret");
}

TEST(NatsUrls, ThatAreWrongAreRefusedWithoutBeingRepeated) {
  for (const std::vector<std::string>& urls : std::vector<std::vector<std::string>>{{"http://u:s3cret@a"},
                                                                                    {"nats://u:s3cret"},
                                                                                    {"nats://u:s3cret@"},
                                                                                    {"u:s3cret%@a"},
                                                                                    {"u:s3cret@a:99999"},
                                                                                    {"u:s3cret@a b"},
                                                                                    {"u:s3cret@a", "u:other@b"},
                                                                                    {17, "u:s3cret@a"}}) {
    EXPECT_THAT([&] { urls_of(urls); },
                testing::ThrowsMessage<formats::InputError>(testing::Not(testing::HasSubstr("s3cret"))))
        << urls.front();
  }
}

}  // namespace
}  // namespace cairn::server
