// The allocator's parts that need no scheduler.
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "mem/page_heap.h"
#include "mem/pointer_masks.h"
#include "mem/region.h"
#include "mem/span.h"

namespace gort::mem {
namespace {

TEST(SizeClasses, EverySizeGetsTheSmallestClassThatHoldsIt) {
  for (size_t size = 1; size <= kLargestClassSize; ++size) {
    uint32_t sizeClass = sizeClassOf(size);
    ASSERT_GE(kClassSizes[sizeClass], size);
    ASSERT_LT(kClassSizes[sizeClass - 1], size);
  }
  EXPECT_EQ(roundedSize(kLargestClassSize + 1), kLargestClassSize + kPageBytes);
}

TEST(SizeClasses, MultiplyingByTheReciprocalDividesExactlyAllOverASpan) {
  for (size_t sizeClass = 1; sizeClass < kSizeClasses; ++sizeClass) {
    uint64_t size = kClassSizes[sizeClass], reciprocal = UINT32_MAX / size + 1;
    ASSERT_LE(kClassPages[sizeClass], PageCache::kLongestRun);
    for (uint64_t offset = 0; offset <= kClassPages[sizeClass] * kPageBytes; ++offset)
      ASSERT_EQ(offset * reciprocal >> 32, offset / size) << size;
  }
}

TEST(PointerMasks, AnyRangeOfAnyArrayYieldsExactlyItsPointers) {
  unsigned seed = std::random_device()();
  SCOPED_TRACE(seed);
  std::mt19937 random(seed);
  for (int round = 0; round < 3000; ++round) {
    size_t words = 1 + random() % (round % 2 ? 9 : 200), prefix = 1 + random() % words, count = 1 + random() % 40;
    std::vector<uint8_t> mask((prefix + 7) / 8);
    for (uint8_t& bits : mask) bits = random();
    gort_type type{words * kWordBytes, prefix * kWordBytes, {}, mask.data()};
    std::vector<uintptr_t> array(words * count), expected, visited;
    size_t from = random() % array.size(), to = from + random() % (array.size() - from + 1);
    for (size_t word = 0; word < array.size(); ++word) {
      array[word] = word;
      size_t bit = word % words;
      if (word >= from && word < to && bit < prefix && (mask[bit / 8] >> bit % 8 & 1) != 0) expected.push_back(word);
    }
    forEachPointer(type, reinterpret_cast<uintptr_t>(array.data()), from * kWordBytes, to * kWordBytes,
                   [&](uintptr_t word) { visited.push_back(word); });
    ASSERT_EQ(visited, expected) << words << " words, " << from << " to " << to;
  }
}

class PageHeapTest : public testing::Test {
 protected:
  void SetUp() override { regions.place(); }
  void TearDown() override {
    pageHeap.reset();
    regions.unmap();
    arena.size = 0;
  }

  PageRun take(size_t count) {
    PageRun run = pageHeap.take(count, cache_, false);
    pageHeap.drain(cache_);
    return run;
  }
  static char* bytesOf(const PageRun& run) { return regions.objects.as<char>() + run.first * kPageBytes; }

 private:
  PageCache cache_;
};

TEST_F(PageHeapTest, RunsNeverOverlapAndCleanOnesAreZero) {
  unsigned seed = std::random_device()();
  SCOPED_TRACE(seed);
  std::mt19937 random(seed);
  std::vector<PageRun> held;
  std::vector<bool> taken(1 << 20);
  size_t heldPages = 0;
  for (int round = 0; round < 5000; ++round) {
    if (random() % 50 == 0) pageHeap.release(kChunkBytes);
    if (held.size() < 40 || random() % 100 > held.size()) {
      size_t count = 1 + random() % (round % 4 ? 16 : 150);
      PageRun run = take(count);
      ASSERT_EQ(run.count, count);
      for (size_t page = run.first; page < run.first + count; ++page) {
        ASSERT_FALSE(taken[page]);
        taken[page] = true;
      }
      ASSERT_TRUE(run.dirty || *bytesOf(run) == 0);
      *bytesOf(run) = 1;
      held.push_back(run);
      heldPages += count;
    } else {
      std::swap(held[random() % held.size()], held.back());
      std::fill_n(taken.begin() + held.back().first, held.back().count, false);
      pageHeap.free(held.back().first, held.back().count);
      heldPages -= held.back().count;
      held.pop_back();
    }
    ASSERT_EQ(pageHeap.usage().usedBytes(), heldPages * kPageBytes);
  }
}

TEST_F(PageHeapTest, NeighboursThatAreFreedJoinAcrossChunks) {
  PageRun first = take(50), second = take(50);
  take(20);
  pageHeap.free(second.first, second.count);
  pageHeap.free(first.first, first.count);
  EXPECT_EQ(take(100).first, first.first);
}

TEST_F(PageHeapTest, ReleasingBeginsAtTheTop) {
  PageRun low = take(kChunkPages), high = take(kChunkPages);
  *bytesOf(low) = *bytesOf(high) = 1;
  pageHeap.free(low.first, 2 * kChunkPages);
  EXPECT_EQ(pageHeap.release(1), kChunkBytes);
  EXPECT_EQ(*bytesOf(low), 1);
  EXPECT_EQ(*bytesOf(high), 0);
}

}  // namespace
}  // namespace gort::mem
