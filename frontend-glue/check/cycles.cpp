#include "check/cycles.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "check/arena.h"
#include "check/package_state.h"
#include "check/type_set.h"

namespace gort::check {
namespace {

std::vector<const Object*> resolving;

// What the values of a declared type hold directly, as fields or array elements. It is worked out for the origin
// alone, so a generic type whose instances grow without end is never expanded.
class Contents {
 public:
  explicit Contents(const NamedType* origin) : origin_(origin), heldParams_(origin->typeArgs.size()) {}

  static const Contents& of(const NamedType* origin) {
    static auto* known = new llvm::DenseMap<const NamedType*, Contents*>;
    Contents*& slot = (*known)[origin];
    Contents* contents = slot ? slot : slot = make<Contents>(origin);
    if (contents->state_ == State::New) contents->explore();
    if (contents->state_ == State::Exploring) {
      Resolution::reportCycleTo(origin->object);
      contents->state_ = State::Infinite;
      origin->resolvedUnderlying = invalidType();
    }
    return *contents;
  }

  bool isFinite() const { return state_ == State::Finite; }

 private:
  enum class State : uint8_t { New, Exploring, Finite, Infinite };

  void explore() {
    const Type* definition = origin_->underlying();
    if (state_ != State::New) return;
    // The type as it is written gives a cycle all its names.
    if (origin_->object->spec && definition != invalidType()) definition = origin_->object->spec->typeExpr->type;
    state_ = State::Exploring;
    Resolution resolution(origin_->object);
    llvm::SmallPtrSet<const Type*, 8> seen;
    hold(definition, seen);
    if (state_ == State::Exploring) state_ = holdsInfinite_ ? State::Infinite : State::Finite;
  }

  void hold(const Type* type, llvm::SmallPtrSetImpl<const Type*>& seen) {
    if (!llvm::isa<ArrayType, StructType, NamedType, TypeParam>(type) || !seen.insert(type).second) return;
    if (const auto* named = llvm::dyn_cast<NamedType>(type)) {
      const Contents& inner = of(named->origin);
      holdsInfinite_ |= !inner.isFinite();
      for (unsigned param : inner.heldParams_.set_bits()) hold(named->typeArgs[param], seen);
    } else if (const auto* param = llvm::find(origin_->typeArgs, type); param != origin_->typeArgs.end()) {
      heldParams_.set(param - origin_->typeArgs.begin());
    } else {
      forEachPart(type, [&](const Type* part) { hold(part, seen); });
    }
  }

  const NamedType* origin_;
  llvm::SmallBitVector heldParams_;
  State state_ = State::New;
  bool holdsInfinite_ = false;
};

}  // namespace

Resolution::Resolution(const Object* object) { resolving.push_back(object); }
Resolution::~Resolution() { resolving.pop_back(); }

void Resolution::reportCycleTo(const Object* object) {
  size_t length = std::find(resolving.rbegin(), resolving.rend(), object) - resolving.rbegin() + 1;
  llvm::ArrayRef<const Object*> cycle = llvm::ArrayRef(resolving).take_back(length);
  if (llvm::all_of(cycle, llvm::IsaPred<Const, Var>)) return reportCycle(cycle, true);
  // Cycles of types that overlap are one mistake.
  static auto* reported = new llvm::SmallPtrSet<const Object*, 4>;
  bool isNew = llvm::none_of(cycle, [](const Object* each) { return reported->contains(each); });
  reported->insert_range(cycle);
  if (isNew) reportCycle(cycle, false);
}

void reportCycle(llvm::ArrayRef<const Object*> cycle, bool amongValues) {
  // The earliest declaration takes the blame; an alias or a function only if there is nothing else.
  auto rank = [](const Object* object) {
    const auto* type = llvm::dyn_cast<TypeName>(object);
    return std::pair(type ? type->isAlias() : llvm::isa<Func>(object), object->pos);
  };
  size_t start =
      llvm::min_element(cycle, [&](const Object* a, const Object* b) { return rank(a) < rank(b); }) - cycle.begin();
  const Object* first = cycle[start];
  Reporter& report = first->package->state->report;
  const char* problem = amongValues                  ? "initialization cycle"
                        : llvm::isa<TypeName>(first) ? "invalid recursive type"
                                                     : "invalid cycle in declaration";
  if (cycle.size() == 1) {
    report.error(first, "{0}: {1} refers to itself", {problem, first->name});
    return;
  }
  Reporter::Error error =
      report.error(first, llvm::isa<TypeName>(first) ? "{0} {1}" : "{0} for {1}", {problem, first->name});
  for (size_t i = 0; i < cycle.size(); ++i) {
    const Object* from = cycle[(start + i) % cycle.size()];
    error.note(from, report.format("{0} refers to {1}", {from->name, cycle[(start + i + 1) % cycle.size()]->name}));
  }
}

bool isFinite(const NamedType* type) { return Contents::of(type->origin).isFinite(); }

}  // namespace gort::check
