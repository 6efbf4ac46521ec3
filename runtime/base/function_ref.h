// A borrowed callable, for passing a lambda to a function that is not a template.
#pragma once

namespace gort {

template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable)  // NOLINT(google-explicit-constructor)
      : callable_(&callable),
        call_([](const void* self, Args... args) -> Result { return (*static_cast<const Callable*>(self))(args...); }) {
  }

  Result operator()(Args... args) const { return call_(callable_, args...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace gort
