// The sizes that small objects are rounded up to. Programs see them through the capacity that append gives, so they are
// Go's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gort::mem {

inline constexpr size_t kWordBytes = 8;
inline constexpr size_t kPageShift = 13;
inline constexpr size_t kPageBytes = size_t{1} << kPageShift;

// Up to here one word describes an object's pointers.
inline constexpr size_t kLargestMaskedSize = 64 * kWordBytes;
// A larger object has a span to itself.
inline constexpr size_t kLargestClassSize = 32768;

// Class 0 stands for the large objects.
inline constexpr std::array<uint16_t, 68> kClassSizes = {
    0,    8,    16,   24,    32,    48,    64,    80,    96,    112,   128,   144,   160,   176,   192,   208,   224,
    240,  256,  288,  320,   352,   384,   416,   448,   480,   512,   576,   640,   704,   768,   896,   1024,  1152,
    1280, 1408, 1536, 1792,  2048,  2304,  2688,  3072,  3200,  3456,  4096,  4864,  5376,  6144,  6528,  6784,  6912,
    8192, 9472, 9728, 10240, 10880, 12288, 13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768};
inline constexpr size_t kSizeClasses = kClassSizes.size();

// The shortest span that wastes at most an eighth of itself.
inline constexpr auto kClassPages = [] {
  std::array<uint8_t, kSizeClasses> pages{};
  for (size_t sizeClass = 1; sizeClass < kSizeClasses; ++sizeClass) {
    size_t bytes = kPageBytes;
    while (bytes % kClassSizes[sizeClass] > bytes / 8) bytes += kPageBytes;
    pages[sizeClass] = bytes / kPageBytes;
  }
  return pages;
}();

inline constexpr auto kClassOfWords = [] {
  std::array<uint8_t, kLargestClassSize / kWordBytes + 1> classes{};
  for (size_t words = 1, sizeClass = 1; words < classes.size(); ++words) {
    if (words * kWordBytes > kClassSizes[sizeClass]) ++sizeClass;
    classes[words] = sizeClass;
  }
  return classes;
}();

// `size` is at most kLargestClassSize.
constexpr uint32_t sizeClassOf(size_t size) { return kClassOfWords[(size + kWordBytes - 1) / kWordBytes]; }

constexpr size_t roundedSize(size_t size) {
  if (size <= kLargestClassSize) return kClassSizes[sizeClassOf(size)];
  return size > SIZE_MAX - kPageBytes ? size : (size + kPageBytes - 1) & -kPageBytes;
}

}  // namespace gort::mem
