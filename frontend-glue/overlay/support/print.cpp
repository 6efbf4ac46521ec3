// Output of the built-in functions print and println. One call makes one write, unless it is long.
#include <gort/gort.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>

#include "text.h"

namespace {

void writeToStandardError(const char* data, size_t size) {
  while (size > 0) {
    const ssize_t written = write(STDERR_FILENO, data, size);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return;
    data += written;
    size -= written;
  }
}

// Its holder is pinned, so it keeps its thread and nothing else runs there.
pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
int depth = 0;
char buffer[512];
constinit gort::go::Text pending(buffer, sizeof buffer, writeToStandardError);

}  // namespace

extern "C" void gort_go_print_lock() {
  gort_proc_pin();
  pthread_mutex_lock(&lock);
  ++depth;
}

extern "C" void gort_go_print_unlock() {
  if (--depth == 0) pending.flush();
  pthread_mutex_unlock(&lock);
  gort_proc_unpin();
}

extern "C" void gort_go_print(const char* text, size_t size) { pending << std::string_view(text, size); }
