// The collector, through the C interface.
#include <gort/gort.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

namespace {

struct Node {
  Node* left;
  Node* right;
  uint64_t value;
};
const uint8_t kNodeMask[] = {0b11};
const gort_type kNodeType = {sizeof(Node), 16, {}, kNodeMask};

Node* newNode(uint64_t value, Node* left = nullptr, Node* right = nullptr) {
  static gort_site site{0, sizeof(Node), 0b11};
  return new (gort_alloc_site(&site)) Node{left, right, value};
}

Node* buildTree(int depth) {
  if (depth == 0) return newNode(1);
  Node* left = buildTree(depth - 1);
  return newNode(1, left, buildTree(depth - 1));
}

uint64_t sumOf(const Node* node) { return node ? node->value + sumOf(node->left) + sumOf(node->right) : 0; }

template <class T>
void write(T*& slot, T* value) {
  gort_write_pointer(reinterpret_cast<void**>(&slot), value);
}

gort_gc_stats readStats() {
  gort_gc_stats stats{sizeof(stats)};
  gort_gc_read_stats(&stats);
  return stats;
}

void call(void* body) { (*static_cast<std::function<void()>*>(body))(); }

void inParallel(int count, const std::function<void(int)>& body) {
  std::vector<std::function<void()>> bodies;
  std::vector<gort_task*> tasks(count);
  for (int id = 0; id < count; ++id) bodies.emplace_back([&, id] { body(id); });
  for (int id = 0; id < count; ++id) gort_spawn(call, &bodies[id], 0, nullptr, &tasks[id]);
  for (gort_task* task : tasks) gort_join(task);
}

// Whatever `body` leaves on its stack is gone afterwards.
void elsewhere(const std::function<void()>& body) {
  inParallel(1, [&](int) { body(); });
}

void waitUntil(const std::function<bool()>& condition) {
  while (!condition()) gort_yield();
}

class Collector : public testing::TestWithParam<gort_heap_mode> {
 protected:
  void TearDown() override {
    unsetenv("GODEBUG");
    unsetenv("GOMEMLIMIT");
  }

  static void run(std::function<void()> body) {
    gort_options options{.size = sizeof(options)};
    options.procs = 4;
    options.heap = GetParam();
    ASSERT_EQ(gort_start(&options), GORT_OK);
    gort_run(call, &body);
    gort_shutdown();
  }

