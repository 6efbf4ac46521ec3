// Galois/counter mode (NIST SP 800-38D). GHASH is computed as POLYVAL of the reversed blocks (RFC 8452, appendix A),
// which needs no shift after a carry-less product, and with one reduction for eight blocks.
#include "aes_rounds.h"

#define GCM_FEATURES "aes,pclmul,sse4.1"

namespace {

constexpr size_t kBlock = 16;
constexpr size_t kBatch = 8;
constexpr size_t kBatchBytes = kBatch * kBlock;

// The hash key to the powers 8 down to 1.
struct Powers {
  uint8_t of[kBatch][kBlock];
};

struct Span {
  const uint8_t* data;
  size_t size;
};

// The layout of gcm.message in the overlay.
struct Message {
  Span nonce, additional, input;
  uint8_t* output;
  uint8_t tag[kBlock];
};

struct Product {
  __m128i low, middle, high;
};

GORT_KERNEL_PART(GCM_FEATURES) __m128i modulus() { return _mm_set_epi64x(static_cast<int64_t>(0xc2ull << 56), 1); }

GORT_KERNEL_PART(GCM_FEATURES) void addProduct(Product& sum, __m128i a, __m128i b) {
  sum.low ^= _mm_clmulepi64_si128(a, b, 0x00);
  sum.middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
  sum.high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

// Divides by x^64, modulo the field's polynomial.
GORT_KERNEL_PART(GCM_FEATURES) __m128i shiftDown(__m128i value) {
  return _mm_shuffle_epi32(value, 0x4e) ^ _mm_clmulepi64_si128(value, modulus(), 0x10);
}

GORT_KERNEL_PART(GCM_FEATURES) __m128i reduce(const Product& product) {
  return shiftDown(shiftDown(product.low) ^ product.middle) ^ product.high;
}

// Up to a batch of whole blocks.
GORT_KERNEL_PART(GCM_FEATURES)
__m128i hashBlocks(const Powers& powers, __m128i state, const uint8_t* data, size_t count) {
  Product sum = {};
  for (size_t i = count - 1; i > 0; --i)
    addProduct(sum, reverseBytes(load128(data + kBlock * i)), load128(powers.of[kBatch - count + i]));
  addProduct(sum, reverseBytes(load128(data)) ^ state, load128(powers.of[kBatch - count]));
  return reduce(sum);
}

GORT_KERNEL_PART(GCM_FEATURES) __m128i hashPadded(const Powers& powers, __m128i state, Span text) {
  for (; text.size >= kBatchBytes; text.data += kBatchBytes, text.size -= kBatchBytes)
    state = hashBlocks(powers, state, text.data, kBatch);
  if (text.size >= kBlock) state = hashBlocks(powers, state, text.data, text.size / kBlock);
  const size_t rest = text.size % kBlock;
  if (rest == 0) return state;
  uint8_t padded[kBlock] = {};
  memcpy(padded, text.data + text.size - rest, rest);
  return hashBlocks(powers, state, padded, 1);
}

GORT_KERNEL_PART(GCM_FEATURES) __m128i hashSizes(const Powers& powers, __m128i state, size_t first, size_t second) {
  Product sum = {};
  addProduct(sum, state ^ _mm_set_epi64x(static_cast<int64_t>(first * 8), static_cast<int64_t>(second * 8)),
             load128(powers.of[kBatch - 1]));
  return reduce(sum);
}

// Counters are kept reversed, so that the 32 bits that count are the lowest lane.
GORT_KERNEL_PART(GCM_FEATURES) __m128i firstCounter(const Powers& powers, Span nonce) {
  if (nonce.size != 12) return hashSizes(powers, hashPadded(powers, _mm_setzero_si128(), nonce), 0, nonce.size);
  int32_t words[3];
  memcpy(words, nonce.data, sizeof words);
  return reverseBytes(_mm_set_epi32(1 << 24, words[2], words[1], words[0]));
}

template <size_t kCount>
GORT_KERNEL_PART(GCM_FEATURES)
void xorKeyStream(const AesKey& key, __m128i& counter, uint8_t* to, const uint8_t* from) {
  __m128i blocks[kCount];
  GORT_UNROLL for (__m128i& block : blocks) block =
      reverseBytes(counter = _mm_add_epi32(counter, _mm_cvtsi32_si128(1)));
  encryptBlocks(key, blocks);
  GORT_UNROLL for (size_t i = 0; i < kCount; ++i) store128(to + kBlock * i, blocks[i] ^ load128(from + kBlock * i));
}

// Less than a batch.
GORT_KERNEL_PART(GCM_FEATURES) void xorLastBlocks(const AesKey& key, __m128i counter, uint8_t* to, Span from) {
  for (; from.size >= kBlock; to += kBlock, from.data += kBlock, from.size -= kBlock)
    xorKeyStream<1>(key, counter, to, from.data);
  if (from.size == 0) return;
  uint8_t padded[kBlock] = {};
  memcpy(padded, from.data, from.size);
  xorKeyStream<1>(key, counter, padded, padded);
  memcpy(to, padded, from.size);
}

// The hash always covers the ciphertext, which is the input when opening. Input and output may be the same memory.
template <bool kOpening>
GORT_KERNEL_PART(GCM_FEATURES)
void crypt(const AesKey& key, const Powers& powers, Message& message) {
  __m128i counter = firstCounter(powers, message.nonce);
  const __m128i mask = encryptBlock(key, reverseBytes(counter));
  __m128i state = hashPadded(powers, _mm_setzero_si128(), message.additional);
  Span from = message.input;
  uint8_t* to = message.output;
  // When sealing, the hash runs a batch behind, so that it does not wait for the cipher.
  const uint8_t* unhashed = to;
  for (; from.size >= kBatchBytes; to += kBatchBytes, from.data += kBatchBytes, from.size -= kBatchBytes) {
    if (kOpening || unhashed != to) state = hashBlocks(powers, state, kOpening ? from.data : unhashed, kBatch);
    xorKeyStream<kBatch>(key, counter, to, from.data);
    unhashed = to;
  }
  if (kOpening) state = hashPadded(powers, state, from);
  xorLastBlocks(key, counter, to, from);
  if (!kOpening) state = hashPadded(powers, state, {unhashed, to - unhashed + from.size});
  store128(message.tag, reverseBytes(hashSizes(powers, state, message.additional.size, message.input.size)) ^ mask);
}

}  // namespace

GORT_KERNEL(GCM_FEATURES) void gort_go_gcm_init(const AesKey* key, Powers* powers) {
  const __m128i reversed = reverseBytes(encryptBlock(*key, _mm_setzero_si128()));
  const __m128i overflow = _mm_srai_epi32(_mm_shuffle_epi32(reversed, 0xff), 31);
  const __m128i doubled = _mm_slli_epi64(reversed, 1) | _mm_slli_si128(_mm_srli_epi64(reversed, 63), 8);
  const __m128i hashKey = doubled ^ (overflow & modulus());
  __m128i power = hashKey;
  for (size_t i = kBatch; i-- > 0;) {
    store128(powers->of[i], power);
    Product next = {};
    addProduct(next, power, hashKey);
    power = reduce(next);
  }
}

GORT_KERNEL(GCM_FEATURES) void gort_go_gcm_seal(const AesKey* key, const Powers* powers, Message* message) {
  crypt<false>(*key, *powers, *message);
}

GORT_KERNEL(GCM_FEATURES) void gort_go_gcm_open(const AesKey* key, const Powers* powers, Message* message) {
  crypt<true>(*key, *powers, *message);
}
