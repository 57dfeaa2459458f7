//===- Dlopen.cpp - Libraries opened at run time --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Dlopen.h"
#include "checks/extract/DlopenWalker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace firstuse {

struct NamedLoader {
  llvm::StringLiteral Name;
  Loader Function;
};

constexpr std::array<NamedLoader, 11> Loaders{{
    {"dlopen", {LoaderKind::Open, 0, 1}},
    {"dlmopen", {LoaderKind::Open, 1, 2}},
    {"dl_iterate_phdr", {LoaderKind::Search, 1, std::nullopt}},
    {"LoadLibraryA", {LoaderKind::Open, 0, std::nullopt}},
    {"LoadLibraryW", {LoaderKind::Open, 0, std::nullopt}},
    {"LoadLibraryExA", {LoaderKind::Open, 0, std::nullopt}},
    {"LoadLibraryExW", {LoaderKind::Open, 0, std::nullopt}},
    {"GetModuleHandleA", {LoaderKind::Probe, 0, std::nullopt}},
    {"GetModuleHandleW", {LoaderKind::Probe, 0, std::nullopt}},
    {"GetModuleHandleExA", {LoaderKind::Probe, 1, std::nullopt}},
    {"GetModuleHandleExW", {LoaderKind::Probe, 1, std::nullopt}},
}};

std::optional<Loader> loaderOf(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() ||
      !Callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return std::nullopt;
  for (const auto &[Name, Function] : Loaders)
    if (Callee->getName() == Name &&
        Function.Flags.value_or(Function.Name) < Call.getNumArgs())
      return Function;
  return std::nullopt;
}

SourceLocation loaderLocation(const CallExpr &Call) {
  return Call.getCallee()->IgnoreParenImpCasts()->getExprLoc();
}

bool DlopenContext::carriesText(QualType Type) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() || Type->isArrayType()) {
    QualType Element(Type->getPointeeOrArrayElementType(), 0);
    return Element->isAnyCharacterType() || carriesText(Element);
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return false;
  // A record may point to itself.
  if (auto [Known, IsNew] = TextRecords.try_emplace(Record, false); !IsNew)
    return Known->second;
  bool Carries = false;
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (!Unit.Files.isLibrary(Record->getLocation())) {
    Carries = Record->getDefinition() && (!Class || Class->isAggregate()) &&
              llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
                return carriesText(Field->getType());
              });
  } else if (const auto *Instance =
                 dyn_cast<ClassTemplateSpecializationDecl>(Record)) {
    // A string or a stream of characters, or what holds or points to those.
    for (const TemplateArgument &Argument :
         Instance->getTemplateArgs().asArray().take_front(2))
      if (Argument.getKind() == TemplateArgument::Type)
        Carries |= Argument.getAsType()->isAnyCharacterType()
                       ? Record->getName().contains("string")
                       : !Record->getName().starts_with("basic_") &&
                             carriesText(Argument.getAsType());
  } else {
    Carries =
        Record->getName() == "path" || Record->getName().contains("String");
  }
  return TextRecords[Record] = Carries;
}

/// Null stands for the loader.
static void findCallees(const Stmt *Code,
                        llvm::function_ref<void(const Decl *)> Add) {
  if (!Code)
    return;
  if (const auto *Call = dyn_cast<CallExpr>(Code);
      Call && Call->getDirectCallee())
    Add(loaderOf(*Call) ? nullptr : Call->getDirectCallee());
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Code))
    Add(Construction->getConstructor());
  else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Code))
    findCallees(Default->getExpr(), Add);
  for (const Stmt *Child : Code->children())
    findCallees(Child, Add);
}

static void findLoading(DlopenContext &Shared) {
  ASTContext &Context = Shared.Unit.Context;
  if (llvm::all_of(Loaders, [&](const NamedLoader &Next) {
        return Context.getTranslationUnitDecl()
            ->lookup(&Context.Idents.get(Next.Name))
            .empty();
      }))
    return;
  llvm::DenseMap<const Decl *, SmallVector<const Decl *, 2>> Callers;
  for (const DeclaratorDecl *Definition :
       llvm::make_first_range(Shared.Unit.Defined)) {
    auto Add = [&](const Decl *Callee) {
      Callers[Callee ? Callee->getCanonicalDecl() : nullptr].push_back(
          Definition->getCanonicalDecl());
    };
    const auto *Variable = dyn_cast<VarDecl>(Definition);
    findCallees(Variable ? Variable->getInit() : Definition->getBody(), Add);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        findCallees(Member->getInit(), Add);
  }
  auto Pending = Callers.lookup(nullptr);
  while (!Pending.empty())
    if (const Decl *Next = Pending.pop_back_val();
        Shared.Loading.insert(Next).second)
      llvm::append_range(Pending, Callers.lookup(Next));
}

/// A constant, such as a string, may have had no need of an initializer so far.
static Function &bodyOf(Extraction &Unit, const DeclaratorDecl &Definition,
                        size_t Index) {
  if (isa<FunctionDecl>(Definition))
    return Unit.Made.Functions[Index];
  Static &Owner = Unit.Made.Statics[Index];
  if (!Owner.Initializer)
    Owner.Initializer =
        Function{0, Owner.Name, Owner.Where, FunctionRole::Initializer};
  return *Owner.Initializer;
}

void addDlopenRoutines(Extraction &Unit) {
  DlopenContext Shared(Unit);
  findLoading(Shared);

  // Instances of templates are many, so they are walked only on demand.
  llvm::DenseMap<Digest, const DeclaratorDecl *> OnDemand;
  std::vector<const DeclaratorDecl *> Pending;
  llvm::DenseMap<const DeclaratorDecl *, size_t> Indexes;
  for (auto [Definition, Index] : Unit.Defined) {
    Indexes[Definition] = Index;
    const auto *Function = dyn_cast<FunctionDecl>(Definition);
    if (!Function && cast<VarDecl>(Definition)->isStaticLocal())
      continue;
    if (!Function || Shared.Loading.contains(Function->getCanonicalDecl()) ||
        !Function->isTemplateInstantiation())
      Pending.push_back(Definition);
    else
      OnDemand[Unit.Symbols.function(*Function)] = Definition;
  }

  for (size_t I = 0; I < Pending.size(); ++I) {
    DlopenWalker Walker(Shared, *Pending[I]);
    DlopenRoutine Made = Walker.walk();
    if (Walker.wantsConditions() &&
        Shared.Loading.insert(Pending[I]->getCanonicalDecl()).second)
      Made = DlopenWalker(Shared, *Pending[I]).walk();
    for (const DlopenCall &Call : Made.Calls)
      if (const DeclaratorDecl *Callee = OnDemand.lookup(Call.Callee)) {
        OnDemand.erase(Call.Callee);
        Pending.push_back(Callee);
      }
    if (!Made.Calls.empty() || !Made.Stores.empty() || !Made.Outputs.empty())
      bodyOf(Unit, *Pending[I], Indexes[Pending[I]]).Dlopen =
          std::make_shared<DlopenRoutine>(std::move(Made));
  }
}

} // namespace firstuse
