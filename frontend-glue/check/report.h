// The checker's error messages. In a format, {0} to {9} stand for the arguments.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "check/operand.h"

namespace gort {
class Diagnostics;
struct Diagnostic;
}  // namespace gort

namespace gort::check {

// Where an error is. For a node, that is its first token.
class Place {
 public:
  Place(Pos pos) : pos_(pos) {}
  Place(const ast::Node* node) : node_(node) {}
  Place(const Operand& x) : node_(x.expr) {}
  Place(const Object* object) : pos_(object->pos) {}
  Pos pos() const { return node_ ? ast::startPos(node_) : pos_; }

 private:
  const ast::Node* node_ = nullptr;
  Pos pos_;
};

class MessagePart {
 public:
  MessagePart(const char* text) : value_(llvm::StringRef(text)) {}
  MessagePart(llvm::StringRef text) : value_(text) {}
  MessagePart(const std::string& text) : value_(llvm::StringRef(text)) {}
  MessagePart(Name name) : value_(name.text()) {}
  MessagePart(Token token) : value_(llvm::StringRef(spelling(token))) {}
  MessagePart(int64_t number) : value_(number) {}
  MessagePart(const Type* type) : value_(type) {}
  MessagePart(const Constant* value) : value_(value) {}
  MessagePart(const ast::Expr* expr) : value_(expr) {}
  MessagePart(const Operand& x) : value_(&x) {}

  std::string text(const Package* from) const;
  bool stemsFromError() const;

 private:
  std::variant<llvm::StringRef, int64_t, const Type*, const Constant*, const ast::Expr*, const Operand*> value_;
};

class Reporter {
 public:
  using Parts = std::initializer_list<MessagePart>;

  // Takes the notes of one error.
  class Error {
   public:
    explicit Error(Diagnostic* diagnostic) : diagnostic_(diagnostic) {}
    void note(Place place, std::string text) const;

   private:
    Diagnostic* diagnostic_;  // null if the error was dropped
  };

  Reporter(Diagnostics& diags, const Package* package) : diags(diags), package_(package) {}

  // Drops an error that mentions the invalid type, since it follows from another.
  Error error(Place place, const char* format, Parts parts = {});
  // For a limit of the implementation, which gc reports only about a package that is otherwise valid.
  void limitError(Place place, const char* format, Parts parts = {});
  void flushLimitErrors();
  std::string format(const char* format, Parts parts) const;

  Diagnostics& diags;
  size_t errorCount = 0;
  Pos placeOfAll;  // if set, where errors are reported, whatever their place

 private:
  const Package* package_;
  std::vector<std::pair<Pos, std::string>> limitErrors_;
};

// "1 value", "2 values".
std::string countOf(size_t count, const char* noun);

}  // namespace gort::check
