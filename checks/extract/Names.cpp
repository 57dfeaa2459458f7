//===- Names.cpp - Symbols for declarations -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Names.h"
#include "checks/extract/Compat.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace firstuse {

// Keys need only agree between our own summaries, so one ABI serves all.
Names::Names(ASTContext &Context, const SourceFiles &Files,
             const Catalogue &Known, Summary &Facts)
    : Context(Context), Files(Files), Known(Known), Facts(Facts),
      Mangler(ItaniumMangleContext::create(Context, Context.getDiagnostics())) {
}

Names::~Names() = default;

SymbolIndex Names::add(Symbol New) {
  Facts.Symbols.push_back(std::move(New));
  return Facts.Symbols.size() - 1;
}

SymbolIndex Names::function(const FunctionDecl &Function) {
  auto [Entry, IsNew] = Indexes.try_emplace(Function.getCanonicalDecl());
  if (IsNew) {
    Entry->second = add({mangle(Function), spell(Function),
                         !Function.isExternallyVisible(), category(Function)});
    Pending.push_back(&Function);
  }
  return Entry->second;
}

SymbolIndex Names::deviceEntryPoint(StringRef Name) {
  auto [Entry, IsNew] = EntryPoints.try_emplace(Name);
  // It is not the project's own wrapper of the same name.
  if (IsNew)
    Entry->second = add({("dlsym " + Name).str(), Name.str(), false,
                         Symbol::Category::DeviceApi});
  return Entry->second;
}

SymbolIndex Names::disposalSlot() {
  if (Disposal == Absent)
    Disposal = add({"dispose callable", "the destructor of a callable"});
  return Disposal;
}

SymbolIndex Names::storage(const ValueDecl &Variable) {
  auto [Entry, IsNew] = Indexes.try_emplace(Variable.getCanonicalDecl());
  if (!IsNew)
    return Entry->second;
  if (const auto *Field = dyn_cast<FieldDecl>(&Variable))
    return Entry->second = add({mangle(typeOf(*Field->getParent())) + "." +
                                    std::to_string(Field->getFieldIndex()),
                                Field->getNameAsString(),
                                !Field->getParent()->isExternallyVisible()});
  Pending.push_back(&Variable);
  return Entry->second = add({mangle(Variable), spell(Variable),
                              !Variable.isExternallyVisible()});
}

SymbolIndex Names::memory(QualType Type) {
  Type = Context.getBaseElementType(Type).getCanonicalType();
  Type = Type.getUnqualifiedType();
  auto [Entry, IsNew] = Indexes.try_emplace(Type.getTypePtr());
  if (IsNew)
    Entry->second =
        add({"*" + (Type->isVariablyModifiedType() ? "" : mangle(Type)),
             "memory", !isExternallyVisible(Type->getLinkage())});
  return Entry->second;
}

SymbolIndex Names::dynamicClass(const CXXRecordDecl &Record) {
  auto [Entry, IsNew] = Indexes.try_emplace(Record.getCanonicalDecl());
  if (IsNew) {
    Entry->second = add(
        {mangle(typeOf(Record)), spell(Record), !Record.isExternallyVisible()});
    Pending.push_back(&Record);
  }
  return Entry->second;
}

SymbolIndex Names::virtualSlot(const CXXMethodDecl &Method) {
  const CXXMethodDecl *First = Method.getCanonicalDecl();
  while (First->size_overridden_methods() != 0)
    First = *First->begin_overridden_methods();
  return function(*First);
}

const NamedDecl *Names::takeNamed() {
  if (Pending.empty())
    return nullptr;
  const NamedDecl *Next = Pending.front();
  Pending.pop_front();
  return Next;
}

std::string Names::mangle(const NamedDecl &Named) {
  if (!Mangler->shouldMangleDeclName(&Named))
    return Named.getNameAsString();
  GlobalDecl Global;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Named))
    Global = GlobalDecl(Constructor, Ctor_Complete);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Named))
    Global = GlobalDecl(Destructor, Dtor_Complete);
  else if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
    Global = GlobalDecl(Function);
  else
    Global = GlobalDecl(cast<VarDecl>(&Named));
  std::string Key;
  llvm::raw_string_ostream OS(Key);
  Mangler->mangleName(Global, OS);
  return Key;
}

