#include "base/print.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cinttypes>
#include <cstdio>

namespace gort {
namespace {

std::atomic<int> mirror{-1};

void writeAll(int fd, const char* data, size_t size) {
  while (size > 0) {
    ssize_t written = write(fd, data, size);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return;
    data += written;
    size -= written;
  }
}

struct Digits {
  char text[24];
};

}  // namespace

int Printer::mirrorTo(int fd) { return mirror.exchange(fd); }

void Printer::flush() {
  writeAll(fd_, buffer_, used_);
  if (int copy = mirror.load(); copy >= 0 && fd_ == kStandardError) writeAll(copy, buffer_, used_);
  used_ = 0;
}

void Printer::putText(std::string_view text) {
  for (char c : text) {
    if (used_ == sizeof buffer_) flush();
    buffer_[used_++] = c;
  }
}

void Printer::putSigned(int64_t value) {
  Digits digits;
  snprintf(digits.text, sizeof digits.text, "%" PRId64, value);
  putText(digits.text);
}

void Printer::putUnsigned(uint64_t value) {
  Digits digits;
  snprintf(digits.text, sizeof digits.text, "%" PRIu64, value);
  putText(digits.text);
}

void Printer::putHex(uint64_t value) {
  Digits digits;
  snprintf(digits.text, sizeof digits.text, "0x%" PRIx64, value);
  putText(digits.text);
}

}  // namespace gort
