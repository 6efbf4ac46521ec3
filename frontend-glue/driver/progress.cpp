#include "driver/progress.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <utility>

namespace gort::driver {

std::chrono::milliseconds Progress::elapsed() const {
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start_);
}

void Progress::expectPackages(size_t count) {
  std::scoped_lock hold(lock_);
  total_ += count;
}

void Progress::startPackage(llvm::StringRef importPath) {
  std::scoped_lock hold(lock_);
  ++started_;
  erase();
  if (listPackages_) llvm::errs() << importPath << "\n";
  constexpr std::chrono::milliseconds kShortBuild{500};
  if (elapsed() < kShortBuild || !llvm::sys::Process::StandardErrIsDisplayed()) return;
  // A line that wrapped could not be erased.
  constexpr size_t kLongestPath = 48;
  llvm::errs() << "[" << started_ << "/" << total_ << "] compiling " << importPath.take_back(kLongestPath);
  isShown_ = true;
}

void Progress::step(const llvm::Twine& what) {
  if (!traceSteps_) return;
  std::scoped_lock hold(lock_);
  erase();
  llvm::errs() << llvm::format_decimal(elapsed().count(), 6) << " ms  " << what << "\n";
}

void Progress::clear() {
  std::scoped_lock hold(lock_);
  erase();
}

void Progress::erase() {
  if (std::exchange(isShown_, false)) llvm::errs() << "\r\033[K";
}

}  // namespace gort::driver
