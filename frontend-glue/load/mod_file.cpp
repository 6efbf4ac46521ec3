#include "load/mod_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include "load/files.h"
#include "load/version.h"
#include "load/words.h"

namespace gort::load {
namespace {

using Words = llvm::ArrayRef<std::string>;

llvm::Expected<std::vector<std::string>> splitLine(llvm::StringRef line) {
  std::vector<std::string> words;
  for (line = line.ltrim(); !line.empty() && !line.starts_with("//"); line = line.ltrim()) {
    if (line.starts_with("/*")) return failure("mod files must use // comments, not /* */ comments");
    if (startsQuoted(line)) {
      std::optional<std::string> word = takeQuoted(line);
      if (!word) return failure("invalid quoted string");
      words.push_back(std::move(*word));
      continue;
    }
    size_t length = 1;
    auto endsWord = [](llvm::StringRef rest) {
      return llvm::isSpace(rest.front()) || rest.front() == '(' || rest.front() == ')' || rest.starts_with("//");
    };
    if (!endsWord(line))
      while (length < line.size() && !endsWord(line.drop_front(length))) ++length;
    words.push_back(line.take_front(length).str());
    line = line.drop_front(length);
  }
  return words;
}

// A version becomes part of a file name in the module cache, so it holds no slash.
llvm::Expected<ModuleVersion> parseModuleVersion(Words words) {
  if (words.size() == 1) return ModuleVersion{words[0], ""};
  llvm::StringRef version = words[1];
  if (!version.starts_with("v") || version.size() < 2 || !llvm::isDigit(version[1]) || version.contains('/'))
    return failure("version \"" + version + "\" of " + words[0] + " is invalid: must be of the form v1.2.3");
  return ModuleVersion{words[0], words[1]};
}

class ModFileParser {
 public:
  ModFileParser(llvm::StringRef path, ModFileKind kind) : path_(path), kind_(kind) {}

  llvm::Expected<ModFile> parse(llvm::StringRef text) {
    if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
      return failure(path_ + ":1: the file is encoded in UTF-16; save it as UTF-8");
    if (text.contains('\r') && !text.contains('\n'))
      return failure(path_ + ":1: lines end in a carriage return alone; save the file with LF or CRLF line endings");
    int number = 0;
    for (llvm::StringRef line : llvm::split(withoutByteOrderMark(text), '\n')) {
      ++number;
      if (llvm::Error error = parseLine(line))
        return failure(path_ + ":" + llvm::Twine(number) + ": " + llvm::toString(std::move(error)));
    }
    if (!block_.empty()) return failure(path_ + ":" + llvm::Twine(number) + ": unterminated " + block_ + " block");
    if (kind_ == ModFileKind::Main && file_.module.empty()) return failure(path_ + ": missing module declaration");
    return std::move(file_);
  }

 private:
  llvm::Error parseLine(llvm::StringRef line) {
    llvm::Expected<std::vector<std::string>> split = splitLine(line);
    if (!split) return split.takeError();
    Words words = *split;
    if (words.empty()) return llvm::Error::success();
    if (!block_.empty()) {
      if (words.size() != 1 || words[0] != ")") return directive(block_, words);
      block_.clear();
    } else if (words.size() == 2 && words[1] == "(") {
      block_ = words[0];
    } else if (words.size() != 3 || words[1] != "(" || words[2] != ")") {
      return directive(words[0], words.drop_front());
    }
    return llvm::Error::success();
  }

  llvm::Error directive(llvm::StringRef verb, Words words) {
    if (verb == "go") return goLine(words);
    if (kind_ != ModFileKind::Workspace) {
      if (verb == "module") return single(words, "module module/path", file_.module);
      if (verb == "require") return versioned(verb, words, file_.requirements);
    }
    if (kind_ == ModFileKind::Dependency || verb == "toolchain") return llvm::Error::success();
    if (verb == "replace") return replace(words);
    if (verb == "godebug") return godebug(words);
    if (kind_ == ModFileKind::Workspace) {
      if (verb == "use") return single(words, "use local/dir", file_.uses.emplace_back());
    } else {
      if (verb == "exclude") return versioned(verb, words, file_.exclusions);
      if (verb == "ignore") return single(words, "ignore local/dir", file_.ignored.emplace_back());
      if (verb == "retract" || verb == "tool") return llvm::Error::success();
    }
    return failure("unknown directive: " + verb);
  }

  static llvm::Error single(Words words, llvm::StringRef usage, std::string& value) {
    if (words.size() != 1) return failure("usage: " + usage);
    if (!value.empty()) return failure("repeated " + usage.split(' ').first + " statement");
    value = words[0];
    return llvm::Error::success();
  }

  llvm::Error goLine(Words words) {
    if (llvm::Error error = single(words, "go 1.26.0", file_.goVersion)) return error;
    if (goMinor(file_.goVersion)) return llvm::Error::success();
    if (kind_ != ModFileKind::Dependency)
      return failure("invalid go version '" + file_.goVersion + "': must match format 1.26.0");
    file_.goVersion.clear();
    return llvm::Error::success();
  }

  static llvm::Error versioned(llvm::StringRef verb, Words words, std::vector<ModuleVersion>& list) {
    if (words.size() != 2) return failure("usage: " + verb + " module/path v1.2.3");
    return parseModuleVersion(words).moveInto(list.emplace_back());
  }

  llvm::Error replace(Words words) {
    size_t arrow = llvm::find(words, "=>") - words.begin();
    if (arrow < 1 || arrow > 2 || words.size() < arrow + 2 || words.size() > arrow + 3)
      return failure("usage: replace module/path [v1.2.3] => other/module v1.4, or => ../local/directory");
    Replacement& replacement = file_.replacements.emplace_back();
    replacement.base = llvm::sys::path::parent_path(path_);
    if (llvm::Error error = parseModuleVersion(words.take_front(arrow)).moveInto(replacement.from)) return error;
    if (llvm::Error error = parseModuleVersion(words.drop_front(arrow + 1)).moveInto(replacement.to)) return error;
    llvm::StringRef target = replacement.to.path;
    if (target.contains('\\'))
      return failure("replacement directory appears to be a Windows path; use / instead of \\");
    bool isFolderPath = isRelativeToHere(target) || target.starts_with("/");
    if (isFolderPath == replacement.to.version.empty()) return llvm::Error::success();
    return failure(isFolderPath ? "replacement directory cannot have a version"
                                : "replacement module without version must be a directory path (rooted, or starting "
                                  "with ./ or ../)");
  }

  llvm::Error godebug(Words words) {
    if (words.size() != 1 || !llvm::StringRef(words[0]).contains('=') || llvm::StringRef(words[0]).contains(','))
      return failure("usage: godebug key=value");
    auto [key, value] = llvm::StringRef(words[0]).split('=');
    file_.godebug.push_back({key.str(), value.str()});
    return llvm::Error::success();
  }

  llvm::StringRef path_;
  ModFileKind kind_;
  ModFile file_;
  std::string block_;  // The directive whose parentheses are open.
};

}  // namespace

llvm::Expected<ModFile> parseModFile(llvm::StringRef path, llvm::StringRef text, ModFileKind kind) {
  return ModFileParser(path, kind).parse(text);
}

llvm::Expected<ModFile> readModFile(const std::string& path, ModFileKind kind) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text) return text.takeError();
  return parseModFile(path, *text, kind);
}

}  // namespace gort::load
