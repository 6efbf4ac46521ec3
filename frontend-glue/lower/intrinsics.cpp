#include "lower/intrinsics.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>

#include "check/package.h"

namespace gort::lower {
namespace {

using Scalars = llvm::SmallVector<llvm::Value*, 3>;
namespace Id = llvm::Intrinsic;

constexpr auto kSequential = llvm::AtomicOrdering::SequentiallyConsistent;

struct Site {
  Emitter& emit;
  llvm::IRBuilder<>& ir;
  check::Func& func;
  const check::FuncType* signature;
  llvm::ArrayRef<Value> args;

  llvm::Value* arg(size_t index) const { return args[index].scalar(); }
  llvm::Value* asInt(llvm::Value* value) const { return ir.CreateZExtOrTrunc(value, emit.unit.i64); }
  llvm::Value* target() const {
    emit.checkNotNil(arg(0));
    return arg(0);
  }
  bool onPointer() const { return arg(1)->getType()->isPointerTy(); }
  llvm::Value* assembly(llvm::Type* result, const char* code, const char* constraints,
                        llvm::ArrayRef<llvm::Value*> inputs, bool hasEffects) const {
    auto types = llvm::map_to_vector(inputs, [](llvm::Value* input) { return input->getType(); });
    llvm::CallInst* call = ir.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(result, types, false), code, constraints, hasEffects), inputs);
    if (!hasEffects) call->setDoesNotAccessMemory();
    return call;
  }
};

using Handler = Scalars (*)(const Site&);

template <Id::ID id>
Scalars direct(const Site& site) {
  auto args = llvm::map_to_vector(site.args, [](const Value& arg) { return arg.scalar(); });
  return {site.ir.CreateIntrinsic(id, site.arg(0)->getType(), args)};
}

template <Id::ID id>
Scalars countZeros(const Site& site) {
  return {site.asInt(site.ir.CreateBinaryIntrinsic(id, site.arg(0), site.ir.getFalse()))};
}

Scalars bitLength(const Site& site) {
  return {site.ir.CreateNUWSub(site.emit.unit.word(sizeOf(site.args[0].type) * 8), countZeros<Id::ctlz>(site)[0])};
}

Scalars onesCount(const Site& site) { return {site.asInt(direct<Id::ctpop>(site)[0])}; }

Scalars rotateLeft(const Site& site) {
  llvm::Type* type = site.arg(0)->getType();
  return {site.ir.CreateIntrinsic(Id::fshl, type, {site.arg(0), site.arg(0), site.ir.CreateTrunc(site.arg(1), type)})};
}

// In the form that LLVM joins into chains of adc and sbb.
template <Id::ID id>
Scalars withCarry(const Site& site) {
  llvm::IRBuilder<>& ir = site.ir;
  llvm::Type* type = site.arg(0)->getType();
  llvm::Value* carry = ir.CreateZExt(ir.CreateTrunc(site.arg(2), ir.getInt1Ty()), type);
  llvm::Value* first = ir.CreateBinaryIntrinsic(id, site.arg(0), site.arg(1));
  llvm::Value* second = ir.CreateBinaryIntrinsic(id, ir.CreateExtractValue(first, 0), carry);
  return {ir.CreateExtractValue(second, 0),
          ir.CreateZExt(ir.CreateOr(ir.CreateExtractValue(first, 1), ir.CreateExtractValue(second, 1)), type)};
}

Scalars wideProduct(const Site& site) {
  llvm::IRBuilder<>& ir = site.ir;
  llvm::Value* product =
      ir.CreateNUWMul(ir.CreateZExt(site.arg(0), ir.getInt128Ty()), ir.CreateZExt(site.arg(1), ir.getInt128Ty()));
  return {site.asInt(ir.CreateLShr(product, 64)), site.asInt(product)};
}

// The library's own body raises the panics.
Scalars wideQuotient(const Site& site) {
  Emitter& emit = site.emit;
  const Type* pair = recordOf(site.signature->results);
  auto divide = [&] {
    return emit.unpack(pair,
                       site.assembly(llvm::StructType::get(emit.unit.i64, emit.unit.i64), "divq $4",
                                     "={ax},={dx},1,0,r,~{flags}", {site.arg(0), site.arg(1), site.arg(2)}, true));
  };
  auto fail = [&] {
    Values results = emit.call({emit.unit.function(site.func).function, site.signature}, site.args);
    return Value{pair, {results[0].scalar(), results[1].scalar()}};
  };
  return emit.choose(site.ir.CreateICmpULT(site.arg(0), site.arg(2)), divide, fail).parts;
}

