#include "driver/frontend.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include "check/package.h"
#include "driver/build_info.h"
#include "escape/escape.h"
#include "load/godebug.h"
#include "lower/lower.h"
#include "parse/parse.h"

namespace gort::driver {
namespace {

GORT_DIAGNOSTIC(MissingMain, Error, "function main is undeclared in the main package");

// Trees stay until the process ends, as the checker's types do.
void parseUnit(Session& session, Unit& unit) {
  ParseOptions options{.mode = unit.lastStep >= Step::Check ? ParseMode::Full : ParseMode::Declarations};
  for (const load::GoFile& file : unit.package->files) {
    unit.files.push_back(parseFile(*file.source, session.diags, options).release());
    unit.files.back()->goMinorVersion = file.goMinor;
  }
}

void declareUnit(Session& session, Plan& plan, Unit& unit) {
  const load::Package& package = *unit.package;
  auto importer = [&](const ast::ImportSpec& spec) {
    return plan.unitOf(*package.importsBySpelling.at(spec.path)).checked;
  };
  unit.checked =
      check::Package::declare(package.symbolPath(), unit.files, importer, session.diags,
                              {.isStandard = package.isPrivileged, .allowMissingBodies = package.hasExternalBodies});
}

void checkUnit(Session& session, Unit& unit) {
  session.progress.step("check " + unit.package->importPath);
  if (unit.checked->checkAll() && unit.package->isCommand && !unit.checked->lookup(Name::get("main")))
    session.diags.report(unit.files.front()->pos, MissingMain);
}

llvm::Error verifyIfAsked(const Session& session, const llvm::Module& module) {
  return session.environment.variable("GORTVERIFY") == "1" ? backend::verify(module) : llvm::Error::success();
}

void defineString(llvm::Module& module, llvm::StringRef symbol, llvm::StringRef text) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Constant* bytes = llvm::ConstantDataArray::getString(context, text, /*AddNull=*/false);
  llvm::Constant* header =
      llvm::ConstantStruct::getAnon({new llvm::GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                                              llvm::GlobalValue::PrivateLinkage, bytes),
                                     llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), text.size())});
  module.insertGlobalVariable(new llvm::GlobalVariable(header->getType(), /*isConstant=*/true,
                                                       llvm::GlobalValue::ExternalLinkage, header, symbol));
}

}  // namespace

OwnedModule::OwnedModule(bool keepValueNames) : context(std::make_unique<llvm::LLVMContext>()) {
  context->setDiscardValueNames(!keepValueNames);
}
OwnedModule::OwnedModule(OwnedModule&&) noexcept = default;
OwnedModule::~OwnedModule() = default;

llvm::Error checkUnits(Session& session, Plan& plan) {
  llvm::DenseSet<const Unit*> failed;
  auto attempt = [&](Unit& unit, llvm::function_ref<void()> work) {
    if (failed.contains(&unit)) return;
    bool isBlocked = llvm::any_of(unit.imports, [&](const Unit* imported) { return failed.contains(imported); });
    if (!isBlocked) work();
    if (isBlocked || llvm::errorToBool(session.flushDiagnostics(unit.package))) failed.insert(&unit);
  };
  session.progress.step("parse");
  for (Unit& unit : plan.units()) {
    if (unit.lastStep == Step::None) continue;
    attempt(unit, [&] {
      parseUnit(session, unit);
      if (llvm::any_of(unit.files, [](const ast::File* file) { return file->hasSyntaxErrors; })) return;
      declareUnit(session, plan, unit);
      if (unit.lastStep >= Step::Check && !unit.package->isStandard) checkUnit(session, unit);
    });
  }
  if (!failed.empty()) return llvm::make_error<ReportedError>();
  // The library comes last, so that a mistake in the user's code is reported without waiting for it.
  for (Unit& unit : plan.units())
    if (unit.lastStep >= Step::Check && unit.package->isStandard) attempt(unit, [&] { checkUnit(session, unit); });
  return failed.empty() ? llvm::Error::success() : llvm::make_error<ReportedError>();
}

llvm::Error summarize(Session& session, const Plan& plan, Unit& unit) {
  if (unit.lastStep < Step::Analyze) {
    if (plan.findSummary(unit)) escape::decodeSummaries(*unit.checked, unit.summary->contents);
    return llvm::Error::success();
  }
  session.progress.step("analyze " + unit.package->importPath);
  if (unit.flags.explainEscapes)
    *session.messages << escape::analyzeAndExplain(*unit.checked, session.files);
  else
    escape::analyzePackage(*unit.checked);
  if (llvm::Error error = session.flushDiagnostics(unit.package)) return error;
  return session.cache.store(summaryName(unit), escape::encodeSummaries(*unit.checked)).takeError();
}

llvm::Expected<OwnedModule> lowerUnit(Session& session, Unit& unit, bool keepValueNames) {
  session.progress.step("lower " + unit.package->importPath);
  lower::Options options;
  options.debugInfo = session.flags.debugInfo;
  options.files = &session.files;
  options.diags = &session.diags;
  options.tracebackPath = [&](llvm::StringRef path) { return session.recordedPath(path); };
  options.stringValues = unit.stringValues;
  for (const load::Embed& embed : unit.package->embeds)
    for (auto& files = options.embeds[embed.variable]; const load::EmbeddedFile& file : embed.files)
      files.push_back({file.name, file.contents});
  OwnedModule lowered(keepValueNames);
  lowered.module = lower::lowerPackage(*unit.checked, *lowered.context, options);
  if (llvm::Error error = session.flushDiagnostics(unit.package)) return error;
  if (llvm::Error error = verifyIfAsked(session, *lowered.module)) return error;
  return lowered;
}

llvm::Expected<OwnedModule> lowerEntry(Session& session, const Unit& command, const Unit& runtime) {
  llvm::Expected<std::string> godebug = load::defaultGodebug(*command.package, *session.workspace, session.environment);
  if (!godebug) return godebug.takeError();
  std::vector<const load::Package*> first = load::inInitializationOrder(runtime.package);
  std::vector<const load::Package*> all = load::inInitializationOrder(command.package);
  std::vector<std::string> runtimePaths;
  std::vector<std::string> programPaths;
  for (const load::Package* package : first) runtimePaths.push_back(package->symbolPath());
  for (const load::Package* package : all)
    if (!llvm::is_contained(first, package)) programPaths.push_back(package->symbolPath());

  OwnedModule entry(/*keepValueNames=*/false);
  entry.module = lower::lowerEntry(runtimePaths, programPaths, *entry.context);
  // These differ between programs. Defined in package runtime, they would give each program a copy of its own.
  defineString(*entry.module, "gort_go_default_godebug", *godebug);
  defineString(*entry.module, "gort_go_build_version", "go" + session.environment.goVersion);
  defineString(*entry.module, "gort_go_default_goroot", session.flags.trimPaths ? "" : session.environment.goroot);
  defineString(*entry.module, "gort_go_modinfo", buildInfo(session, all, *godebug));
  if (llvm::Error error = verifyIfAsked(session, *entry.module)) return error;
  return entry;
}

}  // namespace gort::driver
