// What a build says about itself on standard error: a line that counts packages on a terminal, and the steps under -x.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>

#include <chrono>
#include <mutex>

namespace gort::driver {

// Any thread may call it.
class Progress {
 public:
  Progress(bool listPackages, bool traceSteps) : listPackages_(listPackages), traceSteps_(traceSteps) {}

  void expectPackages(size_t count);
  void startPackage(llvm::StringRef importPath);
  void step(const llvm::Twine& what);

  // Removes the counting line, before something else is printed.
  void clear();

 private:
  std::chrono::milliseconds elapsed() const;
  void erase();

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const bool listPackages_;
  const bool traceSteps_;
  std::mutex lock_;
  size_t started_ = 0;
  size_t total_ = 0;
  bool isShown_ = false;
};

}  // namespace gort::driver
