// What the checker hands to later stages.
#include "check/package.h"

#include <gtest/gtest.h>

#include "check/layout.h"
#include "check/results.h"
#include "check/substitute.h"
#include "diag/diagnostics.h"
#include "parse/parse.h"
#include "parse/walk.h"
#include "source/file_set.h"

namespace gort::check {
namespace {

using llvm::cast;

class PackageTest : public testing::Test {
 protected:
  // A later package may import the one before it.
  void declare(const char* text, ParseMode mode = ParseMode::Full) {
    ast::File* file = files_.emplace_back(parseFile(*sources_.add("p.go", text), diags_, {mode})).get();
    package_ = Package::declare("p", file, [&](const ast::ImportSpec&) { return package_; }, diags_);
  }

  void check(const char* text) {
    declare(text);
    ASSERT_TRUE(package_->checkAll());
  }

  Object* find(const char* name) { return package_->lookup(Name::get(name)); }
  const Type* typeOf(const char* name) { return find(name)->type(); }

  // The type that the last expression with this spelling has.
  std::string typeOfExpr(llvm::StringRef text) {
    std::string type = "not found";
    ast::inspect(files_.back().get(), [&](ast::Node* node) {
      if (auto* expr = llvm::dyn_cast<ast::Expr>(node); expr && expr->type && ast::exprText(expr) == text)
        type = toString(expr->type, package_);
      return true;
    });
    return type;
  }

  FileSet sources_;
  Diagnostics diags_{sources_};
  std::vector<std::unique_ptr<ast::File>> files_;
  Package* package_ = nullptr;
};

TEST_F(PackageTest, IdenticalTypesAreOnePointer) {
  check(R"(package p
    type R interface{ Read(p []byte) }
    type L[T any] struct{ next *L[T] }
    type Alias[T any] = L[[]T]
    var a interface{ R; Close() }
    var b interface{ Close(); Read([]uint8) }
    var c Alias[rune]
    var d L[[]int32]
    var e struct{ x int "tag" }
    var f struct{ x int })");
  EXPECT_EQ(typeOf("a"), typeOf("b"));
  EXPECT_EQ(typeOf("c"), typeOf("d"));
  EXPECT_EQ(cast<StructType>(underlying(typeOf("d")))->fields[0].type, PointerType::get(typeOf("d")));
  EXPECT_NE(typeOf("e"), typeOf("f"));
}

TEST_F(PackageTest, AnImporterResolvesOnlyWhatItUses) {
  declare("package a; type T struct{ u *Unused }; type Unused missing; func F() T { return missing }",
          ParseMode::Declarations);
  auto* func = cast<Func>(find("F"));
  check(R"(package p; import "a"; var x = a.F())");
  EXPECT_FALSE(diags_.hasErrors());
  EXPECT_EQ(func->decl->body, nullptr);
  EXPECT_FALSE(checkBody(*func));
}

TEST_F(PackageTest, UntypedExpressionsTakeTheTypeOfTheirContext) {
  check(R"(package p
    type B bool
    var s uint
    var a int8 = 1.0<<s + 2
    var b B = s < 3 && true
    var c any = 'x'
    var d, ok = (c.(rune)))");
  EXPECT_EQ(typeOfExpr("1.0"), "int8");
  EXPECT_EQ(typeOfExpr("2"), "int8");
  EXPECT_EQ(typeOfExpr("3"), "uint");
  EXPECT_EQ(typeOfExpr("s < 3"), "B");
  EXPECT_EQ(typeOfExpr("'x'"), "int32");
  EXPECT_EQ(typeOfExpr("c.(rune)"), "(int32, bool)");
}

TEST_F(PackageTest, InferenceSolvesSeveralFunctionsAtOnce) {
  check(R"(package p
    type Names []string
    func apply[S ~[]E, E, R any](S, func(E) R) []R { return nil }
    func same[T any](x T) T { return x }
    func larger[T any](a, b T) T { return a }
    var a = apply(Names{}, same)
    var b = larger(1, 2.5))");
  EXPECT_EQ(typeOfExpr("apply"), "func(Names, func(string) string) []string");
  EXPECT_EQ(typeOfExpr("same"), "func(string) string");
  EXPECT_EQ(toString(typeOf("b")), "float64");
}

TEST_F(PackageTest, ALocalTypeDiffersInEachInstanceOfItsFunction) {
  check("package p; func f[T any]() { type L struct{ t []T } }");
  auto* func = cast<Func>(find("f"));
  const auto* spec = cast<ast::TypeSpec>(cast<ast::DeclStmt>(func->decl->body->stmts[0])->decl->specs[0]);
  const Type* arg = BasicType::get(BasicKind::String);
  const Type* local = Substitution(func->typeParams(), arg)(spec->name->object->type());
  EXPECT_FALSE(local->hasTypeParams());
  EXPECT_EQ(toString(underlying(local)), "struct{t []string}");
}

TEST_F(PackageTest, LayoutIsGcs) {
  check("package p; type T struct{ a byte; s [2]string; c complex64; d int16; _ [0]int32 }");
  const TypeLayout& layout = layoutOf(typeOf("T"));
  EXPECT_EQ(layout.offsets.vec(), (std::vector<uint64_t>{0, 8, 40, 48, 52}));
  EXPECT_EQ(layout.size, 56U);
  EXPECT_EQ(layout.pointerBytes, 32U);
}

TEST_F(PackageTest, MethodSetsFollowEmbedding) {
  check(R"(package p
    type A int
    func (A) Both() {}
    func (*A) viaAddress() {}
    type B int
    func (B) Both() {}
    func (*B) a() {}
    func (B) Z() {}
    type T struct{ A; *B })");
  auto names = [](const Type* type) {
    std::string text;
    for (const Member* method : methodSet(type)) text += method->id.name.str() + std::to_string(method->path[0]);
    return text;
  };
  EXPECT_EQ(names(typeOf("T")), "Z1a1");
  EXPECT_EQ(names(PointerType::get(typeOf("T"))), "Z1a1viaAddress0");
}

TEST_F(PackageTest, TheEarliestReadyVariableIsInitializedFirst) {
  check(R"(package p
    var a = ping()
    var b = 1
    var c, d = pair()
    var e = 2
    func ping() int { return pong() }
    func pong() int { return ping() + d }
    func pair() (int, int) { return e, 0 })");
  std::string order;
  for (const Initializer& initializer : package_->initializers)
    for (const Var* var : initializer.vars) order += var->name.str();
  EXPECT_EQ(order, "becda");
}

}  // namespace
}  // namespace gort::check
