//===- TypeTables.cpp - Room for Clang's types ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ASTContext has no way to size its tables, so this file alone is compiled with
// -fno-access-control.
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/TypeTables.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace firstuse {
namespace {

template <typename Table> void keepSparse(Table &Types) {
  constexpr unsigned Slack = 4, Growth = 4;
  if (Types.size() * Slack > Types.capacity())
    Types.reserve(Types.size() * Slack * Growth);
}

class TableKeeper : public ASTConsumer {
  /// This comes for each instance of a class template, which is often enough.
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    ASTContext &Context = Tag->getASTContext();
    keepSparse(Context.SubstTemplateTypeParmTypes);
    keepSparse(Context.FunctionProtoTypes);
    keepSparse(Context.LValueReferenceTypes);
    keepSparse(Context.RValueReferenceTypes);
    keepSparse(Context.PointerTypes);
    keepSparse(Context.TemplateTypeParmTypes);
    keepSparse(Context.TemplateSpecializationTypes);
    keepSparse(Context.DependentNameTypes);
    keepSparse(Context.PackExpansionTypes);
    keepSparse(Context.TypedefTypes);
    keepSparse(Context.QualifiedTemplateNames);
#if LLVM_VERSION_MAJOR < 22
    keepSparse(Context.ElaboratedTypes);
    keepSparse(Context.NestedNameSpecifiers);
#endif
  }
};

class KeepingAction : public WrapperFrontendAction {
public:
  using WrapperFrontendAction::WrapperFrontendAction;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(WrapperFrontendAction::CreateASTConsumer(Compiler, File));
    if (!Both.front())
      return nullptr;
    Both.push_back(std::make_unique<TableKeeper>());
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }
};

} // namespace

std::unique_ptr<FrontendAction>
withSparseTypeTables(std::unique_ptr<FrontendAction> Action) {
  return std::make_unique<KeepingAction>(std::move(Action));
}

} // namespace firstuse
