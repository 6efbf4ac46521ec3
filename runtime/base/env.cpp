#include "base/env.h"

#include <charconv>
#include <cstdlib>

namespace gort {
namespace {

std::string_view variable(const char* name) {
  const char* text = getenv(name);
  return text != nullptr ? text : "";
}

int64_t parseInteger(std::string_view text, int64_t otherwise) {
  int64_t value = 0;
  const char* end = text.data() + text.size();
  auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? value : otherwise;
}

}  // namespace

int64_t envInteger(const char* name, int64_t otherwise) { return parseInteger(variable(name), otherwise); }

std::string_view godebug(std::string_view name) {
  std::string_view value;
  for (std::string_view rest = variable("GODEBUG"); !rest.empty();) {
    size_t comma = rest.find(',');
    std::string_view setting(rest.data(), comma == rest.npos ? rest.size() : comma);
    rest.remove_prefix(setting.size() + (comma != rest.npos));
    if (setting.size() > name.size() && setting.starts_with(name) && setting[name.size()] == '=') {
      value = setting;
      value.remove_prefix(name.size() + 1);
    }
  }
  return value;
}

int64_t godebugInteger(std::string_view name, int64_t otherwise) { return parseInteger(godebug(name), otherwise); }

}  // namespace gort
