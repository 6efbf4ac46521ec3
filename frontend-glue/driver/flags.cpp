#include "driver/flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gort::driver {

static llvm::StringRef nameOf(llvm::StringRef argument) {
  return argument.drop_front(argument.starts_with("--") ? 2 : 1).split('=').first;
}

llvm::Error parseBool(llvm::StringRef text, bool& value) {
  value = llvm::is_contained({"1", "t", "true"}, text.lower());
  if (value || llvm::is_contained({"0", "f", "false"}, text.lower())) return llvm::Error::success();
  return usageError("want true or false");
}

void FlagSet::add(llvm::StringRef name, bool& variable) {
  addSwitch(name, [&variable](llvm::StringRef value) { return parseBool(value, variable); });
}

void FlagSet::add(llvm::StringRef name, unsigned& variable) {
  addValue(name, [&variable](llvm::StringRef value) {
    return llvm::to_integer(value, variable, 10) && variable > 0 ? llvm::Error::success()
                                                                 : usageError("want a positive integer");
  });
}

void FlagSet::add(llvm::StringRef name, std::string& variable) {
  addValue(name, [&variable](llvm::StringRef value) {
    variable = value;
    return llvm::Error::success();
  });
}

bool FlagSet::defines(llvm::StringRef argument) const {
  return looksLikeFlag(argument) && flags_.contains(nameOf(argument));
}

llvm::Error FlagSet::parseOne(Arguments& arguments) const {
  llvm::StringRef argument = arguments.consume_front();
  llvm::StringRef name = nameOf(argument);
  auto flag = flags_.find(name);
  if (flag == flags_.end()) return usageError("flag provided but not defined: -" + name);
  llvm::StringRef value = "true";
  if (argument.contains('=')) {
    value = argument.split('=').second;
  } else if (!flag->second.isSwitch) {
    if (arguments.empty()) return usageError("flag needs an argument: -" + name);
    value = arguments.consume_front();
  }
  return llvm::handleErrors(flag->second.handler(value), [&](const UsageError& error) {
    return usageError("invalid value \"" + value + "\" for flag -" + name + ": " + error.getMessage());
  });
}

llvm::Error FlagSet::parseLeading(Arguments& arguments) const {
  while (!arguments.empty() && looksLikeFlag(arguments.front())) {
    if (arguments.front() == "--") {
      arguments.consume_front();
      break;
    }
    if (llvm::Error error = parseOne(arguments)) return error;
  }
  return llvm::Error::success();
}

llvm::Error FlagSet::parseDefaults(llvm::StringRef text) const {
  llvm::Expected<std::vector<std::string>> words = splitQuoted(text);
  if (!words) return words.takeError();
  for (const std::string& word : *words) {
    if (!looksLikeFlag(word)) return usageError("parsing $GOFLAGS: non-flag \"" + word + "\"");
    if (Arguments one(word); defines(word))
      if (llvm::Error error = parseOne(one)) return error;
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> splitQuoted(llvm::StringRef text) {
  std::vector<std::string> words;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    if (char quote = text.front(); quote == '\'' || quote == '"') {
      size_t end = text.find(quote, 1);
      if (end == llvm::StringRef::npos)
        return usageError(llvm::Twine("unterminated ") + llvm::Twine(quote) + " string");
      words.push_back(text.slice(1, end).str());
      text = text.drop_front(end + 1);
    } else {
      words.push_back(text.take_until(llvm::isSpace).str());
      text = text.drop_front(words.back().size());
    }
  }
  return words;
}

}  // namespace gort::driver
