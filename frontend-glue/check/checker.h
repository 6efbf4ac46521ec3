// Checks one package-level declaration. Whatever it needs of another declaration is resolved by another Checker.
// The members are defined in one file for each concept of the specification.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/SaveAndRestore.h>

#include <optional>

#include "check/arena.h"
#include "check/constant_math.h"
#include "check/local_scope.h"
#include "check/package_state.h"
#include "check/predicates.h"
#include "check/type_set.h"

namespace gort::check {

using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

// Why an untyped value cannot take a type.
enum class Misfit : uint8_t { None, Mismatch, Truncated, Overflows };

// Gives `value` the kind and the precision of `type`, whose underlying type is basic.
Misfit represent(const Constant*& value, const Type* type);

// The type that two untyped operands take together, or null.
const Type* largerUntyped(const Type* a, const Type* b);

bool hasNil(const Type* type);
bool isByteSlice(const Type* type);
bool isTerminating(const ast::Stmt* stmt);

// A method may seem to be missing because of an error in its declaration, or in the type's.
bool mayHideMethod(const Type* type, const InterfaceMethod& wanted);

inline bool isOrdered(const Type* type) { return isInteger(type) || isFloat(type) || isString(type); }
inline bool canBeConstant(const Type* type) { return isBoolean(type) || isNumeric(type) || isString(type); }

// The core type, if it is a T.
template <typename T>
const T* coreAs(const Type* type) {
  return dyn_cast_or_null<T>(coreType(type));
}

// The array that `type` is or points to, or null.
const ArrayType* arrayBehind(const Type* type);

// The type that argument `index` of a call is assigned to.
const Type* parameterFor(const ast::CallExpr* call, const FuncType* type, size_t index);

class Checker {
 public:
  using Exprs = ast::List<ast::Expr>;
  using Parts = Reporter::Parts;

  // Names that the checked code mentions are recorded as references of `referrer`.
  explicit Checker(FileScope* scope, const Object* referrer = nullptr);

  // declaration.cpp
  void resolve(Object* object);
  void resolveUnderlying(TypeName* object);
  void resolveConstraints(TypeName* object);
  void checkInitializer(Var* var);
  void checkValueCounts(const ast::GenDecl* decl);

  // function.cpp
  void checkFuncBody(Func* func);

 private:
  // checker.cpp
  Reporter::Error error(Place place, const char* format, Parts parts = {}) {
    return report_.error(place, format, parts);
  }
  Operand fail(Place place, const char* format, Parts parts = {});
  void later(std::function<void(Checker&)> check);
  bool allowsVersion(int minor) const;
  bool requireVersion(Place place, int minor, const char* feature, Parts parts = {});
  Object* lookup(Name name);
  void reportUndefined(const ast::Ident* ident);
  void declare(Object* object);
  Var* newVar(ast::Ident* name, Var::Role role = Var::Role::Local);
  void noteReference(Object* object);

  // declaration.cpp
  void resolveConst(Const* object);
  void resolveVar(Var* var);
  void resolveTypeName(TypeName* object);
  void declStmt(ast::GenDecl* decl);
  void localVars(ast::ValueSpec* spec);
  void localType(ast::TypeSpec* spec);

  // function.cpp
  void resolveFunc(Func* func);
  const Type* receiverType(Func* func);
  const Type* genericReceiver(Func* func, ast::IndexExpr* index);
  void checkReceiverBase(const Func* method, const ast::Expr* expr, const Type* base);
  const FuncType* signature(ast::FuncType* node);
  void declareVariables(ast::List<ast::Field> fields, TypeList types, Var::Role role);
  void functionBody(ast::FuncType* node, const FuncType* type, ast::BlockStmt* body);
  Operand funcLit(ast::FuncLit* literal);

  // type_expr.cpp
  const Type* typeExpr(ast::Expr* expr);
  const Type* varType(ast::Expr* expr);
  void requireVarType(const ast::Expr* expr, const Type* type);
  const Type* typeLiteral(ast::Expr* expr);
  const Type* arrayType(ast::ArrayType* node);
  const Type* mapType(ast::MapType* node);
  const Type* chanType(ast::ChanType* node);
  const Type* structType(ast::StructType* node);
  void checkEmbeddedField(const ast::Expr* expr, const Type* type);
  void limitSize(const ast::Expr* expr, const Type* type);