Scalars checkedProduct(const Site& site) {
  llvm::Value* product = site.ir.CreateBinaryIntrinsic(Id::umul_with_overflow, site.arg(0), site.arg(1));
  return {site.ir.CreateExtractValue(product, 0), site.emit.boolean(site.ir.CreateExtractValue(product, 1)).scalar()};
}

Scalars atomicLoad(const Site& site) {
  llvm::LoadInst* load =
      site.ir.CreateLoad(site.emit.zero(site.signature->results[0]).scalar()->getType(), site.target());
  load->setAtomic(kSequential);
  return {load};
}

Scalars atomicStore(const Site& site) {
  if (site.onPointer()) {
    site.emit.runtime(RuntimeCall::gort_atomic_store_pointer, {site.target(), site.arg(1)});
  } else {
    site.ir.CreateStore(site.arg(1), site.target())->setAtomic(kSequential);
  }
  return {};
}

template <llvm::AtomicRMWInst::BinOp op>
Scalars atomicUpdate(const Site& site) {
  if (site.onPointer()) return {site.emit.runtime(RuntimeCall::gort_atomic_swap_pointer, {site.target(), site.arg(1)})};
  llvm::Value* old = site.ir.CreateAtomicRMW(op, site.target(), site.arg(1), {}, kSequential);
  return {op == llvm::AtomicRMWInst::Add ? site.ir.CreateAdd(old, site.arg(1)) : old};
}

Scalars atomicCompareAndSwap(const Site& site) {
  if (site.onPointer())
    return {site.emit.runtime(RuntimeCall::gort_atomic_cas_pointer, {site.target(), site.arg(1), site.arg(2)})};
  llvm::Value* outcome =
      site.ir.CreateAtomicCmpXchg(site.target(), site.arg(1), site.arg(2), {}, kSequential, kSequential);
  return {site.emit.boolean(site.ir.CreateExtractValue(outcome, 1)).scalar()};
}

Scalars codeAddress(const Site& site) {
  return {
      site.ir.CreatePtrToInt(site.emit.loadWord(site.args[0].dataWord(), 0, site.emit.unit.ptr), site.emit.unit.i64)};
}

Scalars frameAddress(const Site& site) {
  llvm::Value* frame = site.ir.CreateIntrinsic(Id::frameaddress, site.emit.unit.ptr, site.ir.getInt32(0));
  return {site.ir.CreatePtrToInt(frame, site.emit.unit.i64)};
}

// The caller's stack pointer lies above the saved frame pointer and the return address.
Scalars callerStack(const Site& site) {
  return {site.ir.CreateAdd(frameAddress(site)[0], site.emit.unit.word(uint64_t{2} * kWordSize))};
}

Scalars returnAddress(const Site& site) {
  return {site.ir.CreatePtrToInt(site.ir.CreateIntrinsic(Id::returnaddress, site.ir.getInt32(0)), site.emit.unit.i64)};
}

Scalars closureContext(const Site& site) {
  return site.emit.convert({unsafePointerType(), {site.emit.context()}}, site.signature->results[0], false).parts;
}

Scalars keepAlive(const Site& site) {
  site.emit.keepAlive(site.args[0]);
  return {};
}

Scalars clearSavedRegisters(const Site& site) {
  site.assembly(site.ir.getVoidTy(),
                "xorl %ebx, %ebx\nxorl %r12d, %r12d\nxorl %r13d, %r13d\nxorl %r14d, %r14d\nxorl %r15d, %r15d",
                "~{rbx},~{r12},~{r13},~{r14},~{r15},~{flags}", {}, true);
  return {};
}

Scalars nothing(const Site&) { return {}; }

// Hides the value's range, so that LLVM cannot turn a mask that is made from it back into a branch.
Scalars opaqueByte(const Site& site) { return {site.assembly(site.emit.unit.i8, "", "=r,0", site.arg(0), false)}; }

// Returns two results and a positive errno.
Scalars systemCall(const Site& site) {
  llvm::IRBuilder<>& ir = site.ir;
  Unit& unit = site.emit.unit;
  auto args = llvm::map_to_vector(site.args, [](const Value& arg) { return arg.scalar(); });
  llvm::Value* results =
      site.assembly(llvm::StructType::get(unit.i64, unit.i64), "syscall",
                    "={ax},={dx},0,{di},{si},1,{r10},{r8},{r9},~{rcx},~{r11},~{flags},~{memory}", args, true);
  llvm::Value* first = ir.CreateExtractValue(results, 0);
  llvm::Value* failed = ir.CreateICmpUGT(first, unit.word(-uint64_t{4096}));
  return {ir.CreateSelect(failed, unit.word(UINT64_MAX), first),
          ir.CreateSelect(failed, unit.word(0), ir.CreateExtractValue(results, 1)),
          ir.CreateSelect(failed, ir.CreateNeg(first), unit.word(0))};
}

