// Analyses functions after those that they call, and functions that call each other together.
#include "escape/escape.h"

#include <list>

#include "check/package.h"
#include "escape/flow.h"
#include "source/file_set.h"

namespace gort::escape {
namespace {

using check::Func;

// The function of the same package whose body stands in for that of `func`.
Func* findReplacement(const Func& func) {
  std::string symbol = func.package->path + ".";
  if (func.isMethod()) {
    const check::Type* base = func.receiverType();
    if (func.hasPointerReceiver) base = llvm::cast<check::PointerType>(base)->elem;
    std::string name = llvm::cast<check::NamedType>(base)->object->name.str();
    symbol += func.hasPointerReceiver ? "(*" + name + ")." : name + ".";
  }
  symbol += func.name.text();
  for (check::Object* object : func.package->objects) {
    auto* other = llvm::dyn_cast<Func>(object);
    const ast::Directive* directive = other ? other->decl->directives.find("gort:replace") : nullptr;
    if (directive && directive->arguments == symbol) return other;
  }
  return nullptr;
}

Summary summarizeWithoutBody(const Func& func, const Func* replacement) {
  if (replacement && replacement->escapeSummary) return *replacement->escapeSummary;
  llvm::SmallVector<Leaks> params(func.isMethod() + func.funcType()->params.size(),
                                  func.decl->directives.has("go:noescape") ? Leaks() : Leaks::everything());
  return {.params = llvm::ArrayRef(params).copy(resultArena())};
}

// Tarjan's algorithm for strongly connected components, each of which is analysed as soon as it is found.
class Analyzer {
 public:
  explicit Analyzer(std::vector<Decision>* decisions) : decisions_(decisions) {}

  void analyze(Func& func) {
    if (!func.escapesKnown) visit(func);
  }

  void analyze(const check::Initializer& initializer, const ast::File& file) {
    BodyFacts facts = scanInitializer(initializer.value, file);
    for (Func* callee : facts.callees)
      if (!callee->escapeSummary) analyze(*callee);
    Batch batch;
    FlowBuilder builder(batch, std::move(facts));
    builder.buildInitializer(initializer.vars, initializer.value);
    batch.graph.solve();
    finish(builder);
  }

 private:
  struct Pending {
    Func* func;
    bool hasBody;
    Func* replacement;
    BodyFacts facts;
  };

  // A cached function is analysed with its whole cycle again, so that it gets the flags that it got at first.
  static bool dependsOnBody(const Func& caller, const Func& callee) {
    if (callee.escapesKnown) return false;
    return !callee.escapeSummary || (callee.package == caller.package && callee.escapeSummary->inCycle &&
                                     caller.escapeSummary && caller.escapeSummary->inCycle);
  }

  // Returns the lowest position on the stack that the function reaches.
  size_t visit(Func& func) {
    size_t position = stack_.size();
    positions_[&func] = position;
    bool hasBody = func.decl->hasBody() && check::checkBody(func);
    Func* replacement = hasBody ? nullptr : findReplacement(func);
    BodyFacts facts = hasBody ? scanFunc(*func.decl) : BodyFacts();
    if (replacement) facts.callees.insert(replacement);
    auto callees = facts.callees.takeVector();
    stack_.push_back({&func, hasBody, replacement, std::move(facts)});

    size_t lowest = position;
    for (Func* callee : callees) {
      if (!dependsOnBody(func, *callee)) continue;
      auto found = positions_.find(callee);
      lowest = std::min(lowest, found != positions_.end() ? found->second : visit(*callee));
    }
    if (lowest == position) {
      analyzeComponent(llvm::MutableArrayRef(stack_).drop_front(position));
      stack_.resize(position);
    }
    return lowest;
  }

  void analyzeComponent(llvm::MutableArrayRef<Pending> component) {
    Batch batch;
    std::list<FlowBuilder> builders;
    for (Pending& member : component)
      if (member.hasBody) builders.emplace_back(batch, std::move(member.facts)).declareFunc(*member.func);
    for (FlowBuilder& builder : builders) builder.buildFunc();
    batch.graph.solve();

    auto builder = builders.begin();
    for (Pending& member : component) {
      Summary summary = member.hasBody ? builder->summarize() : summarizeWithoutBody(*member.func, member.replacement);
      summary.inCycle = component.size() > 1;
      member.func->escapeSummary = new (resultArena()) Summary(summary);
      member.func->escapesKnown = true;
      if (member.hasBody) finish(*builder++);
    }
  }

  void finish(FlowBuilder& builder) {
    builder.applySolution();
    if (decisions_) builder.explain(*decisions_);
  }

  std::vector<Decision>* decisions_;
  std::vector<Pending> stack_;
  llvm::DenseMap<const Func*, size_t> positions_;
};

const ast::File* fileAt(const check::Package& package, Pos pos) {
  auto found = llvm::find_if(package.files, [&](const ast::File* file) { return file->source->contains(pos); });
  return found == package.files.end() ? nullptr : *found;
}

void analyzeAll(check::Package& package, std::vector<Decision>* decisions) {
  Analyzer analyzer(decisions);
  for (check::Object* object : package.objects)
    if (auto* func = llvm::dyn_cast<Func>(object)) analyzer.analyze(*func);
  for (const check::Initializer& initializer : package.initializers)
    analyzer.analyze(initializer, *fileAt(package, initializer.value->pos));
}

}  // namespace

void analyzePackage(check::Package& package) { analyzeAll(package, nullptr); }

std::string analyzeAndExplain(check::Package& package, const FileSet& files) {
  std::vector<Decision> decisions;
  analyzeAll(package, &decisions);
  llvm::sort(decisions, [](auto& a, auto& b) { return std::tie(a.pos, a.text) < std::tie(b.pos, b.text); });
  std::string text;
  for (const Decision& decision : decisions)
    if (fileAt(package, decision.pos)) text += files.locate(decision.pos).str() + ": " + decision.text + "\n";
  return text;
}

void analyzeFunc(Func& func) { Analyzer(nullptr).analyze(func); }

}  // namespace gort::escape
