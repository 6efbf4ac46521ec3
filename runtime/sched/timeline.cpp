#include "sched/timeline.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <utility>

#include "os/clock.h"
#include "sched/state.h"
#include "trace/stack_walk.h"

namespace gort {
namespace {

struct Event {
  Nanos start;
  Nanos duration;    // Negative for an instant.
  const char* name;  // Null for a goroutine's slice.
  const char* key;
  int64_t value;
  uintptr_t entry;
};

struct Track {
  static constexpr uint32_t kCapacity = 1024;
  static constexpr uint32_t kDeepestSpan = 4;

  Event slice{};  // Open if its start is not 0.
  Nanos spanStarts[kDeepestSpan];
  uint32_t spanDepth = 0;
  // Release and acquire publish events to closeTimeline. It is reset under the file's lock.
  std::atomic<uint32_t> count{0};
  Event events[kCapacity];
};

struct Timeline {
  Mutex lock{LockRank::Leaf};
  int fd = -1;
  Nanos origin = 0;
  std::atomic<Track*> tracks[kMaxProcs];
} timeline;

// The format counts in microseconds.
void printTime(Printer& out, const char* key, Nanos time) {
  out(",\"", key, "\":", time / 1000, '.', time / 100 % 10, time / 10 % 10, time % 10);
}

void printEscaped(Printer& out, std::string_view text) {
  for (char c : text) {
    if (c == '"' || c == '\\') out('\\');
    out(static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
}

void printEvent(Printer& out, int32_t id, const Event& event) {
  out(",\n{\"pid\":1,\"tid\":", id, ",\"name\":\"");
  if (event.name != nullptr) {
    out(event.name);
  } else {
    out("G", event.value);
    if (gort_frame frame; describeLocation(event.entry, frame)) {
      out(' ');
      printEscaped(out, frame.function);
    }
  }
  out(event.duration < 0 ? "\",\"ph\":\"i\"" : "\",\"ph\":\"X\"");
  printTime(out, "ts", event.start - timeline.origin);
  if (event.duration >= 0) printTime(out, "dur", event.duration);
  if (event.key != nullptr) out(",\"args\":{\"", event.key, "\":", event.value, '}');
  out('}');
}

void writeEvents(int32_t id, const Track& track) GORT_REQUIRES(timeline.lock) {
  if (timeline.fd < 0) return;
  Printer out(timeline.fd);
  for (uint32_t i = 0, count = track.count.load(std::memory_order_acquire); i < count; i++) {
    printEvent(out, id, track.events[i]);
  }
}

Track& trackOf(const P* pp) {
  std::atomic<Track*>& slot = timeline.tracks[pp->id];
  if (slot.load() == nullptr) slot.store(create<Track>());
  return *slot.load();
}

void record(const P* pp, const Event& event) {
  Track& track = trackOf(pp);
  uint32_t count = track.count.load(std::memory_order_relaxed);
  track.events[count] = event;
  track.count.store(count + 1, std::memory_order_release);
  if (count + 1 < Track::kCapacity) return;
  LockGuard guard(timeline.lock);
  writeEvents(pp->id, track);
  track.count.store(0, std::memory_order_relaxed);
}

// -1 with EWOULDBLOCK if another process is writing it.
int openAlone(const char* path) {
  int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return fd;
  close(fd);
  errno = EWOULDBLOCK;
  return -1;
}

}  // namespace

void startTimelineIfAsked() {
  const char* path = secure_getenv("GORTTRACE");
  if (path == nullptr || *path == 0) return;
  timeline.fd = openAlone(path);
  if (timeline.fd < 0 && errno == EWOULDBLOCK) {
    // A child process has inherited the variable.
    char own[PATH_MAX];
    snprintf(own, sizeof own, "%s.%d", path, getpid());
    timeline.fd = openAlone(own);
  }
  // A pipe or a device cannot be truncated, and need not be.
  if (timeline.fd < 0 || (ftruncate(timeline.fd, 0) != 0 && errno != EINVAL)) {
    print("gort: cannot write ", path, ": ", strerror(errno), "\n");
    fatal("GORTTRACE must name a file that can be written");
  }
  timeline.origin = os::nanotime();
  sched.tracing = true;
  Printer(timeline.fd)(R"({"traceEvents":[{"pid":1,"ph":"M","name":"process_name","args":{"name":"gort"}})");
}

void closeTimeline() {
  if (!sched.tracing) return;
  if (P* pp = getp()) traceSliceEnd(pp);
  LockGuard guard(timeline.lock);
  if (timeline.fd < 0) return;
  for (const Processor* pp : processorsEver()) {
    Printer(timeline.fd)(",\n{\"pid\":1,\"tid\":", pp->id, R"(,"ph":"M","name":"thread_name","args":{"name":"P)",
                         pp->id, "\"}}");
    if (const Track* track = timeline.tracks[pp->id].load()) writeEvents(pp->id, *track);
  }
  Printer(timeline.fd)("\n]}\n");
  close(std::exchange(timeline.fd, -1));
}

void stopTimeline() {
  closeTimeline();
  for (const Processor* pp : processorsEver()) destroy(timeline.tracks[pp->id].exchange(nullptr));
}

void recordInstant(P* pp, const char* name, const char* key, int64_t value) {
  record(pp, {.start = os::nanotime(), .duration = -1, .name = name, .key = key, .value = value});
}

void recordSpanStart(P* pp) {
  Track& track = trackOf(pp);
  track.spanStarts[track.spanDepth++ % Track::kDeepestSpan] = os::nanotime();
}

void recordSpan(P* pp, const char* name) {
  Track& track = trackOf(pp);
  Nanos start = track.spanStarts[--track.spanDepth % Track::kDeepestSpan];
  if (name != nullptr) record(pp, {.start = start, .duration = os::nanotime() - start, .name = name});
}

void traceSliceBegin(P* pp, const G* gp) {
  traceSliceEnd(pp);
  trackOf(pp).slice = {.start = os::nanotime(),
                       .key = "goroutine",
                       .value = static_cast<int64_t>(gp->goid),
                       .entry = reinterpret_cast<uintptr_t>(gp->entry)};
}

void traceSliceEnd(P* pp) {
  Event slice = std::exchange(trackOf(pp).slice, {});
  if (slice.start == 0) return;
  slice.duration = os::nanotime() - slice.start;
  record(pp, slice);
}

}  // namespace gort
