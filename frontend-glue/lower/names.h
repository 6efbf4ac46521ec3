// How types, functions and variables are spelt in symbols, in tracebacks and by reflect.
#pragma once

#include <string>

#include "check/object.h"
#include "lower/shape.h"

namespace gort::lower {

// What reflect's String method gives. Different types may share it.
std::string reflectName(const Type* type);

// The same in every package, and different for every type.
const std::string& linkName(const Type* type);

// The prefix of a package's symbols.
std::string symbolPrefix(llvm::StringRef packagePath);

struct FunctionName {
  std::string symbol;
  std::string display;  // with [...] for type arguments

  FunctionName operator+(const std::string& suffix) const { return {symbol + suffix, display + suffix}; }
};

FunctionName functionName(const check::Func& func, TypeList typeArgs = {});
FunctionName methodName(const Type* receiver, check::MemberName id);
std::string variableSymbol(const check::Var& var);

}  // namespace gort::lower