std::string Names::mangle(QualType Type) {
  std::string Key;
  llvm::raw_string_ostream OS(Key);
  Mangler->mangleCXXRTTIName(Type, OS);
  return Key;
}

static PrintingPolicy messagePolicy(const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.AnonymousTagLocations = false;
  Policy.SuppressTagKeyword = true;
  return Policy;
}

std::string Names::spell(const NamedDecl &Named) const {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Named);
      Method && Method->getParent()->isLambda())
    return "<lambda>";
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  Named.printQualifiedName(OS, messagePolicy(Context));
  return Name;
}

std::string Names::spell(QualType Type) const {
  return Type.getAsString(messagePolicy(Context));
}

StringRef Names::catalogueName(const NamedDecl &Named) {
  if (StringRef Name = CatalogueNames.lookup(&Named); !Name.empty())
    return Name;
  const DeclContext *Scope = Named.getDeclContext();
  while (Scope->isTransparentContext() || Scope->isInlineNamespace() ||
         (Scope->isNamespace() &&
          cast<NamespaceDecl>(Scope)->isAnonymousNamespace()))
    Scope = Scope->getParent();
  std::string Name;
  if (const auto *Outer = dyn_cast<NamedDecl>(Scope))
    Name = (catalogueName(*Outer) + "::").str();
  if (isa<CXXDestructorDecl>(Named))
    Name += "~";
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Named))
    Name += cast<NamedDecl>(Scope)->getName();
  else
    Name += Named.getNameAsString();
  return CatalogueNames[&Named] = StringRef(Name).copy(Strings);
}

Symbol::Category Names::category(const FunctionDecl &Function) {
  using Category = Symbol::Category;
  auto Classify = [&] {
    StringRef Name = catalogueName(Function);
    if (Function.hasAttr<CUDAGlobalAttr>())
      return Category::Kernel;
    if (Known.isDeviceWrapper(Name))
      return Category::DeviceWrapper;
    if (!Function.isExternC() && !Files.isLibrary(Function.getLocation()))
      return Category::Other;
    if (unsigned Builtin = Function.getBuiltinID();
        Builtin && Name.starts_with("__builtin_")) {
      if (!Context.BuiltinInfo.isLibFunction(Builtin))
        return Category::Pure;
      Name.consume_front("__builtin_");
    }
    if (Known.isDeviceApi(Name) && !Function.hasAttr<CUDADeviceAttr>())
      return Category::DeviceApi;
    if (Known.EnvironmentReaders.contains(Name))
      return Category::ReadsEnvironment;
    if (Known.EnvironmentWriters.contains(Name))
      return Category::WritesEnvironment;
    if (Known.LocaleReaders.contains(Name))
      return Category::ReadsLocale;
    if (Known.LocaleWriters.contains(Name))
      return Category::WritesLocale;
    if (Known.Releases.contains(Name))
      return Category::Releases;
    if (isStandard(Function))
      return Known.StandardEffects.contains(Name) ? Category::Other
                                                  : Category::Pure;
    // Without parameters, as in pthread_self, `const` only means "per thread".
    bool IsConst = Function.hasAttr<ConstAttr>() && Function.getNumParams() > 0;
    return IsConst || Known.Pure.contains(Name) ? Category::Pure
                                                : Category::Other;
  };
  if (auto Found = Categories.find(&Function); Found != Categories.end())
    return Found->second;
  Category Is = Classify();
  Categories[&Function] = Is;
  return Is;
}

bool Names::isLibrary(const NamedDecl &Named) {
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  if (!Function)
    return Files.isLibrary(Named.getLocation());
  if (const FunctionDecl *Definition = Function->getDefinition())
    return Files.isLibrary(Definition->getLocation());
  if (Files.isLibrary(Function->getCanonicalDecl()->getLocation()))
    return true;
  // A C library's function is that, whoever declares it.
  if (!Function->isExternC())
    return false;
  Symbol::Category Is = category(*Function);
  if (Is == Symbol::Category::DeviceApi)
    return true;
  return Function->getBuiltinID() != 0 ||
         Known.ExitRegistrars.contains(catalogueName(Named)) ||
         Known.SymbolLookups.contains(catalogueName(Named));
}

bool Names::isStandard(const NamedDecl &Named) {
  StringRef Name = catalogueName(Named);
  return (Name.starts_with("std::") || Name.starts_with("__gnu_cxx::")) &&
         Files.isLibrary(Named.getLocation());
}

} // namespace firstuse
