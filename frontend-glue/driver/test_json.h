// Turns the output of a test executable into the events of `go test -json`.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace llvm {
class raw_ostream;
}

namespace gort::driver {

// JSON holds only Unicode, so each invalid byte becomes U+FFFD.
std::string jsonText(llvm::StringRef bytes);

// The executable runs with -test.v=test2json, and so marks its own lines with a byte that tells them from the tests'.
class TestEvents {
 public:
  TestEvents(std::string package, llvm::raw_ostream& out) : package_(std::move(package)), out_(out) {}

  void buildFailed(llvm::StringRef messages);
  void start();
  void write(llvm::StringRef bytes);
  // `action` is "pass", "fail" or "skip". `summary` is gort's own closing line.
  void finish(llvm::StringRef action, llvm::StringRef summary, double seconds);

 private:
  struct Event {
    std::string action;
    std::string test;
    std::string output;
    std::optional<double> seconds;
    std::optional<std::pair<std::string, std::string>> attribute;
  };

  void handleLine(llvm::StringRef line);
  void handleMarkedLine(llvm::StringRef line);
  void endTest();
  void output(llvm::StringRef text) { print({.action = "output", .test = test_, .output = text.str()}); }
  void print(const Event& event);

  std::string package_;
  llvm::raw_ostream& out_;
  std::string unfinishedLine_;
  std::string test_;
  std::optional<Event> verdict_;  // Held back, since the lines after "--- FAIL" still belong to that test.
  bool hasFailedBuild_ = false;
};

}  // namespace gort::driver