  // interface.cpp
  const Type* interfaceType(ast::InterfaceType* node);
  const Type* typeElement(ast::Expr* expr);
  const Type* unionType(ast::Expr* expr);
  std::optional<Term> unionTerm(ast::Expr* expr, bool isAlone);

  // generic.cpp
  TypeList newTypeParams(ast::List<ast::Field> fields, TypeName* owner);
  void bindTypeParams(ast::List<ast::Field> fields);
  void checkConstraints(ast::List<ast::Field> fields);
  std::optional<TypeList> typeArguments(Exprs exprs);
  Operand instantiateType(const Operand& x, ast::IndexExpr* index);
  Operand indexGenericFunc(Operand x, ast::IndexExpr* index);
  void instantiateFunc(Operand& x, TypeList typeArgs, Place place);
  void checkTypeArguments(TypeList params, TypeList args, Exprs written, Place place);
  bool satisfies(const Type* type, const Type* bound, std::string& cause);

  // infer.cpp
  class Inference;
  bool inferCall(ast::CallExpr* call, Operand& callee, llvm::MutableArrayRef<Operand> args);
  void inferFuncValue(Operand& x, const Type* target);

  // untyped.cpp
  Misfit convertUntyped(Operand& x, const Type* target);
  void requireUntypedFit(Operand& x, const Type* target);
  void reportMisfit(const Operand& x, const Type* target, Misfit misfit);
  void setFinalType(ast::Expr* expr, const Type* type);

  // assignability.cpp
  bool isAssignable(const Type* from, const Type* to);
  std::string whyNotAssignable(const Type* from, const Type* to);
  std::string whyMissing(const Type* type, const InterfaceMethod& wanted);
  // `context` completes "in ..."; {0} in it stands for `subject`. Without a target, `x` takes its default type.
  void assign(Operand& x, const Type* target, const char* context, const ast::Expr* subject = nullptr);

  // conversion.cpp
  Operand conversion(ast::CallExpr* call, const Type* target);
  bool convertConstant(Operand& x, const Type* target);
  bool isConvertible(const Type* from, const Type* to);

  // expr.cpp
  Operand anyExpr(ast::Expr* expr, const Type* elidedType = nullptr);
  Operand dispatch(ast::Expr* expr, const Type* elidedType);
  Operand exprOrType(ast::Expr* expr);
  Operand value(ast::Expr* expr, const Type* target = nullptr);
  Operands values(Exprs exprs, bool keepGeneric = false);
  void requireInstantiated(Operand& x, const Type* target = nullptr);
  void requireValue(Operand& x);
  void requireSingle(Operand& x);
  void use(Exprs exprs);
  Operand identifier(ast::Ident* ident);
  Operand denote(ast::Ident* ident, Object* object);
  Operand basicLit(ast::BasicLit* literal);
  Operand indirection(ast::StarExpr* star);
  Operand typeAssertion(ast::TypeAssertExpr* node);
  void checkAssertable(const Operand& x, const Type* type, const ast::Expr* place, const char* what);

  // selector.cpp
  Operand selector(ast::SelectorExpr* node);
  Operand qualifiedName(ast::SelectorExpr* node, PkgName* name);
  Operand missingMember(ast::SelectorExpr* node, const Type* type);

  // operator.cpp
  Operand unary(ast::UnaryExpr* node);
  Operand addressOf(ast::UnaryExpr* node, const Operand& x);
  const Type* channelElem(const Operand& x, ChanDir needed, Place place);
  Operand binary(Operand x, Token op, Operand y, ast::Expr* whole, Pos opPos);
  bool matchTypes(Operand& x, Operand& y);
  Operand comparison(Operand x, Token op, Operand y);
  Operand shift(Operand x, Token op, Operand count, ast::Expr* whole, Pos opPos);
  Operand constantResult(Operand x, Token op, Pos opPos);

  // index.cpp
  Operand indexExpr(ast::IndexExpr* node);
  Operand sliceExpr(ast::SliceExpr* node);
  // Returns the index if it is a valid constant below `limit`; a negative limit is none.
  std::optional<int64_t> checkIndex(Operand& x, int64_t limit, const char* what = "index");

  // composite_literal.cpp
  Operand compositeLit(ast::CompositeLit* literal, const Type* elidedType);
  void structElements(ast::CompositeLit* literal, const Type* type, const StructType* record);
  void keyedFields(ast::CompositeLit* literal, const Type* type, const StructType* record);
  int64_t indexedElements(ast::CompositeLit* literal, const Type* elem, int64_t length);
  void mapElements(ast::CompositeLit* literal, const MapType* map);
  Operand element(ast::Expr* expr, const Type* type, const char* context);

