#include "check/package.h"
#include "lower/emitter.h"
#include "lower/synthesize.h"

namespace gort::lower {
namespace {

void forward(Emitter& emit, Emitter::Method method, llvm::ArrayRef<Value> rest) {
  Callee callee = emit.calleeOf(method);
  Values args{method.receiver};
  args.append(rest.begin(), rest.end());
  emit.returnValues(emit.call(callee, args));
}

// Go names the method when (*T).M finds no T to pass on.
void checkValueReceiver(Emitter& emit, const Value& pointer, const check::Member& member) {
  const auto* named = cast<check::NamedType>(member.holder);
  std::string type = named->object->name.str() + (named->typeArgs.empty() ? "" : "[...]");
  llvm::SmallVector<llvm::Value*, 6> words;
  for (llvm::StringRef text :
       {llvm::StringRef(named->object->package->path), llvm::StringRef(type), member.id.name.text()})
    words.append({emit.unit.stringData(text), emit.unit.word(text.size())});
  emit.panicIf(emit.ir.CreateIsNull(pointer.scalar()), RuntimeCall::panicwrap, words);
}

Code wrapper(Unit& unit, const FunctionName& name, const check::FuncType* signature,
             std::function<void(Emitter&, Values)> body) {
  auto define = [&unit, display = name.display, signature, body = std::move(body)](llvm::Function* function) {
    Emitter emit(unit, {function, signature}, display, {}, true);
    body(emit, emit.parameters());
  };
  return {unit.sharedFunction(name.symbol, signature, define), signature};
}

}  // namespace

Code methodCode(Unit& unit, const Type* receiver, check::MemberName id) {
  const check::Member* member = check::lookupMember(receiver, id).member;
  bool isOwn = member->method && member->path.empty();
  if (isOwn && member->method->hasPointerReceiver == isa<check::PointerType>(receiver))
    return unit.function(*member->method, cast<check::NamedType>(member->holder)->typeArgs);
  return wrapper(unit, methodName(receiver, id), withReceiver(receiver, cast<check::FuncType>(member->type)),
                 [member, isOwn](Emitter& emit, Values params) {
                   if (isOwn) checkValueReceiver(emit, params[0], *member);
                   forward(emit, emit.selectMethod({std::nullopt, params[0]}, member->id),
                           llvm::ArrayRef(params).drop_front());
                 });
}

llvm::Function* interfaceMethodCode(Unit& unit, const Type* type, check::MemberName id) {
  if (!isPointerShaped(type)) return methodCode(unit, pointerTo(type), id).function;
  if (isFlat(type)) return methodCode(unit, type, id).function;
  const auto* signature = cast<check::FuncType>(check::lookupMember(type, id).member->type);
  return wrapper(unit, methodName(type, id) + "-word", withReceiver(unsafePointerType(), signature),
                 [type, id](Emitter& emit, Values params) {
                   Value receiver = emit.unbox(params[0].scalar(), type);
                   forward(emit, emit.selectMethod({std::nullopt, receiver}, id), llvm::ArrayRef(params).drop_front());
                 })
      .function;
}

llvm::Function* boundMethodCode(Unit& unit, const Type* receiver, const check::Member& member) {
  return wrapper(unit, methodName(receiver, member.id) + "-fm", cast<check::FuncType>(member.type),
                 [receiver, &member](Emitter& emit, const Values& params) {
                   Place closure{boundMethodRecord(receiver), emit.context()};
                   forward(emit, {emit.load(emit.field(closure, 1)), &member}, params);
                 })
      .function;
}

}  // namespace gort::lower
