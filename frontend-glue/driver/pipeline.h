// A build from end to end: what the commands ask for, in terms of the plan, the frontend, the backend and the linker.
#pragma once

#include "driver/plan.h"

namespace gort::driver {

// Where -emit stops.
enum class Emission { None, LoweredIR, OptimizedIR, FinalIR, Assembly, Object };

// Serves one request.
class Pipeline {
 public:
  explicit Pipeline(Session& session) : session_(session), plan_(session) {}

  struct Request {
    const load::Package* package;
    // An executable for a command, else an object. "" compiles the package and keeps nothing.
    std::string output;
  };

  llvm::Error build(llvm::ArrayRef<Request> requests);
  llvm::Error check(llvm::ArrayRef<const load::Package*> packages);
  llvm::Expected<std::string> emit(const load::Package& package, Emission emission);

 private:
  llvm::Error compile();
  llvm::Error compileAlone(Unit& unit, const std::string& output);
  llvm::Error link(Unit& command, const std::string& output);

  Session& session_;
  Plan plan_;
};

}  // namespace gort::driver
