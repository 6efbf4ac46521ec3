// Channels and select, through the C interface.
#include <array>
#include <atomic>
#include <deque>
#include <thread>
#include <utility>

#include "support/goroutines.h"
#include "support/seed.h"

namespace {

TEST(Chan, RefusesWhatCannotFit) {
  EXPECT_EQ(gort_chan_create(1 << 16, 0), nullptr);
  EXPECT_EQ(gort_chan_create(8, SIZE_MAX / 4), nullptr);
}

TEST(Chan, ServesBlockedSendersInOrder) {
  withRuntime(1, [] {
    Channel<int> ch(1);
    Goroutines senders;
    for (int value = 0; value < 5; ++value) {
      senders.go([&, value] { ch.send(value); });
      gort_yield();
    }
    for (int value = 0; value < 5; ++value) EXPECT_EQ(ch.receive(), value);
  });
}

TEST(Chan, CloseWakesBothSidesAndKeepsTheBuffer) {
  withRuntime(1, [] {
    Channel<int> full(1);
    Channel<int> empty;
    full.send(7);
    Goroutines waiters;
    waiters.go([&] { EXPECT_EQ(full.send(8), GORT_CLOSED); });
    waiters.go([&] {
      int value = 1;
      EXPECT_EQ(gort_chan_recv(empty, &value), GORT_CLOSED);
      EXPECT_EQ(value, 0);
    });
    gort_yield();
    EXPECT_EQ(gort_chan_close(full), GORT_OK);
    EXPECT_EQ(gort_chan_close(empty), GORT_OK);
    EXPECT_EQ(gort_chan_close(empty), GORT_CLOSED);
    waiters.join();
    EXPECT_EQ(full.receive(), 7);
    EXPECT_EQ(gort_chan_try_recv(full, nullptr), GORT_CLOSED);
  });
}

TEST(Chan, ForeignThreadBlocksWhereAGoroutineWouldPark) {
  withRuntime(2, [] {
    Channel<int> requests;
    Channel<int> replies;
    std::thread doubler([&] {
      for (int value = 0; gort_chan_recv(requests, &value) == GORT_OK;) replies.send(2 * value);
    });
    for (int value = 0; value < 200; ++value) {
      requests.send(value);
      EXPECT_EQ(replies.receive(), 2 * value);
    }
    gort_chan_close(requests);
    doubler.join();
  });
}

TEST(Select, ChoosesUniformly) {
  withRuntime(1, [] {
    std::array<Channel<int>, 4> channels;
    std::vector<gort_select_case> cases;
    for (gort_chan* ch : channels) cases.push_back({ch, nullptr, GORT_SELECT_RECV});
    for (int ready : {0, 1, 3}) gort_chan_close(channels[ready]);
    std::array<int, 4> chosen{};
    for (int round = 0; round < 30'000; ++round) ++chosen[gort_select(cases.data(), cases.size(), true).index];
    EXPECT_EQ(chosen[2], 0);
    // Twelve standard deviations.
    for (int ready : {0, 1, 3}) EXPECT_NEAR(chosen[ready], 10'000, 1000);
  });
}

TEST(Select, NeverTakesTheDefaultWhileSomeCaseIsAlwaysReady) {
  withRuntime(2, [] {
    for (int round = 0; round < 5000; ++round) {
      Channel<int> first(1);
      Channel<int> second(1);
      second.send(1);
      Goroutines selector;
      selector.go([&] {
        gort_select_case cases[] = {{first, nullptr, GORT_SELECT_RECV}, {second, nullptr, GORT_SELECT_RECV}};
        EXPECT_NE(gort_select(cases, 2, false).index, -1);
      });
      first.send(1);
      gort_chan_try_recv(second, nullptr);
    }
  });
}

TEST(Select, AgreesWithAModel) {
  struct Model {
    size_t capacity;
    std::deque<int> buffer;
    bool closed = false;
    bool ready(uintptr_t direction) const {
      return closed || (direction == GORT_SELECT_SEND ? buffer.size() < capacity : !buffer.empty());
    }
  };
  withRuntime(1, [] {
    std::mt19937_64 random(testSeed());
    for (int round = 0; round < 200; ++round) {
      std::deque<Channel<int>> channels;
      std::vector<Model> models;
      for (size_t capacity = 0; capacity < 4; ++capacity) {
        channels.emplace_back(capacity);
        models.push_back({capacity});
      }
      for (int step = 1; step < 200; ++step) {
        if (size_t which = random() % 400; which < models.size()) {
          ASSERT_EQ(gort_chan_close(channels[which]), models[which].closed ? GORT_CLOSED : GORT_OK);
          models[which].closed = true;
        }
        int received = -1;
        bool anyReady = false;
        std::vector<gort_select_case> cases;
        std::vector<Model*> modelOf;
        for (size_t count = random() % 5; count > 0; --count) {
          size_t which = random() % models.size();
          uintptr_t direction = random() % 2 ? GORT_SELECT_SEND : GORT_SELECT_RECV;
          bool null = random() % 8 == 0;
          cases.push_back({null ? nullptr : static_cast<gort_chan*>(channels[which]),
                           direction == GORT_SELECT_SEND ? &step : &received, direction});
          modelOf.push_back(null ? nullptr : &models[which]);
          anyReady |= !null && models[which].ready(direction);
        }
        auto [index, status] = gort_select(cases.data(), cases.size(), false);
        ASSERT_EQ(index >= 0, anyReady);
        if (!anyReady) continue;
        Model& model = *modelOf[index];
        ASSERT_TRUE(model.ready(cases[index].direction));
        bool sending = cases[index].direction == GORT_SELECT_SEND;
        ASSERT_EQ(status, model.closed && (sending || model.buffer.empty()) ? GORT_CLOSED : GORT_OK);
        if (!sending) ASSERT_EQ(received, status == GORT_OK ? model.buffer.front() : 0);
        if (status == GORT_OK) sending ? model.buffer.push_back(step) : model.buffer.pop_front();
        ASSERT_EQ(gort_chan_len(cases[index].chan), model.buffer.size());
      }
    }
  });
}

// Producers and consumers use random subsets of the channels. Every message must arrive once and whole, and in its
// producer's order on each channel. The sizes cross those at which a wait leaves the wait space and then the pools.
template <size_t kWords>
void exchangeAtRandom(uint64_t seed) {
  using Message = std::array<uint64_t, kWords>;
  constexpr uint64_t kSides = 4, kChannels = 5, kEach = 3000;
  std::deque<Channel<Message>> channels;
  for (size_t capacity : {0, 0, 1, 2, 7}) channels.emplace_back(capacity);
  std::vector<std::atomic<int>> arrivals(kSides * kEach);
  Goroutines consumers;
  Goroutines producers;
  for (uint64_t side = 0; side < kSides; ++side) {
    producers.go([&, side] {
      std::mt19937_64 random(seed + side);
      for (uint64_t serial = 0; serial < kEach; ++serial) {
        Message message;
        message.fill(side * kEach + serial);
        std::vector<gort_select_case> cases;
        for (size_t count = 1 + random() % 4; count > 0; --count)
          cases.push_back({channels[random() % kChannels], &message, GORT_SELECT_SEND});
        if (cases.size() == 1)
          gort_chan_send(cases[0].chan, &message);
        else
          gort_select(cases.data(), cases.size(), true);
      }
    });
    consumers.go([&] {
      Message message;
      std::vector<gort_select_case> cases;
      for (gort_chan* ch : channels) cases.push_back({ch, &message, GORT_SELECT_RECV});
      uint64_t next[kChannels][kSides] = {};
      for (size_t open = kChannels; open > 0;) {
        auto [index, status] = gort_select(cases.data(), cases.size(), true);
        if (status == GORT_CLOSED) {
          cases[index].chan = nullptr;
          --open;
          continue;
        }
        ASSERT_EQ(message.front(), message.back());
        ASSERT_GE(message[0], std::exchange(next[index][message[0] / kEach], message[0] + 1));
        ++arrivals[message[0]];
      }
    });
  }
  producers.join();
  for (gort_chan* ch : channels) gort_chan_close(ch);
  consumers.join();
  for (auto& count : arrivals) ASSERT_EQ(count, 1);
}

TEST(Select, DeliversEachMessageOnceUnderContention) {
  uint64_t seed = testSeed();
  withRuntime(4, [=] {
    exchangeAtRandom<1>(seed);
    exchangeAtRandom<11>(seed);
    exchangeAtRandom<15>(seed);
    exchangeAtRandom<400>(seed);
  });
}

}  // namespace
