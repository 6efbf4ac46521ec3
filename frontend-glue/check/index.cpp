// Index and slice expressions.
#include "check/checker.h"

namespace gort::check {
namespace {

// What indexing a string, an array, a pointer to one, or a slice gives.
struct Indexed {
  const Type* elem = nullptr;  // null if the operand is none of those
  bool addressable = false;
  int64_t length = -1;  // if it is known
};

Indexed indexedOne(const Operand& x, const Type* type) {
  if (isString(type)) return {basic(BasicKind::Uint8), false, x.isConstant() ? int64_t(stringLength(x.value)) : -1};
  if (const auto* slice = dyn_cast<SliceType>(type)) return {slice->elem, true};
  const ArrayType* array = arrayBehind(type);
  if (!array) return {};
  return {array->elem, array != type || x.mode == Mode::Variable, array->length};
}

Indexed indexed(const Operand& x) {
  Indexed all{.addressable = true};
  bool agree = allUnderlying(x.type, [&](const Type* type) {
    Indexed one = indexedOne(x, type);
    if (!one.elem || (all.elem && all.elem != one.elem)) return false;
    all.elem = one.elem;
    all.addressable &= one.addressable;
    if (all.length < 0 || (one.length >= 0 && one.length < all.length)) all.length = one.length;
    return true;
  });
  return agree ? all : Indexed{};
}

}  // namespace

Operand Checker::indexExpr(ast::IndexExpr* node) {
  Operand x = anyExpr(node->x);
  if (x.mode == Mode::Type) return instantiateType(x, node);
  if (x.generic && x.typeArgs.empty()) return indexGenericFunc(x, node);
  requireInstantiated(x);
  requireSingle(x);
  const auto* map = coreAs<MapType>(x.type);
  Indexed sequence = map ? Indexed{} : indexed(x);
  if (!map && !sequence.elem) {
    use(node->indices);
    return fail(node->pos, "invalid operation: cannot index {0}", {x});
  }
  if (node->indices.size() > 1) {
    use(node->indices);
    return fail(node->indices[1], "invalid operation: more than one index");
  }
  Operand index = value(node->indices[0]);
  if (map) {
    assign(index, map->key, "map index");
    return valueOf(map->elem, Mode::MapIndex);
  }
  convertUntyped(x, defaultType(x.type));
  checkIndex(index, sequence.length);
  return valueOf(sequence.elem, sequence.addressable ? Mode::Variable : Mode::Value);
}

Operand Checker::sliceExpr(ast::SliceExpr* node) {
  Operand x = value(node->x);
  llvm::SmallVector<ast::Expr*, 3> bounds;
  for (ast::Expr* bound : {node->low, node->high, node->max})
    if (bound) bounds.push_back(bound);
  auto refuse = [&](Place place, const char* format) {
    use(bounds);
    return fail(place, format, {x});
  };

  const Type* core = coreType(x.type);
  if (!core && allUnderlying(x.type, [](const Type* each) { return isString(each) || isByteSlice(each); }))
    core = basic(BasicKind::String);
  Indexed sequence = core ? indexedOne(x, core) : Indexed{};
  if (!sequence.elem) return refuse(x, "cannot slice {0}");
  if (isString(core) && node->max) return refuse(node->max, "invalid operation: 3-index slice of string");
  if (isa<ArrayType>(core) && !sequence.addressable) return refuse(x, "cannot slice unaddressable value {0}");
  convertUntyped(x, defaultType(x.type));

  int64_t least = 0;
  for (ast::Expr* bound : bounds) {
    Operand index = value(bound);
    std::optional<int64_t> constant =
        checkIndex(index, sequence.length < 0 || sequence.length == INT64_MAX ? -1 : sequence.length + 1);
    if (constant && *constant < least) {
      error(bound, "invalid slice indices: {0} < {1}", {*constant, least});
      least = 0;
    } else if (constant) {
      least = *constant;
    }
  }
  return valueOf(arrayBehind(core) ? SliceType::get(sequence.elem) : x.type);
}

// Invalidates `x` if it is in error.
std::optional<int64_t> Checker::checkIndex(Operand& x, int64_t limit, const char* what) {
  requireUntypedFit(x, basic(BasicKind::Int));
  if (!x.isValid()) return std::nullopt;
  if (!allUnderlying(x.type, isInteger))
    error(x, "invalid argument: {0} {1} must be integer", {what, x});
  else if (!x.isConstant())
    return std::nullopt;
  else if (x.value->sign() < 0)
    error(x, "invalid argument: {0} {1} must not be negative", {what, x});
  else if (!x.value->isSmallInt())
    error(x, "invalid argument: {0} {1} overflows int", {what, x});
  else if (limit >= 0 && x.value->asInt64() >= limit)
    error(x, "invalid argument: index {0} out of bounds [0:{1}]", {x.value, limit});
  else
    return x.value->asInt64();
  x.invalidate();
  return std::nullopt;
}

}  // namespace gort::check
