// Chirp: a tiny language with goroutines, channels, timers and collected lists.
//
//   program    = { "fn" NAME "(" [ NAME ":" type { "," NAME ":" type } ] ")" [ ":" type ] block }
//   type       = [ "chan" ] ( "int" | "list" )
//   block      = "{" { statement } "}"
//   statement  = "let" NAME "=" expression ";" | NAME "=" expression ";" | expression [ "<-" expression ] ";"
//              | "if" expression block [ "else" block ] | "while" expression block | "return" [ expression ] ";"
//              | "spawn" NAME arguments ";" | "select" "{" { "case" [ NAME "=" ] "<-" operand block } "}"
//              | "print" "(" [ ( TEXT | expression ) { "," ( TEXT | expression ) } ] ")" ";"
//   expression = operand { OPERATOR operand }
//   operand    = NUMBER | NAME [ arguments ] | "nil" | "(" expression ")" | ( "<-" | "-" ) operand
//              | "chan" ( "int" | "list" ) "(" expression ")"
//
// The built-in functions are cons, head, tail, empty, sleep and after; the last two take milliseconds. A function is
// defined before it is used. Integers have 64 bits and wrap around, and any but 0 is true.
#pragma once

#include <llvm/IR/Module.h>

#include "lexer.h"

namespace chirp {

// Parses, checks and emits a whole program in one pass. The first error ends the process.
void compile(Lexer& lexer, llvm::Module& module);

}  // namespace chirp
