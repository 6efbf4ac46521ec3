// Which files belong to a build: //go:build lines, and GOOS and GOARCH in file names.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Error.h>

namespace gort::load {

using Tags = llvm::StringSet<>;

// What every build satisfies: linux, amd64, gc, purego, go1.N and so on.
Tags defaultTags(unsigned amd64Level);

// Whether a name such as "poll_linux_amd64_test.go" allows the file in.
bool fileNameMatches(llvm::StringRef name, const Tags& tags);

struct ConstraintValue {
  bool satisfied = true;
  int leastGoMinor = -1;  // The oldest Go that can satisfy it, or -1 if it implies none.
};

// `expression` is what follows "//go:build".
llvm::Expected<ConstraintValue> evaluateConstraint(llvm::StringRef expression, const Tags& tags);

// Evaluates the //go:build line among the comments that open a file or, without one, its "// +build" lines. The rest of
// `text` need not be Go.
llvm::Expected<ConstraintValue> evaluateFileConstraints(llvm::StringRef text, const Tags& tags);

}  // namespace gort::load
