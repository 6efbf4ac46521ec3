// Calls of the predeclared functions.
#include "check/checker.h"

namespace gort::check {
namespace {

struct Arity {
  size_t least;
  size_t most;
};

Arity arityOf(BuiltinId id) {
  using enum BuiltinId;
  switch (id) {
    case Recover: return {0, 0};
    case Print:
    case Println: return {0, SIZE_MAX};
    case Append:
    case Make:
    case Max:
    case Min: return {1, SIZE_MAX};
    case Complex:
    case Copy:
    case Delete:
    case Add:
    case Slice:
    case String: return {2, 2};
    default: return {1, 1};
  }
}

// The minor version of Go that introduced the function.
int versionOf(BuiltinId id) {
  using enum BuiltinId;
  switch (id) {
    case Add:
    case Slice: return 17;
    case SliceData:
    case String:
    case StringData: return 20;
    case Clear:
    case Max:
    case Min: return 21;
    default: return 0;
  }
}

Operand noValue() { return valueOf(TupleType::get({}), Mode::NoValue); }

bool isText(const Type* type) {
  return allUnderlying(type, [](const Type* each) { return isString(each) || isByteSlice(each); });
}

// The element type that all slices of the type set share, or null.
const Type* sliceElem(const Type* type) {
  const auto* slice = coreAs<SliceType>(type);
  return slice ? slice->elem : nullptr;
}

}  // namespace

Operand Checker::builtinCall(ast::CallExpr* node, const Builtin* builtin) {
  BuiltinId id = builtin->id;
  if (node->ellipsis && id != BuiltinId::Append) {
    use(node->args);
    return fail(node->ellipsis, "invalid operation: invalid use of ... with built-in {0}", {builtin->name});
  }
  requireVersion(node->fun, versionOf(id), "built-in {0}", {node->fun});
  bool sawCallBefore = std::exchange(sawCallOrReceive_, false);
  bool takesValues = id != BuiltinId::Make && id != BuiltinId::New && id != BuiltinId::Offsetof;
  Operands args = takesValues ? values(node->args) : Operands();
  size_t count = takesValues ? args.size() : node->args.size();
  Arity arity = arityOf(id);

  Operand result;
  if (llvm::any_of(args, [](const Operand& arg) { return !arg.isValid(); })) {
    result = {};
  } else if (count < arity.least || count > arity.most) {
    error(count < arity.least ? Place(node->rparen) : node,
          "invalid operation: {0} arguments for {1} (expected {2}, found {3})",
          {count < arity.least ? "not enough" : "too many", node, arity.least, count});
    if (!takesValues) use(node->args);
  } else {
    result = applyBuiltin(node, builtin, args);
  }
  sawCallOrReceive_ = sawCallBefore || (result.isValid() && !result.isConstant());
  return result;
}

Operand Checker::applyBuiltin(ast::CallExpr* node, const Builtin* builtin, Operands& args) {
  switch (builtin->id) {
    case BuiltinId::Append: return appendCall(node, args);
    case BuiltinId::Cap:
    case BuiltinId::Len: return lengthCall(args[0], builtin);
    case BuiltinId::Complex: return complexCall(node, args[0], args[1]);
    case BuiltinId::Real:
    case BuiltinId::Imag: return complexPartCall(args[0], builtin);
    case BuiltinId::Copy: return copyCall(args[0], args[1]);
    case BuiltinId::Delete: return deleteCall(args[0], args[1]);
    case BuiltinId::Make: return makeCall(node);
    case BuiltinId::New: return newCall(node->args[0]);
    case BuiltinId::Max:
    case BuiltinId::Min: return extremumCall(builtin, args);
    case BuiltinId::Recover: return valueOf(anyType());
    case BuiltinId::Panic: assign(args[0], anyType(), "argument to panic"); return noValue();
    case BuiltinId::Print:
    case BuiltinId::Println:
      for (Operand& arg : args) {
        assign(arg, nullptr, "argument to built-in {0}", node->fun);
        if (isa<StructType, ArrayType>(underlying(arg.type)))
          report_.limitError(arg, "illegal types for operand: print of {0}", {arg.type});
      }
      return noValue();
    case BuiltinId::Clear:
      if (allUnderlying(args[0].type, [](const Type* each) { return isa<MapType, SliceType>(each); })) return noValue();
      return fail(args[0], "invalid argument: cannot clear {0}: argument must be (or constrained by) map or slice",
                  {args[0]});
    case BuiltinId::Close:
      if (!allUnderlying(args[0].type, [](const Type* each) { return isa<ChanType>(each); }))
        return fail(args[0], "invalid operation: cannot close non-channel {0}", {args[0]});
      if (!allUnderlying(args[0].type, [](const Type* each) { return cast<ChanType>(each)->dir != ChanDir::Recv; }))
        return fail(args[0], "invalid operation: cannot close receive-only channel {0}", {args[0]});
      return noValue();
    default: return unsafeCall(node, builtin, args);
  }
}

Operand Checker::appendCall(ast::CallExpr* node, Operands& args) {
  const Type* type = args[0].type;
  const Type* elem = sliceElem(type);
  if (!elem) return fail(args[0], "invalid argument: {0} is not a slice", {args[0]});
  bool appendsText = node->ellipsis && node->args.size() == 2 && elem == basic(BasicKind::Uint8) &&
                     isText(args[1].type) && !allUnderlying(args[1].type, isByteSlice);
  if (appendsText) {
    convertUntyped(args[1], defaultType(args[1].type));
    return valueOf(type);
  }
  const FuncType* signature = FuncType::get({type, SliceType::get(elem)}, {type}, true);
  if (checkArgumentCount(node, signature, args)) passArguments(node, signature, args);
  return valueOf(type);
}

Operand Checker::lengthCall(Operand x, const Builtin* builtin) {
  bool isLen = builtin->id == BuiltinId::Len;
  bool hasLength = allUnderlying(x.type, [&](const Type* each) {
    return isa<SliceType, ChanType>(each) || arrayBehind(each) || (isLen && (isString(each) || isa<MapType>(each)));
  });
  if (!hasLength) return fail(x, "invalid argument: {0} for built-in {1}", {x, builtin->name});
  const Type* result = basic(BasicKind::Int);
  if (x.isConstant()) return constantOf(result, makeInt(int64_t(stringLength(x.value))));
  const ArrayType* array = arrayBehind(x.type);
  return array && !sawCallOrReceive_ ? constantOf(result, makeInt(array->length)) : valueOf(result);
}

Operand Checker::complexCall(ast::CallExpr* node, Operand x, Operand y) {
  if (isUntyped(x.type) && isUntyped(y.type)) {
    for (Operand* part : {&x, &y}) {
      if (!x.isConstant() || !y.isConstant())
        requireUntypedFit(*part, basic(BasicKind::Float64));
      else if (toFloat(part->value))
        part->type = basic(BasicKind::UntypedFloat);
    }
  } else {
    requireUntypedFit(x, y.type);
    requireUntypedFit(y, x.type);
  }
  if (!x.isValid() || !y.isValid()) return {};
  if (x.type != y.type) return fail(x, "invalid operation: {0} (mismatched types {1} and {2})", {node, x.type, y.type});
  if (!isFloat(x.type)) return fail(x, "invalid argument: arguments have type {0}, expected floating-point", {x.type});
  const Type* type = basic(isUntyped(x.type)                     ? BasicKind::UntypedComplex
                           : isBasic<BasicKind::Float32>(x.type) ? BasicKind::Complex64
                                                                 : BasicKind::Complex128);
  return x.isConstant() && y.isConstant() ? constantOf(type, makeComplex(x.value, y.value)) : valueOf(type);
}

Operand Checker::complexPartCall(Operand x, const Builtin* builtin) {
  requireUntypedFit(x, basic(x.isConstant() ? BasicKind::UntypedComplex : BasicKind::Complex128));
  if (!isComplex(x.type)) return fail(x, "invalid argument: argument has type {0}, expected complex type", {x.type});
  const Type* type = basic(isUntyped(x.type)                       ? BasicKind::UntypedFloat
                           : isBasic<BasicKind::Complex64>(x.type) ? BasicKind::Float32
                                                                   : BasicKind::Float64);
  if (!x.isConstant()) return valueOf(type);
  return constantOf(type, builtin->id == BuiltinId::Real ? x.value->real() : x.value->imag());
}

Operand Checker::copyCall(Operand to, Operand from) {
  const Type* elem = sliceElem(to.type);
  const Type* source = sliceElem(from.type);
  if (!source && isText(from.type)) source = basic(BasicKind::Uint8);
  if (!elem || !source)
    return fail(elem ? from : to, "invalid copy: argument must be a slice; have {0}", {elem ? from : to});
  if (elem != source)
    return fail(to, "invalid copy: arguments {0} and {1} have different element types {2} and {3}",
                {to, from, elem, source});
  convertUntyped(from, defaultType(from.type));
  return valueOf(basic(BasicKind::Int));
}

Operand Checker::deleteCall(const Operand& map, Operand key) {
  const Type* keyType = nullptr;
  bool agree = allUnderlying(map.type, [&](const Type* each) {
    const auto* type = dyn_cast<MapType>(each);
    if (type && !keyType) keyType = type->key;
    return type && type->key == keyType;
  });
  if (!agree) return fail(map, "invalid argument: {0} is not a map{1}", {map, keyType ? " with one key type" : ""});
  assign(key, keyType, "argument to delete");
  return noValue();
}

Operand Checker::makeCall(ast::CallExpr* node) {
  const Type* type = varType(node->args[0]);
  Exprs sizes = node->args.drop_front();
  const Type* core = coreType(type);
  if (!core || !isa<SliceType, MapType, ChanType>(core)) {
    use(sizes);
    return fail(node->args[0], "invalid argument: cannot make {0}: type must be slice, map, or channel", {type});
  }
  size_t least = isa<SliceType>(core) ? 1 : 0;
  if (sizes.size() < least || sizes.size() > least + 1) {
    use(sizes);
    return fail(node, "invalid operation: {0} expects {1} or {2} arguments; found {3}",
                {node, least + 1, least + 2, node->args.size()});
  }
  llvm::SmallVector<int64_t, 2> constants;
  for (ast::Expr* expr : sizes) {
    Operand size = value(expr);
    if (std::optional<int64_t> constant = checkIndex(size, -1)) constants.push_back(*constant);
  }
  if (constants.size() == 2 && constants[0] > constants[1])
    error(sizes[0], "invalid argument: length and capacity swapped");
  return valueOf(type);
}

Operand Checker::newCall(ast::Expr* arg) {
  Operand x = exprOrType(arg);
  if (x.mode == Mode::Type) {
    requireVarType(arg, x.type);
  } else if (x.isValid()) {
    requireVersion(arg, 26, "new({0})", {arg});
    assign(x, nullptr, "argument to new");
  }
  return x.isValid() ? valueOf(PointerType::get(x.type)) : Operand{};
}

Operand Checker::extremumCall(const Builtin* builtin, Operands& args) {
  Operand best = args[0];
  for (Operand arg : args) {
    if (!allUnderlying(arg.type, isOrdered)) return fail(arg, "invalid argument: {0} cannot be ordered", {arg});
    bool match = matchTypes(best, arg);
    if (!best.isValid() || !arg.isValid()) return {};
    if (!match || best.type != arg.type)
      return fail(arg, "invalid argument: mismatched types {0} (previous argument) and {1} (type of {2})",
                  {best.type, arg.type, arg.expr});
    if (!best.isConstant() || !arg.isConstant())
      best.becomeValue();
    else if (compare(arg.value, builtin->id == BuiltinId::Min ? Token::Less : Token::Greater, best.value))
      best = arg;
  }
  const Type* type = best.isConstant() ? best.type : defaultType(best.type);
  for (Operand& arg : args) requireUntypedFit(arg, type);
  return best.isConstant() ? constantOf(type, best.value) : valueOf(type);
}

}  // namespace gort::check
