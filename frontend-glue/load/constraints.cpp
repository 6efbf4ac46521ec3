#include "load/constraints.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "load/files.h"
#include "load/version.h"
#include "load/words.h"

namespace gort::load {
namespace {

bool isWordOf(llvm::StringRef words, llvm::StringRef word) { return llvm::is_contained(llvm::split(words, ' '), word); }

bool isSystem(llvm::StringRef word) {
  return isWordOf(
      "linux windows darwin ios android freebsd netbsd openbsd dragonfly solaris illumos aix zos hurd plan9 js wasip1 "
      "nacl",
      word);
}

bool isArchitecture(llvm::StringRef word) {
  return isWordOf(
      "amd64 386 amd64p32 arm64 arm64be arm armbe riscv64 riscv ppc64le ppc64 ppc s390x s390 loong64 wasm sparc64 "
      "sparc "
      "mips mipsle mips64 mips64le mips64p32 mips64p32le",
      word);
}

bool isTagByte(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || !llvm::isASCII(c); }

// Evaluates while it parses. Under an odd number of negations, && and || trade places for the implied version.
class ConstraintParser {
 public:
  ConstraintParser(llvm::StringRef text, const Tags& tags) : rest_(text), tags_(tags) {}

  llvm::Expected<ConstraintValue> parse() {
    ConstraintValue value = disjunction(false);
    if (!rest_.ltrim().empty()) fail("unexpected " + rest_.trim().str());
    if (!error_.empty()) return failure("parsing //go:build line: " + error_);
    return value;
  }

 private:
  static constexpr int kMostOperands = 1000;

  bool accept(llvm::StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  void fail(std::string message) {
    if (error_.empty()) error_ = std::move(message);
    rest_ = "";
  }

  static int implied(const ConstraintValue& a, const ConstraintValue& b, bool needsBoth) {
    return needsBoth ? std::max(a.leastGoMinor, b.leastGoMinor) : std::min(a.leastGoMinor, b.leastGoMinor);
  }

  ConstraintValue disjunction(bool negated) {
    ConstraintValue left = conjunction(negated);
    while (accept("||")) {
      ConstraintValue right = conjunction(negated);
      left = {left.satisfied || right.satisfied, implied(left, right, negated)};
    }
    return left;
  }

  ConstraintValue conjunction(bool negated) {
    ConstraintValue left = negation(negated);
    while (accept("&&")) {
      ConstraintValue right = negation(negated);
      left = {left.satisfied && right.satisfied, implied(left, right, !negated)};
    }
    return left;
  }

  ConstraintValue negation(bool negated) {
    if (!accept("!")) return operand(negated);
    if (accept("!")) fail("double negation not allowed");
    ConstraintValue value = operand(!negated);
    return {!value.satisfied, value.leastGoMinor};
  }

  ConstraintValue operand(bool negated) {
    if (++operands_ > kMostOperands) fail("build expression too large");
    if (accept("(")) {
      ConstraintValue value = disjunction(negated);
      if (!accept(")")) fail("missing close paren");
      return value;
    }
    llvm::StringRef tag = rest_.take_while(isTagByte);
    if (tag.empty()) fail(rest_.empty() ? "unexpected end of expression" : "unexpected " + rest_.trim().str());
    rest_ = rest_.substr(tag.size());
    bool isVersion = !negated && tag.starts_with("go1");
    return {tags_.contains(tag), isVersion ? goMinor(tag.drop_front(2)).value_or(-1) : -1};
  }

  llvm::StringRef rest_;
  const Tags& tags_;
  int operands_ = 0;
  std::string error_;
};

// `options` is what follows "// +build", the form that Go used before 1.17.
bool evaluatePlusBuild(llvm::StringRef options, const Tags& tags) {
  llvm::SmallVector<llvm::StringRef> alternatives;
  llvm::SplitString(options, alternatives);
  return llvm::any_of(alternatives, [&](llvm::StringRef terms) {
    return llvm::all_of(llvm::split(terms, ','), [&](llvm::StringRef term) {
      bool negated = term.consume_front("!");
      return tags.contains(term) != negated;
    });
  });
}

std::optional<llvm::StringRef> afterWord(llvm::StringRef line, llvm::StringRef word) {
  if (line.consume_front(word) && (line.empty() || llvm::isSpace(line.front()))) return line;
  return std::nullopt;
}

}  // namespace

Tags defaultTags(unsigned amd64Level) {
  Tags tags = {"linux", "unix", "amd64", "gc", "gort", "purego", "noasm", "math_big_pure_go"};
  for (unsigned level = 1; level <= amd64Level; ++level) tags.insert("amd64.v" + std::to_string(level));
  for (int minor = 1; minor <= kGoMinor; ++minor) tags.insert("go1." + std::to_string(minor));
  return tags;
}

bool fileNameMatches(llvm::StringRef name, const Tags& tags) {
  llvm::StringRef stem = name.split('.').first;
  stem.consume_back("_test");
  auto [front, last] = stem.rsplit('_');
  if (last.empty()) return true;
  if (isSystem(last)) return tags.contains(last);
  if (!isArchitecture(last)) return true;
  llvm::StringRef system = front.rsplit('_').second;
  return tags.contains(last) && (!isSystem(system) || tags.contains(system));
}

llvm::Expected<ConstraintValue> evaluateConstraint(llvm::StringRef expression, const Tags& tags) {
  return ConstraintParser(expression, tags).parse();
}

llvm::Expected<ConstraintValue> evaluateFileConstraints(llvm::StringRef text, const Tags& tags) {
  std::optional<llvm::StringRef> expression;
  // A "+build" line counts once a blank line follows it, and only before the first block comment.
  bool plusBuildSoFar = true;
  bool plusBuild = true;
  bool sawBlockComment = false;
  for (text = withoutByteOrderMark(text); !text.empty();) {
    auto [line, rest] = text.split('\n');
    line = line.trim();
    bool startsLine = true;
    while (line.starts_with("/*")) {
      llvm::StringRef inside = text.drop_front(line.data() - text.data() + 2);
      std::tie(line, rest) = inside.split("*/").second.split('\n');
      line = line.trim();
      sawBlockComment = true;
      startsLine = false;
    }
    text = rest;
    if (line.empty()) {
      if (!sawBlockComment) plusBuild = plusBuildSoFar;
    } else if (!line.consume_front("//")) {
      break;
    } else if (std::optional<llvm::StringRef> found = afterWord(line, "go:build"); found && startsLine) {
      if (expression) return failure("multiple //go:build comments");
      expression = found;
    } else if (std::optional<llvm::StringRef> options = afterWord(line.ltrim(), "+build")) {
      plusBuildSoFar &= evaluatePlusBuild(*options, tags);
    }
  }
  if (expression) return evaluateConstraint(*expression, tags);
  return ConstraintValue{.satisfied = plusBuild};
}

}  // namespace gort::load
