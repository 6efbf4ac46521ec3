#include "driver/test_json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Chrono.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace gort::driver {

static constexpr char kMarker = '\x16';

std::string jsonText(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

// RFC 3339 puts a colon into the zone's offset, which strftime cannot.
static std::string timestamp() {
  llvm::sys::TimePoint<> now = std::chrono::system_clock::now();
  std::string text = llvm::formatv("{0:%Y-%m-%dT%H:%M:%S.%N%z}", now);
  return text.insert(text.size() - 2, ":");
}

void TestEvents::buildFailed(llvm::StringRef messages) {
  hasFailedBuild_ = true;
  auto printBuildEvent = [&](llvm::StringRef action, llvm::StringRef text) {
    llvm::json::OStream json(out_);
    json.object([&] {
      json.attribute("ImportPath", jsonText(package_));
      json.attribute("Action", action);
      if (!text.empty()) json.attribute("Output", jsonText(text));
    });
    out_ << "\n";
  };
  for (llvm::StringRef line : llvm::split(messages.rtrim('\n'), '\n'))
    printBuildEvent("build-output", line.str() + "\n");
  printBuildEvent("build-fail", "");
}

void TestEvents::start() { print({.action = "start"}); }

void TestEvents::write(llvm::StringRef bytes) {
  for (char byte : bytes) {
    // A marked line may follow a test's output that did not end its line.
    if (byte == kMarker) handleLine(std::exchange(unfinishedLine_, ""));
    unfinishedLine_ += byte;
    if (byte == '\n') handleLine(std::exchange(unfinishedLine_, ""));
  }
  out_.flush();
}

void TestEvents::finish(llvm::StringRef action, llvm::StringRef summary, double seconds) {
  handleLine(std::exchange(unfinishedLine_, ""));
  endTest();
  for (llvm::StringRef line : llvm::split(summary.rtrim('\n'), '\n')) output(line.str() + "\n");
  print({.action = action.str(), .seconds = seconds});
  out_.flush();
}

void TestEvents::handleLine(llvm::StringRef line) {
  if (line.empty()) return;
  if (line.front() == kMarker)
    handleMarkedLine(line.drop_front());
  else
    output(line);
}

void TestEvents::handleMarkedLine(llvm::StringRef line) {
  auto [lead, afterLead] = line.trim().split(' ');
  auto [verb, subject] = afterLead.split(' ');
  subject = subject.ltrim();
  if (lead == "---" && verb.consume_back(":")) {
    endTest();
    auto [name, duration] = subject.split(" (");
    test_ = name;
    verdict_ = {.action = verb.lower(), .test = test_};
    if (double seconds = 0; duration.consume_back("s)") && llvm::to_float(duration, seconds))
      verdict_->seconds = seconds;
    output(line);
  } else if (lead == "===") {
    endTest();
    auto [name, details] = subject.split(' ');
    test_ = name;
    if (verb == "NAME") return;
    Event event{.action = verb.lower(), .test = test_};
    if (verb == "ATTR") event.attribute = {details.split(' ').first.str(), details.split(' ').second.str()};
    // A test's output lies between the events that say it runs and it pauses.
    if (verb == "PAUSE") output(line);
    print(event);
    if (verb != "PAUSE") output(line);
  } else {
    if (lead == "PASS" || lead == "FAIL") endTest();
    output(line);
  }
}

void TestEvents::endTest() {
  if (verdict_) print(*std::exchange(verdict_, std::nullopt));
  test_.clear();
}

void TestEvents::print(const Event& event) {
  llvm::json::OStream json(out_);
  json.object([&] {
    json.attribute("Time", timestamp());
    json.attribute("Action", jsonText(event.action));
    json.attribute("Package", jsonText(package_));
    if (!event.test.empty()) json.attribute("Test", jsonText(event.test));
    if (!event.output.empty()) json.attribute("Output", jsonText(event.output));
    if (event.seconds) {
      json.attributeBegin("Elapsed");
      json.rawValue(llvm::formatv("{0:F3}", *event.seconds).str());
      json.attributeEnd();
    }
    if (event.attribute) {
      json.attribute("Key", jsonText(event.attribute->first));
      json.attribute("Value", jsonText(event.attribute->second));
    }
    if (hasFailedBuild_ && event.action == "fail") json.attribute("FailedBuild", jsonText(package_));
  });
  out_ << "\n";
}

}  // namespace gort::driver