  // call.cpp
  Operand call(ast::CallExpr* node);
  bool checkArgumentCount(ast::CallExpr* node, const FuncType* type, llvm::ArrayRef<Operand> args);
  void passArguments(ast::CallExpr* node, const FuncType* type, llvm::MutableArrayRef<Operand> args);
  std::string haveAndWant(llvm::ArrayRef<Operand> have, TypeList want, bool variadic = false);

  // builtin.cpp and builtin_unsafe.cpp
  Operand builtinCall(ast::CallExpr* node, const Builtin* builtin);
  Operand applyBuiltin(ast::CallExpr* node, const Builtin* builtin, Operands& args);
  Operand appendCall(ast::CallExpr* node, Operands& args);
  Operand lengthCall(Operand x, const Builtin* builtin);
  Operand complexCall(ast::CallExpr* node, Operand x, Operand y);
  Operand complexPartCall(Operand x, const Builtin* builtin);
  Operand copyCall(Operand to, Operand from);
  Operand deleteCall(const Operand& map, Operand key);
  Operand makeCall(ast::CallExpr* node);
  Operand newCall(ast::Expr* arg);
  Operand extremumCall(const Builtin* builtin, Operands& args);
  Operand unsafeCall(ast::CallExpr* node, const Builtin* builtin, Operands& args);
  Operand offsetofCall(ast::Expr* arg);

  // assignment.cpp
  void assignStmt(ast::AssignStmt* stmt);
  void shortVarDecl(ast::AssignStmt* stmt);
  void operatorAssignment(ast::Expr* target, Token op, Operand y, Pos opPos);
  const Type* assignmentTarget(ast::Expr* expr);
  bool requireAssignable(const Operand& target);
  Operands assignedValues(TypeList targets, Exprs exprs);
  void addOkValue(Operands& sources);
  void initVars(llvm::ArrayRef<Var*> vars, Exprs values, const char* context);
  void initVar(Var* var, Operand x, const char* context);
  void returnStmt(ast::ReturnStmt* stmt);

  // stmt.cpp
  void statement(ast::Stmt* stmt);
  void statements(ast::List<ast::Stmt> stmts);
  void block(ast::List<ast::Stmt> stmts);
  void expressionStmt(ast::Expr* expr);
  void suspendedCall(ast::Expr* expr, const char* keyword);
  void condition(ast::Expr* expr, const char* keyword);
  void sendStmt(ast::SendStmt* stmt);
  void incDecStmt(ast::IncDecStmt* stmt);
  void ifStmt(ast::IfStmt* stmt);
  void forStmt(ast::ForStmt* stmt);
  void selectStmt(ast::SelectStmt* stmt);

  // switch.cpp
  void switchStmt(ast::SwitchStmt* stmt);
  bool checkCase(Operand& x, Operand tag);
  void typeSwitchStmt(ast::TypeSwitchStmt* stmt);
  const Type* typeCase(ast::Expr* expr, const Operand& x);

  // range.cpp
  void rangeStmt(ast::RangeStmt* stmt);
  std::optional<llvm::SmallVector<const Type*, 2>> iterationTypes(const Operand& x);

  struct Function {
    const FuncType* type;
    ast::List<ast::Field> results;
    llvm::SmallVector<Var*, 16> locals;  // those that must be used
  };

  FileScope* fileScope_;
  Package* package_;
  PackageState& state_;
  Reporter& report_;
  const Object* referrer_;
  LocalScope locals_;
  Function* function_ = nullptr;  // the innermost
  uint32_t* varCount_;
  TypeList outerTypeParams_;        // of the function whose body is being checked
  const Constant* iota_ = nullptr;  // inside a constant declaration
  bool sawCallOrReceive_ = false;   // keeps len and cap from being constant
};

// The constants that one declaration declares, spec by spec.
void forEachConstSpec(ast::GenDecl* decl, Package* package, llvm::function_ref<void(llvm::ArrayRef<Const*>)> visit);

// Makes the object that `name` declares.
template <typename T>
T* newObject(ast::Ident* name, Package* package) {
  T* object = make<T>(name->name, name->pos, package);
  name->object = object;
  name->declares = true;
  return object;
}

void reportRedeclaration(Reporter& report, Place place, Name name, Pos other);

}  // namespace gort::check
