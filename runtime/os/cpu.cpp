#include "os/cpu.h"

#include <sched.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace gort::os {
namespace {

using Path = char[PATH_MAX];

class TextFile {
 public:
  TextFile(const char* folder, const char* name) {
    Path path;
    if (snprintf(path, sizeof path, "%s%s", folder, name) < PATH_MAX) file_ = fopen(path, "re");
  }
  TextFile(const TextFile&) = delete;
  ~TextFile() {
    if (file_ != nullptr) fclose(file_);
    free(line_);
  }

  // Without its newline; null at the end, or if the file is missing.
  char* nextLine() {
    if (file_ == nullptr || getline(&line_, &capacity_, file_) <= 0) return nullptr;
    line_[strcspn(line_, "\n")] = 0;
    return line_;
  }

 private:
  FILE* file_ = nullptr;
  char* line_ = nullptr;
  size_t capacity_ = 0;
};

bool listsCpu(char* names) {
  while (const char* name = strsep(&names, ",")) {
    if (strcmp(name, "cpu") == 0) return true;
  }
  return false;
}

// Finds the group that controls CPU time. Returns its cgroup version, or 0.
int findGroup(const char* root, Path group) {
  int version = 0;
  TextFile file(root, "/proc/self/cgroup");
  while (char* line = file.nextLine()) {
    strsep(&line, ":");
    char* controllers = strsep(&line, ":");
    if (line == nullptr || (*controllers != 0 && !listsCpu(controllers))) continue;
    snprintf(group, PATH_MAX, "%s", line);
    version = *controllers == 0 ? 2 : 1;
    if (version == 1) break;
  }
  return version;
}

// Writes the group's folder, and returns the length of the mount point that it starts with; 0 if it is not mounted.
size_t findFolder(const char* root, int version, const char* group, Path folder) {
  TextFile file(root, "/proc/self/mountinfo");
  while (char* line = file.nextLine()) {
    char* tail = strstr(line, " - ");
    if (tail == nullptr) continue;
    tail += strlen(" - ");
    if (strcmp(strsep(&tail, " "), version == 2 ? "cgroup2" : "cgroup") != 0) continue;
    strsep(&tail, " ");
    if (version == 1 && !listsCpu(tail)) continue;
    for (int field = 0; field < 3; field++) strsep(&line, " ");
    const char* mounted = strsep(&line, " ");
    const char* point = strsep(&line, " ");
    if (point == nullptr) continue;
    size_t skip = strcmp(mounted, "/") == 0 ? 0 : strlen(mounted);
    if (strncmp(group, mounted, skip) != 0 || (group[skip] != 0 && group[skip] != '/')) continue;
    snprintf(folder, PATH_MAX, "%s%s%s", root, point, group + skip);
    return strlen(root) + strlen(point);
  }
  return 0;
}

// Numbers that are missing or "max" read as 0.
void readNumbers(const char* folder, const char* name, long& first, long& second) {
  TextFile file(folder, name);
  char* line = file.nextLine();
  if (line == nullptr) return;
  first = strtol(line, &line, 10);
  second = strtol(line, nullptr, 10);
}

int32_t limitOf(const char* folder, int version) {
  long quota = 0, period = 0, unused = 0;
  if (version == 2) {
    readNumbers(folder, "/cpu.max", quota, period);
  } else {
    readNumbers(folder, "/cpu.cfs_quota_us", quota, unused);
    readNumbers(folder, "/cpu.cfs_period_us", period, unused);
  }
  return quota > 0 && period > 0 ? static_cast<int32_t>((quota + period - 1) / period) : 0;
}

}  // namespace

int32_t usableCpus() {
  cpu_set_t masks[8];  // 8,192 CPUs, the kernel's largest configuration.
  return sched_getaffinity(0, sizeof masks, masks) == 0 ? CPU_COUNT_S(sizeof masks, masks) : 1;
}

int32_t cgroupCpuLimit(const char* root) {
  Path group, folder;
  int version = findGroup(root, group);
  size_t mountLength = version != 0 ? findFolder(root, version, group, folder) : 0;
  if (mountLength == 0) return 0;
  int32_t tightest = 0;
  for (;;) {
    int32_t limit = limitOf(folder, version);
    if (limit != 0 && (tightest == 0 || limit < tightest)) tightest = limit;
    char* slash = strrchr(folder + mountLength, '/');
    if (slash == nullptr) return tightest;
    *slash = 0;
  }
}

}  // namespace gort::os
