//===- Module.cpp - The clang-tidy module ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/plugin/UnitAnalysis.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdio>
#include <cstdlib>
#if CLANG_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

using namespace clang;
using namespace clang::tidy;

namespace firstuse {
namespace {

/// Lets the checks that clang-tidy creates for one file share one analysis.
using SharedAnalysis = std::shared_ptr<std::weak_ptr<UnitAnalysis>>;

/// Stands for any of our checks.
class AdapterCheck : public ClangTidyCheck {
public:
  AdapterCheck(StringRef Name, ClangTidyContext &Tidy, SharedAnalysis Current)
      : ClangTidyCheck(Name, &Tidy), Tidy(Tidy), Current(std::move(Current)) {
    for (std::string &Key : allOptions())
      if (StringRef Owner = StringRef(Key).split('.').first;
          Owner == Name || Owner == "firstuse")
        Keys.push_back(std::move(Key));
    // This is how --verify-config learns which options there are.
    if (llvm::StringSet<> *Known = Tidy.getOptionsCollector())
      Known->insert(Keys.begin(), Keys.end());
  }

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    for (const std::string &Key : Keys)
      Stored[Key] = Tidy.getOptions().CheckOptions.lookup(Key);
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Unit = Current->lock();
    if (!Unit || !Unit->awaits(*PP))
      *Current = Unit = std::make_shared<UnitAnalysis>(Tidy, *PP);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    Unit->run(*Result.Context);
  }

private:
  ClangTidyContext &Tidy;
  SharedAnalysis Current;
  std::vector<std::string> Keys;
  std::shared_ptr<UnitAnalysis> Unit;
};

class Module : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    auto Current = std::make_shared<std::weak_ptr<UnitAnalysis>>();
    for (const CheckInfo &Check : allChecks())
      Factories.registerCheckFactory(
          Check.Name, [Current](StringRef Name, ClangTidyContext *Tidy) {
            return std::make_unique<AdapterCheck>(Name, *Tidy, Current);
          });
  }

  ClangTidyOptions getModuleOptions() override {
    ClangTidyOptions Defaults;
    Defaults.Checks = "firstuse-*";
    return Defaults;
  }
};

} // namespace

/// In another major version the plugin would load, find nothing and exit with
/// 0. Nothing of LLVM but this one function may be called before we know.
static void requireOurVersion() {
  std::string Host = getClangFullCPPVersion();
  if (Host.find("Clang " CLANG_VERSION_MAJOR_STRING ".") != std::string::npos)
    return;
  std::fprintf(stderr,
               "error: the firstuse plugin is built for LLVM %d, but this "
               "clang-tidy is %s; use 'firstuse tidy' or clang-tidy-%d, or "
               "build firstuse against this version\n",
               CLANG_VERSION_MAJOR, Host.c_str(), CLANG_VERSION_MAJOR);
  std::_Exit(2);
}

[[gnu::constructor]] static void registerModule() {
  requireOurVersion();
  static ClangTidyModuleRegistry::Add<Module> Entry(
      "firstuse-module", "Static initialization and destruction hazards.");
}

} // namespace firstuse
