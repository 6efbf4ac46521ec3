// Escape analysis: which variables and allocations may live on the stack, and what closures capture. The results are
// the members marked "escape:" in parse/ast.h and check/object.h; docs/escape-analysis.md says what they promise.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace gort {
class FileSet;
}

namespace gort::check {
class Func;
class Package;
}  // namespace gort::check

namespace gort::escape {

// Analyses the functions and initialisers of a package that has been checked without errors.
void analyzePackage(check::Package& package);

// The same, and returns the decisions as -gcflags=-m prints them, one to a line.
std::string analyzeAndExplain(check::Package& package, const FileSet& files);

// Checks and analyses one body, unless that has been done: for a generic function of a package that is not compiled.
void analyzeFunc(check::Func& func);

// What callers need to know of an analysed package's functions, for the build cache.
std::string encodeSummaries(const check::Package& package);

// Gives a declared package the summaries that were encoded from the same sources. Returns false if `bytes` do not fit
// it. A function without a summary is checked and analysed when a caller needs one.
bool decodeSummaries(check::Package& package, llvm::StringRef bytes);

}  // namespace gort::escape
