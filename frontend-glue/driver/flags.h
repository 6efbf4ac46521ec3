// Command-line flags as Go's flag package reads them: -name, -name=value or -name value, with one dash or two.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <functional>
#include <string>
#include <vector>

namespace gort::driver {

using Arguments = llvm::ArrayRef<std::string>;

// A fault in the command line, for which gort exits with status 2.
class UsageError : public llvm::ErrorInfo<UsageError, llvm::StringError> {
 public:
  static inline char ID = 0;
  explicit UsageError(const llvm::Twine& message) : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

inline llvm::Error usageError(const llvm::Twine& message) { return llvm::make_error<UsageError>(message); }

class FlagSet {
 public:
  using Handler = std::function<llvm::Error(llvm::StringRef value)>;

  void addValue(llvm::StringRef name, Handler handler) { flags_[name] = {std::move(handler), false}; }
  // The handler gets "true" when no value is written.
  void addSwitch(llvm::StringRef name, Handler handler) { flags_[name] = {std::move(handler), true}; }
  void add(llvm::StringRef name, bool& variable);
  void add(llvm::StringRef name, unsigned& variable);
  void add(llvm::StringRef name, std::string& variable);

  static bool looksLikeFlag(llvm::StringRef argument) { return argument.size() > 1 && argument.front() == '-'; }
  bool defines(llvm::StringRef argument) const;

  // Each removes what it has read from the front of `arguments`.
  llvm::Error parseOne(Arguments& arguments) const;
  llvm::Error parseLeading(Arguments& arguments) const;

  // Reads the value of GOFLAGS, skipping the flags that belong to other commands.
  llvm::Error parseDefaults(llvm::StringRef text) const;

 private:
  struct Flag {
    Handler handler;
    bool isSwitch;
  };

  llvm::StringMap<Flag> flags_;
};

llvm::Error parseBool(llvm::StringRef text, bool& value);

// Splits at spaces, except in a word that starts with a quote. There are no escapes.
llvm::Expected<std::vector<std::string>> splitQuoted(llvm::StringRef text);

}  // namespace gort::driver
