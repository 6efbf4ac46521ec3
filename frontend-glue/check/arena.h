// Storage for what the checker keeps for the life of the process. Nothing in it is destroyed.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstddef>
#include <memory>
#include <utility>

namespace gort::check {

void* allocatePermanent(size_t size, size_t align);

template <typename T, typename... Arguments>
T* make(Arguments&&... arguments) {
  return new (allocatePermanent(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
}

template <typename Range, typename T = typename Range::value_type>
llvm::ArrayRef<T> persist(const Range& items) {
  if (items.empty()) return {};
  T* copy = static_cast<T*>(allocatePermanent(sizeof(T) * items.size(), alignof(T)));
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return {copy, items.size()};
}

inline llvm::StringRef persistText(llvm::StringRef text) {
  llvm::ArrayRef<char> copy = persist(text);
  return {copy.data(), copy.size()};
}

}  // namespace gort::check
