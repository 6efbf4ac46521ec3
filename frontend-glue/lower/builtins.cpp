// The built-in functions, and those of package unsafe.
#include "lower/function.h"

namespace gort::lower {

using check::BuiltinId;

Values FunctionLowering::builtin(BuiltinId id, ast::CallExpr* call) {
  if (id == BuiltinId::Sizeof || id == BuiltinId::Alignof || id == BuiltinId::Offsetof)
    return {unsafeConstant(id, ast::unparen(call->args[0]))};
  if (id == BuiltinId::Append) return {append(call, nullptr)};
  if (ast::Expr* text = id == BuiltinId::Len ? conversionOperand(call->args[0]) : nullptr;
      text && check::isString(typeOf(text)) && isSlice(typeOf(call->args[0]))) {
    hoist(text);
    Value x = value(text);
    bool ofBytes = sizeOf(elementOf(typeOf(call->args[0]))) == 1;
    return {{intType(), {ofBytes ? x.length() : runtime(RuntimeCall::countrunes, x.parts)}}};
  }
  for (ast::Expr* arg : call->args) hoist(arg);
  if (id == BuiltinId::Make) return {make(call)};
  if (id == BuiltinId::New) return {newValue(call)};

  auto args = arguments(call->args);
  const Type* type = typeOf(call);
  Value x = args.empty() ? Value() : args.front().value;
  Value y = args.empty() ? Value() : args.back().value;
  at(call->pos);
  switch (id) {
    case BuiltinId::Len:
    case BuiltinId::Cap: return {lengthOf(id, x)};
    case BuiltinId::Real: return {{type, {x.parts[0]}}};
    case BuiltinId::Imag: return {{type, {x.parts[1]}}};
    case BuiltinId::Complex: return {{type, {x.scalar(), y.scalar()}}};
    case BuiltinId::Min:
    case BuiltinId::Max:
      for (const Argument& next : llvm::drop_begin(args)) x = extreme(id == BuiltinId::Max, x, next.value);
      return {x.as(type)};
    case BuiltinId::Copy: {
      llvm::Value* count = ir.CreateBinaryIntrinsic(llvm::Intrinsic::umin, x.length(), y.length());
      copyElements(elementOf(x.type), x.data(), y.data(), count);
      return {{intType(), {count}}};
    }
    case BuiltinId::Clear:
      if (isSlice(x.type)) clearElements(elementOf(x.type), x.data(), x.length());
      if (isMap(x.type)) runtime(RuntimeCall::mapclear, {unit.descriptor(x.type), x.scalar()});
      return {};
    case BuiltinId::Delete: {
      Place key = spill(assignable(y, underlyingAs<check::MapType>(x.type)->key, false));
      runtime(RuntimeCall::mapdelete, {unit.descriptor(x.type), x.scalar(), key.address});
      return {};
    }
    case BuiltinId::Close: runtime(RuntimeCall::closechan, x.scalar()); return {};
    case BuiltinId::Panic:
      runtime(RuntimeCall::gopanic, assignable(x, check::anyType()).parts);
      stop();
      return {};
    case BuiltinId::Recover: return {unpack(check::anyType(), runtime(RuntimeCall::gorecover))};
    case BuiltinId::Print:
    case BuiltinId::Println: print(args, id == BuiltinId::Println); return {};
    case BuiltinId::Add: return {{type, {ir.CreatePtrAdd(assignable(x, type).scalar(), index(y).word)}}};
    case BuiltinId::Slice:
    case BuiltinId::String: return {unsafeView(type, x, y)};
    default: return {{type, {x.data()}}};  // SliceData and StringData
  }
}

Value FunctionLowering::lengthOf(BuiltinId id, const Value& x) {
  auto result = [](llvm::Value* word) { return Value{intType(), {word}}; };
  if (const auto* array = underlyingAs<check::ArrayType>(isPointer(x.type) ? elementOf(x.type) : x.type))
    return result(unit.word(array->length));
  if (isMap(x.type)) return result(mapLength(x));
  if (underlyingAs<check::ChanType>(x.type))
    return result(runtime(id == BuiltinId::Len ? RuntimeCall::gort_chan_len : RuntimeCall::gort_chan_cap, x.scalar()));
  return result(id == BuiltinId::Len ? x.length() : x.capacity());
}

Value FunctionLowering::make(ast::CallExpr* call) {
  const Type* type = typeOf(call);
  llvm::SmallVector<llvm::Value*, 2> sizes;
  for (const Argument& size : arguments(call->args.drop_front())) sizes.push_back(index(size.value).word);
  if (sizes.empty()) sizes.push_back(unit.word(0));
  at(call->pos);
  if (isSlice(type)) return makeSlice(type, sizes.front(), sizes.back(), call->escapes);
  if (isMap(type)) return makeMap(type, sizes[0], call->escapes);
  return {type, {runtime(RuntimeCall::makechan, {unit.descriptor(check::underlying(type)), sizes[0]})}};
}

Value FunctionLowering::newValue(ast::CallExpr* call) {
  const Type* type = typeOf(call);
  std::optional<Value> initial;
  if (call->args[0]->mode != check::Mode::Type) initial = value(call->args[0]);
  at(call->pos);
  Place place = allocate(elementOf(type), call->escapes);
  if (initial) store(place, *initial);
  return {type, {place.address}};
}

// If the result goes back to the `home` of the first argument, only what changes is stored there.
Value FunctionLowering::append(ast::CallExpr* call, const Place* home) {
  const Type* type = typeOf(call);
  const Type* element = elementOf(type);
  hoist(call->args[0]);

  // append(s, make([]T, n)...) needs no second slice.
  auto* made = call->ellipsis ? dyn_cast<ast::CallExpr>(ast::unparen(call->args.back())) : nullptr;
  const check::Builtin* maker = made && !pinned_.contains(made) ? check::calledBuiltin(made) : nullptr;
  if (maker && maker->id == BuiltinId::Make && made->args.size() == 2) {
    hoist(made->args[1]);
    Value x = valueAs(call->args[0], type);
    llvm::Value* count = index(value(made->args[1])).word;
    at(call->pos);
    panicIf(ir.CreateIsNeg(count), RuntimeCall::panicmakeslicelen);
    Value result = extend(x, count, home);
    clearElements(element, elementAddress(element, result.data(), x.length()), count);
    return result;
  }

  for (ast::Expr* arg : call->args) hoist(arg);
  auto args = arguments(call->args);
  Value x = assignable(args[0].value, type);
  at(call->pos);
  if (call->ellipsis) {
    Value tail = check::isUntyped(args[1].value.type) ? zero(type) : args[1].value;
    Value result = extend(x, tail.length(), home);
    copyElements(element, elementAddress(element, result.data(), x.length()), tail.data(), tail.length());
    return result;
  }
  Values added;
  for (const Argument& arg : llvm::drop_begin(args)) {
    Value item = assignable(arg.value, element, arg.boxEscapes);
    added.push_back(args.size() > 2 ? stabilize(item) : item);
  }
  if (added.empty()) return x;
  Value result = extend(x, unit.word(added.size()), home, call->escapes);
  llvm::Value* end = elementAddress(element, result.data(), x.length());
  for (auto [position, item] : llvm::enumerate(added))
    store({element, elementAddress(element, end, unit.word(position))}, item);
  return result;
}

// The bytes must fit between the pointer and the end of the address space.
Value FunctionLowering::unsafeView(const Type* type, const Value& pointer, const Value& length) {
  bool isString = check::isString(type);
  uint64_t size = isString ? 1 : sizeOf(elementOf(type));
  llvm::Value* data = pointer.parts.empty() ? unit.null() : pointer.scalar();
  llvm::Value* count = index(length).word;
  Value view = isString ? Value{type, {data, count}} : Value{type, {data, count, count}};
  // The runtime builds its strings and slices this way, and has checked already.
  if (unit.package->path == "runtime") return view;
  llvm::Value* isNil = ir.CreateIsNull(data);
  llvm::Value* tooLong = ir.CreateICmpUGT(count, unit.word(size <= 1 ? INT64_MAX : UINT64_MAX / size));
  llvm::Value* overflows = size == 0 ? ir.CreateAnd(isNil, ir.CreateIsNotNull(count))
                                     : ir.CreateICmpUGT(ir.CreateMul(count, unit.word(size)),
                                                        ir.CreateNeg(ir.CreatePtrToInt(data, unit.i64)));
  panicIf(ir.CreateOr(tooLong, overflows), RuntimeCall::panicunsafeslice,
          {ir.getInt8(isString), boolean(ir.CreateAnd(isNil, ir.CreateIsNotNeg(count))).scalar()});
  return view;
}

// The checker folds these unless they depend on a type parameter.
Value FunctionLowering::unsafeConstant(BuiltinId id, ast::Expr* argument) {
  uint64_t result = id == BuiltinId::Sizeof ? sizeOf(typeOf(argument)) : alignOf(typeOf(argument));
  if (id == BuiltinId::Offsetof) {
    auto* selector = cast<ast::SelectorExpr>(argument);
    const Type* record = typeOf(selector->x);
    if (isPointer(record)) record = elementOf(record);
    result = 0;
    for (uint32_t step : selector->selection->path) {
      result += offsetOf(record, step);
      record = fieldOf(record, step);
    }
  }
  return {uintptrType(), {unit.word(result)}};
}

void FunctionLowering::print(llvm::ArrayRef<Argument> args, bool newline) {
  using enum RuntimeCall;
  auto printText = [&](llvm::StringRef text) { runtime(printstring, {unit.stringData(text), unit.word(text.size())}); };
  runtime(printlock);
  for (auto [position, arg] : llvm::enumerate(args)) {
    const Value& x = arg.value;
    if (newline && position > 0) printText(" ");
    if (check::isInteger(x.type)) {
      runtime(check::isUnsigned(x.type) ? printuint : printint, index(x).word);
    } else if (check::isNumeric(x.type)) {
      llvm::SmallVector<llvm::Value*, 3> parts;
      for (llvm::Value* part : x.parts) parts.push_back(ir.CreateFPExt(part, ir.getDoubleTy()));
      parts.push_back(unit.word(x.scalar()->getType()->getPrimitiveSizeInBits()));
      runtime(check::isFloat(x.type) ? printfloat : printcomplex, parts);
    } else {
      runtime(check::isBoolean(x.type)     ? printbool
              : check::isString(x.type)    ? printstring
              : isSlice(x.type)            ? printslice
              : check::isInterface(x.type) ? printiface
                                           : printpointer,
              x.parts);
    }
  }
  if (newline) printText("\n");
  runtime(printunlock);
}

}  // namespace gort::lower
