// Equality and order.
#include "lower/emitter.h"
#include "lower/synthesize.h"

namespace gort::lower {

llvm::Value* Emitter::compare(Token op, const Value& x, const Value& y) {
  using Predicate = llvm::CmpInst::Predicate;
  if (op == Token::Equal) return equal(x, y);
  if (op == Token::NotEqual) return ir.CreateNot(equal(x, y));
  auto pick = [&](Predicate less, Predicate lessEqual) {
    Predicate predicate = op == Token::Less || op == Token::Greater ? less : lessEqual;
    return op == Token::Less || op == Token::LessEqual ? predicate : llvm::CmpInst::getSwappedPredicate(predicate);
  };
  if (check::isFloat(x.type))
    return ir.CreateFCmp(pick(Predicate::FCMP_OLT, Predicate::FCMP_OLE), x.scalar(), y.scalar());
  if (check::isUnsigned(x.type))
    return ir.CreateICmp(pick(Predicate::ICMP_ULT, Predicate::ICMP_ULE), x.scalar(), y.scalar());
  Predicate predicate = pick(Predicate::ICMP_SLT, Predicate::ICMP_SLE);
  if (!check::isString(x.type)) return ir.CreateICmp(predicate, x.scalar(), y.scalar());
  return ir.CreateICmp(predicate, runtime(RuntimeCall::cmpstring, {x.data(), x.length(), y.data(), y.length()}),
                       unit.word(0));
}

llvm::Value* Emitter::equalBytes(llvm::Value* x, llvm::Value* y, llvm::Value* size) {
  return size == unit.word(0) ? ir.getTrue() : ir.CreateIsNull(runtime(RuntimeCall::bcmp, {x, y, size}));
}

llvm::Value* Emitter::equal(const Value& x, const Value& y) {
  if (check::isInterface(x.type)) return equalInterfaces(x, y);
  if (check::isString(x.type)) {
    llvm::Value* sameLength = ir.CreateICmpEQ(x.length(), y.length());
    llvm::Value* length = isa<llvm::Constant>(y.length()) ? y.length() : x.length();
    if (length == unit.word(0)) return sameLength;
    return truth(choose(
        sameLength, [&] { return boolean(equalBytes(x.data(), y.data(), length)); }, [&] { return zero(boolType()); }));
  }
  if (!isFlat(x.type)) {
    llvm::Value* addresses[] = {spill(x).address, spill(y).address};
    if (isRegularMemory(x.type)) return equalBytes(addresses[0], addresses[1], unit.word(sizeOf(x.type)));
    return truth(call({equalFunction(unit, x.type), equalSignature()},
                      {{unsafePointerType(), {addresses[0]}}, {unsafePointerType(), {addresses[1]}}})[0]);
  }
  if (x.parts.empty()) return ir.getTrue();
  if (isArray(x.type)) return equal(x.as(elementOf(x.type)), y.as(elementOf(x.type)));
  if (underlyingAs<check::StructType>(x.type)) return equalFields(x, y);
  if (!x.scalar()->getType()->isFloatingPointTy()) return ir.CreateICmpEQ(x.scalar(), y.scalar());
  llvm::Value* same = ir.CreateFCmpOEQ(x.parts[0], y.parts[0]);
  return x.parts.size() == 1 ? same : ir.CreateAnd(same, ir.CreateFCmpOEQ(x.parts[1], y.parts[1]));
}

// An interface may panic, so it is compared only if all before it were equal. Between interfaces, numbers and lengths
// come first, and the bytes of strings last.
llvm::Value* Emitter::equalFields(const Value& x, const Value& y) {
  llvm::Value* same = ir.getTrue();
  llvm::SmallVector<std::pair<Value, Value>, 4> costly;
  auto require = [&](llvm::Value* condition) {
    same = same == ir.getTrue() ? condition : ir.CreateAnd(same, condition);
  };
  auto compareCostly = [&] {
    for (const auto& pair : costly)
      same = truth(
          choose(same, [&] { return boolean(equal(pair.first, pair.second)); }, [&] { return zero(boolType()); }));
    costly.clear();
  };
  for (auto [position, member] : llvm::enumerate(underlyingAs<check::StructType>(x.type)->fields)) {
    if (member.id.name.isBlank()) continue;
    Value a = field(x, position);
    Value b = field(y, position);
    if (a.parts.size() <= 1) {
      require(equal(a, b));
      continue;
    }
    costly.emplace_back(a, b);
    if (check::isString(a.type)) {
      require(ir.CreateICmpEQ(a.length(), b.length()));
    } else {
      compareCostly();
    }
  }
  compareCostly();
  return same;
}

llvm::Value* Emitter::equalInterfaces(const Value& x, const Value& y) {
  llvm::Value* type = dynamicType(x);
  auto compareData = [&] {
    return unpack(boolType(), runtime(RuntimeCall::efaceeq, {type, x.dataWord(), y.dataWord()}));
  };
  return truth(choose(ir.CreateICmpEQ(type, dynamicType(y)), compareData, [&] { return zero(boolType()); }));
}

Value Emitter::extreme(bool greatest, const Value& x, const Value& y) {
  if (check::isFloat(x.type))
    return {x.type, {greatest ? ir.CreateMaximum(x.scalar(), y.scalar()) : ir.CreateMinimum(x.scalar(), y.scalar())}};
  llvm::Value* second = compare(greatest ? Token::Greater : Token::Less, y, x);
  Value result{x.type};
  for (auto [a, b] : llvm::zip_equal(x.parts, y.parts)) result.parts.push_back(ir.CreateSelect(second, b, a));
  return result;
}

}  // namespace gort::lower
