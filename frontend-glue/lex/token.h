#pragma once

#include <cstdint>
#include <string>

namespace gort {

enum class Token : uint8_t {
#define TOKEN(name, spelling) name,
#include "lex/token.def"
};

constexpr const char* spelling(Token token) {
  constexpr const char* kSpellings[] = {
#define TOKEN(name, spelling) spelling,
#include "lex/token.def"
  };
  return kSpellings[static_cast<int>(token)];
}

// From 1 for || to 5 for *; 0 if the token is not a binary operator.
constexpr int precedence(Token token) {
  constexpr uint8_t kPrecedences[] = {
#define TOKEN(name, spelling) 0,
#define BINARY_OPERATOR(name, spelling, precedence) precedence,
#include "lex/token.def"
  };
  return kPrecedences[static_cast<int>(token)];
}

constexpr bool isLiteral(Token token) { return token >= Token::Int && token <= Token::String; }
constexpr bool isKeyword(Token token) { return token >= Token::Break; }
constexpr bool isComparison(Token token) { return token >= Token::Equal && token <= Token::GreaterEqual; }
constexpr bool isShift(Token token) { return token == Token::Shl || token == Token::Shr; }

inline std::string diagText(Token token) { return spelling(token); }

}  // namespace gort