  static void runChecked(std::function<void()> body) {
    setenv("GODEBUG", "gccheck=1", 1);
    run(std::move(body));
  }
};
INSTANTIATE_TEST_SUITE_P(Modes, Collector, testing::Values(GORT_HEAP_STOPPED, GORT_HEAP_CONCURRENT));

TEST_P(Collector, KeepsWhatIsReachableAndReusesTheRest) {
  run([] {
    Node* old = buildTree(14);
    inParallel(4, [](int) {
      for (int round = 0; round < 400; ++round) ASSERT_EQ(sumOf(buildTree(10)), 2047u);
    });
    EXPECT_EQ(sumOf(old), 32767u);
    gort_gc_stats stats = readStats();
    EXPECT_GT(stats.cycles, 3u);
    EXPECT_LT(stats.mapped_bytes, stats.allocated_bytes / 2);
  });
}

TEST_P(Collector, ObjectsOfEverySizeAreZeroWhenTheirMemoryIsReused) {
  runChecked([] {
    for (size_t size = 1; size < 300'000; size += 1 + size / 16) {
      for (auto allocate : {gort_alloc, gort_alloc_bytes}) {
        auto* bytes = static_cast<char*>(allocate(size));
        ASSERT_EQ(std::count(bytes, bytes + size, 0), static_cast<ptrdiff_t>(size));
        ASSERT_EQ(gort_object_base(bytes + size - 1), bytes);
        ASSERT_EQ(gort_object_size(bytes), gort_alloc_size(size));
        memset(bytes, 0xff, size);
      }
    }
  });
}

TEST_P(Collector, LosesNoPointerThatMovesBetweenStacksAndTheHeap) {
  unsigned seed = std::random_device()();
  SCOPED_TRACE(seed);
  runChecked([=] {
    gort_heap_promise_inner_pointers();
    constexpr uint64_t kSlots = 3000;
    inParallel(4, [=](int id) {
      std::minstd_rand random(seed + id);
      auto* slots = static_cast<Node*>(gort_newarray(&kNodeType, kSlots));
      for (uint64_t index = 0; index < kSlots; ++index) slots[index].left = newNode(index);
      Node* hand = newNode(kSlots);
      for (int step = 0; step < 200'000; ++step) {
        Node* slot = &slots[random() % (kSlots - 8)];
        Node* taken = slot->left;
        if (step % 8 == 0) {
          gort_typedslicecopy(&kNodeType, slot, slot + 1, 7);
          slot += 7;
        }
        write(slot->left, hand);
        hand = step % 2 ? newNode(taken->value) : taken;
      }
      uint64_t sum = hand->value;
      for (uint64_t index = 0; index < kSlots; ++index) sum += slots[index].left->value;
      EXPECT_EQ(sum, kSlots * (kSlots + 1) / 2);
    });
    EXPECT_GT(readStats().cycles, 3u);
  });
}

TEST_P(Collector, CountsAllocationsExactly) {
  run([] {
    gort_gc_stats before = readStats();
    for (int count = 0; count < 1000; ++count) newNode(0);
    gort_alloc_bytes(100'000);
    gort_gc_stats after = readStats();
    EXPECT_EQ(after.allocated_objects - before.allocated_objects, 1001u);
    EXPECT_EQ(after.allocated_bytes - before.allocated_bytes, 1000 * sizeof(Node) + gort_alloc_size(100'000));
  });
}

TEST_P(Collector, FollowsOnlyTheWordsThatALayoutCallsPointers) {
  run([] {
    for (size_t count : {1, 10, 100, 10'000}) {
      Node* last = static_cast<Node*>(gort_newarray(&kNodeType, count)) + count - 1;
      gort_weak *pointed, *numbered;
      elsewhere([&] {
        last->right = static_cast<Node*>(gort_alloc_bytes(100));
        last->value = reinterpret_cast<uintptr_t>(gort_alloc_bytes(200));
        pointed = gort_weak_make(last->right);
        numbered = gort_weak_make(reinterpret_cast<void*>(last->value));
      });
      gort_gc();
      EXPECT_EQ(gort_weak_get(pointed), last->right);
      EXPECT_EQ(gort_weak_get(numbered), nullptr);
    }
  });
}

TEST_P(Collector, APointerPastTheEndKeepsAnObjectUnlessPromisedOtherwise) {
  run([] {
    char* volatile end;
    gort_weak* weak;
    elsewhere([&] {
      end = static_cast<char*>(gort_alloc_bytes(64)) + 64;
      weak = gort_weak_make(end - 64);
    });
    gort_gc();
    elsewhere([&] { EXPECT_NE(gort_weak_get(weak), nullptr); });
    gort_heap_promise_inner_pointers();
    gort_gc();
    EXPECT_EQ(gort_weak_get(weak), nullptr);
  });
}

TEST_P(Collector, RootsHoldUntilTheyAreRemoved) {
  run([] {
    static void* variable;
    gort_weak* weak;
    gort_add_roots(&variable, sizeof(variable));
    elsewhere([&] { weak = gort_weak_make(variable = gort_alloc_bytes(100)); });
    gort_gc();
    elsewhere([&] { EXPECT_EQ(gort_weak_get(weak), variable); });
    gort_remove_roots(&variable);
    gort_gc();
    EXPECT_EQ(gort_weak_get(weak), nullptr);
  });
}

TEST_P(Collector, WeakPointersClearThenFinalizersRunThenCleanups) {
  runChecked([] {
    static std::atomic<uint64_t> finalizedSum, cleanups;
    finalizedSum = cleanups = 0;
    auto countCleanup = [](void*) { cleanups++; };
    gort_weak* weak;
    gort_gc_set_percent(-1);
    elsewhere([&] {
      Node* tree = buildTree(3);
      auto finalizer = [](void* object, void*) { finalizedSum = sumOf(static_cast<Node*>(object)); };
      EXPECT_TRUE(gort_set_finalizer(tree, finalizer, nullptr));
      EXPECT_FALSE(gort_set_finalizer(tree, finalizer, nullptr));
      gort_add_cleanup(tree, countCleanup, nullptr);
      gort_stop_cleanup(reinterpret_cast<uintptr_t>(tree), gort_add_cleanup(tree, countCleanup, nullptr));
      weak = gort_weak_make(tree);
      EXPECT_EQ(gort_weak_make(tree), weak);
    });
    gort_gc();
    EXPECT_EQ(gort_weak_get(weak), nullptr);
    waitUntil([] { return readStats().finalizers_run == 1; });
    EXPECT_EQ(finalizedSum, 15u);
    EXPECT_EQ(readStats().cleanups_queued, 0u);
    waitUntil([] { return gort_gc(), cleanups != 0; });
    EXPECT_EQ(readStats().cleanups_queued, 1u);
  });
}

TEST_P(Collector, GrowsArraysToTheirSizeClass) {
  runChecked([] {
    gort_array array{};
    size_t length = 0;
    for (; length < 20'000; ++length) {
      if (length == array.capacity) {
        array = gort_growarray(&kNodeType, array.data, length, length + 1, 2 * length + 1);
        ASSERT_EQ(array.capacity, gort_alloc_size((2 * length + 1) * sizeof(Node)) / sizeof(Node));
      }
      Node& element = static_cast<Node*>(array.data)[length];
      ASSERT_EQ(element.left, nullptr);
      element.left = newNode(length);
    }
    gort_gc();
    for (size_t index = 0; index < length; ++index) ASSERT_EQ(static_cast<Node*>(array.data)[index].left->value, index);
  });
}

TEST_P(Collector, ServesMoreLayoutsThanItHasKinds) {
  runChecked([] {
    std::vector<gort_site> sites;
    for (uint64_t pointers = 1; pointers < 6000; pointers += 2) sites.push_back({0, 128, pointers});
    void* list = nullptr;
    for (gort_site& site : sites) list = new (gort_alloc_site(&site)) void*(list);
    gort_gc();
    size_t length = 0;
    for (; list != nullptr; list = *static_cast<void**>(list)) length++;
    EXPECT_EQ(length, sites.size());
  });
}

TEST_P(Collector, AMemoryLimitCollectsEvenWithoutAPercentage) {
  setenv("GOMEMLIMIT", "16MiB", 1);
  run([] {
    EXPECT_EQ(gort_gc_set_memory_limit(-1), 16 << 20);
    EXPECT_EQ(gort_gc_set_percent(-1), 100);
    for (int count = 0; count < 20'000; ++count) gort_alloc_bytes(4096);
    gort_gc_stats stats = readStats();
    EXPECT_LE(stats.mapped_bytes - stats.released_bytes, 16u << 20);
  });
}

TEST_P(Collector, ReturnsFreeMemoryToTheSystem) {
  run([] {
    elsewhere([] { memset(gort_alloc_bytes(16 << 20), 1, 16 << 20); });
    gort_gc_free_os_memory();
    gort_gc_stats stats = readStats();
    EXPECT_LT(stats.mapped_bytes - stats.released_bytes, 1u << 20);
  });
}

TEST_P(Collector, ProfilesEveryAllocationAtRateOne) {
  run([] {
    static const int64_t rate = 1;
    gort_heap_profile_start(&rate);
    auto** kept = static_cast<void**>(gort_alloc(80));
    elsewhere([&] {
      for (int count = 0; count < 100; ++count) write(kept[count % 10], gort_alloc_bytes(48));
    });
    gort_gc();
    gort_alloc_bytes(48);
    gort_heap_sample samples[2];
    ASSERT_EQ(gort_heap_profile_read(samples, 2), 2u);
    const gort_heap_sample& sample = samples[samples[1].object_size == 48];
    EXPECT_EQ(sample.allocated, 100u);
    EXPECT_EQ(sample.freed, 90u);
    EXPECT_NE(kept[0], nullptr);
  });
}

TEST_P(Collector, RunningOutOfMemoryIsAFatalError) {
  EXPECT_EXIT(run([] { gort_alloc_bytes(size_t{1} << 50); }), testing::ExitedWithCode(2), "fatal error: out of memory");
}

}  // namespace
