// Function literals. A closure is a record: the code's address, then each captured value or its address.
#include "lower/function.h"

namespace gort::lower {
namespace {

unsigned firstCapture(const Place& record, llvm::ArrayRef<ast::Capture> captures) {
  return cast<check::StructType>(record.type)->fields.size() - captures.size();
}

}  // namespace

const Type* FunctionLowering::closureRecord(TypeList head, llvm::ArrayRef<ast::Capture> captures) {
  auto fields = llvm::to_vector<8>(head);
  for (const ast::Capture& capture : captures)
    fields.push_back(capture.byReference ? unsafePointerType() : concrete(capture.var->type()));
  return recordOf(fields);
}

void FunctionLowering::storeCaptures(Place record, llvm::ArrayRef<ast::Capture> captures) {
  unsigned next = firstCapture(record, captures);
  for (const ast::Capture& capture : captures) {
    Operand variable = variables_.at(capture.var);
    store(field(record, next++),
          capture.byReference ? Value{unsafePointerType(), {variable.place->address}} : valueOf(variable));
  }
}

void FunctionLowering::loadCaptures(Place record, llvm::ArrayRef<ast::Capture> captures) {
  unsigned next = firstCapture(record, captures);
  for (const ast::Capture& capture : captures) {
    Place slot = field(record, next++);
    if (capture.byReference) {
      auto storage = capture.var->escapes ? Place::Storage::Shared : Place::Storage::Stack;
      variables_[capture.var] = {Place{concrete(capture.var->type()), load(slot).scalar(), storage}};
    } else {
      variables_[capture.var] = isFlat(slot.type) ? Operand{std::nullopt, load(slot)} : Operand{slot};
    }
    showToDebugger(*capture.var, false);
  }
}

Code FunctionLowering::closureCode(ast::FuncLit* literal) {
  if (auto known = closures_.find(literal); known != closures_.end()) return known->second;
  std::string suffix = (isNested_ ? "." : ".func") + std::to_string(++counts_.closures);
  Code code = nestedFunction(suffix, underlyingAs<check::FuncType>(typeOf(literal)));
  FunctionLowering inner(*this, code, name_ + suffix, literal->pos, false);
  inner.isNested_ = true;
  inner.loadCaptures({closureRecord(uintptrType(), literal->facts.captures), inner.context()}, literal->facts.captures);
  for (const ast::Capture& capture : literal->facts.captures) {
    const Operand& outer = variables_.at(capture.var);
    if (!outer.place && llvm::all_of(outer.value.parts, llvm::IsaPred<llvm::Constant>))
      inner.variables_[capture.var] = outer;
  }
  inner.body(nullptr, *literal->funcType, *literal->body, literal->facts);
  return closures_[literal] = code;
}

Value FunctionLowering::closureValue(ast::FuncLit* literal) {
  llvm::Function* code = closureCode(literal).function;
  llvm::ArrayRef<ast::Capture> captures = literal->facts.captures;
  if (captures.empty()) return {typeOf(literal), {unit.readOnly(code, kWordSize)}};
  Place record = allocate(closureRecord(uintptrType(), captures), literal->escapes);
  storeWord(record.address, 0, code);
  storeCaptures(record, captures);
  return {typeOf(literal), {record.address}};
}

}  // namespace gort::lower