llvm::StringMap<Handler> makeHandlers() {
  llvm::StringMap<Handler> handlers;
  auto add = [&](const std::string& stem, std::initializer_list<const char*> endings, Handler handler) {
    for (const char* ending : endings) handlers[stem + ending] = handler;
  };
  std::initializer_list<const char*> widths = {"", "8", "16", "32", "64"};
  for (std::string package : {"math/bits.", "internal/runtime/sys."}) {
    add(package + "LeadingZeros", widths, countZeros<Id::ctlz>);
    add(package + "TrailingZeros", widths, countZeros<Id::cttz>);
    add(package + "Len", widths, bitLength);
    add(package + "OnesCount", widths, onesCount);
  }
  add("math/bits.RotateLeft", widths, rotateLeft);
  add("math/bits.Reverse", widths, direct<Id::bitreverse>);
  add("math/bits.ReverseBytes", {"", "16", "32", "64"}, direct<Id::bswap>);
  add("math/bits.Add", {"", "64"}, withCarry<Id::uadd_with_overflow>);
  add("math/bits.Sub", {"", "64"}, withCarry<Id::usub_with_overflow>);
  add("math/bits.Div", {"", "64"}, wideQuotient);
  add("", {"math/bits.Mul", "math/bits.Mul64", "internal/runtime/math.Mul64", "math/big.mulWW"}, wideProduct);
  add("internal/runtime/sys.Bswap", {"32", "64"}, direct<Id::bswap>);
  handlers["internal/runtime/math.MulUintptr"] = checkedProduct;

  add("math.", {"Sqrt", "sqrt"}, direct<Id::sqrt>);
  handlers["math.Abs"] = direct<Id::fabs>;
  handlers["math.Copysign"] = direct<Id::copysign>;
  handlers["math.Floor"] = direct<Id::floor>;
  handlers["math.Ceil"] = direct<Id::ceil>;
  handlers["math.Trunc"] = direct<Id::trunc>;
  handlers["math.RoundToEven"] = direct<Id::roundeven>;

  using Update = llvm::AtomicRMWInst;
  std::initializer_list<const char*> atomics = {"Int32", "Int64", "Uint32", "Uint64", "Uintptr", "Pointer"};
  add("sync/atomic.Load", atomics, atomicLoad);
  add("sync/atomic.Store", atomics, atomicStore);
  add("sync/atomic.Swap", atomics, atomicUpdate<Update::Xchg>);
  add("sync/atomic.Add", atomics, atomicUpdate<Update::Add>);
  add("sync/atomic.And", atomics, atomicUpdate<Update::And>);
  add("sync/atomic.Or", atomics, atomicUpdate<Update::Or>);
  add("sync/atomic.CompareAndSwap", atomics, atomicCompareAndSwap);

  add("", {"runtime.funcPC", "internal/abi.FuncPCABI0", "internal/abi.FuncPCABIInternal"}, codeAddress);
  add("", {"runtime.returnAddress", "internal/runtime/sys.GetCallerPC"}, returnAddress);
  add("", {"runtime.closureContext", "internal/runtime/sys.GetClosurePtr"}, closureContext);
  handlers["runtime.frameAddress"] = frameAddress;
  handlers["internal/runtime/sys.GetCallerSP"] = callerStack;
  add("", {"runtime.clearSavedRegisters", "runtime/debug.gortClearSavedRegisters"}, clearSavedRegisters);
  handlers["runtime.KeepAlive"] = keepAlive;
  handlers["internal/abi.EscapeNonString"] = nothing;
  handlers["crypto/internal/constanttime.boolToUint8"] = opaqueByte;
  handlers["internal/runtime/syscall/linux.Syscall6"] = systemCall;
  return handlers;
}

Handler handlerFor(const check::Func& func) {
  static const llvm::StringMap<Handler> handlers = makeHandlers();
  llvm::SmallString<64> name;
  return func.isMethod() ? nullptr : handlers.lookup((func.package->path + "." + func.name.text()).toStringRef(name));
}

}  // namespace

bool isIntrinsic(const check::Func& func) { return func.decl->directives.has("gort:c") || handlerFor(func); }

std::optional<Values> emitIntrinsic(Emitter& emit, check::Func& func, const check::FuncType* signature,
                                    llvm::ArrayRef<Value> args) {
  if (const ast::Directive* foreign = func.decl->directives.find("gort:c"))
    return emit.callC(foreign->arguments, signature, args);
  Handler handler = handlerFor(func);
  if (!handler) return std::nullopt;
  Values results;
  for (auto [type, scalar] : llvm::zip_equal(signature->results, handler({emit, emit.ir, func, signature, args})))
    results.push_back({type, {scalar}});
  return results;
}

}  // namespace gort::lower
