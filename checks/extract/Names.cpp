//===- Names.cpp - Symbols for declarations -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Names.h"
#include "checks/extract/Compat.h"
#include "checks/extract/Visibility.h"
#include "checks/model/Serialize.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace firstuse {

using LambdaNumber =
    std::invoke_result_t<ItaniumMangleContext::DiscriminatorOverrideTy,
                         ASTContext &, const NamedDecl *>;

/// A number for a place that is the same however the file is parsed.
static unsigned numberOfPlace(const Decl &Written) {
  const SourceManager &Sources = Written.getASTContext().getSourceManager();
  SourceLocation Where = Written.getLocation();
  std::uint32_t Hash = 0;
  auto Mix = [&](SourceLocation Spelled) {
    Hash = Hash * 0x9E3779B1 + Sources.getFileOffset(Spelled);
  };
  for (; Where.isMacroID();
       Where = Sources.getImmediateExpansionRange(Where).getBegin())
    Mix(Sources.getSpellingLoc(Where));
  Mix(Where);
  Hash = llvm::djbHash(llvm::sys::path::filename(Sources.getFilename(Where)),
                       Hash);
  return (Hash >> 2) + 1;
}

/// Clang numbers a file's own lambdas as it comes to mangle them, in an order
/// that depends on the shortcuts of the parse.
static LambdaNumber numberByPlace(ASTContext &, const NamedDecl *Named) {
  const auto *Lambda = dyn_cast<CXXRecordDecl>(Named);
  if (!Lambda || !Lambda->isLambda() || Lambda->getLambdaManglingNumber() > 0)
    return std::nullopt;
  return numberOfPlace(*Lambda);
}

/// It does the same with unnamed types, as in "3$_0", and has no hook for them.
static std::string withUnnamedByPlace(std::string Key, const NamedDecl &Named) {
  if (!StringRef(Key).contains("$_") || Named.isExternallyVisible())
    return Key;
  std::string Plain;
  for (StringRef Part : llvm::split(Key, "$_"))
    Plain += Part.trim("0123456789");
  auto AddScopes = [&](const NamedDecl &Inner) {
    for (const Decl *Scope = &Inner; Scope;
         Scope = cast_or_null<Decl>(Scope->getDeclContext()))
      if (const auto *Tag = dyn_cast<TagDecl>(Scope);
          Tag && !Tag->hasNameForLinkage())
        Plain += "$" + std::to_string(numberOfPlace(*Tag));
  };
  AddScopes(Named);
  forEachTemplateArgument(Named, AddScopes);
  return Plain;
}

// Keys need only agree between our own summaries, so one ABI serves all.
Names::Names(ASTContext &Context, const SourceFiles &Files,
             const Catalogue &Known, Pack &Made)
    : Context(Context), Files(Files), Known(Known), Made(Made),
      Mangler(ItaniumMangleContext::create(Context, Context.getDiagnostics(),
                                           numberByPlace)) {}

Names::~Names() = default;

bool isManaged(const VarDecl &Variable) {
  // Clang knows the attribute only for HIP, so our header for nvcc adds a mark.
  return Variable.hasAttr<HIPManagedAttr>() ||
         llvm::any_of(Variable.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *Mark) {
                        return Mark->getAnnotation() == "firstuse.managed";
                      });
}

const NamedDecl *streamBuilder(ASTContext &Context) {
  const auto *Standard = Context.getTranslationUnitDecl()
                             ->lookup(&Context.Idents.get("std"))
                             .find_first<NamespaceDecl>();
  return Standard ? Standard->lookup(&Context.Idents.get("__ioinit"))
                        .find_first<VarDecl>()
                  : nullptr;
}

Digest Names::add(Symbol New) {
  Digest Id = New.Id = digestOf(toBytes(New));
  if (Added.insert(Id).second)
    Made.Symbols.push_back(std::move(New));
  return Id;
}

Digest Names::addDistinct(Symbol New) {
  // A header that is read twice has two lambdas in one place.
  while (New.Internal && Added.contains(digestOf(toBytes(New))))
    New.Key += '\'';
  return add(std::move(New));
}

Digest Names::function(const FunctionDecl &Function) {
  auto [Entry, IsNew] = Indexes.try_emplace(Function.getCanonicalDecl());
  if (IsNew) {
    Entry->second = addDistinct(
        {0, mangle(Function), spell(Function), !Function.isExternallyVisible(),
         category(Function), isLibrary(Function), /*IsFunction=*/true});
    Pending.push_back(&Function);
  }
  return Entry->second;
}

Digest Names::deviceEntryPoint(StringRef Name) {
  // It is not the project's own wrapper of the same name.
  return add(
      {0, ("dlsym " + Name).str(), Name.str(), false, Category::DeviceApi});
}

Digest Names::numberFormatter(const FunctionDecl &Function) {
  return add({0, "formatter " + mangle(Function), spell(Function), false,
              Category::ReadsLocale});
}

Digest Names::unknownDeleter() {
  return add({0, "unknown deleter", "a deleter of unknown type", false,
              Category::System, true});
}

Digest Names::plugin() {
  return add({0, "opened library", "code from a library that it has opened",
              false, Category::Plugin});
}

Digest Names::storage(const ValueDecl &Named) {
  auto [Entry, IsNew] = Indexes.try_emplace(Named.getCanonicalDecl());
  if (!IsNew)
    return Entry->second;
  if (const auto *Field = dyn_cast<FieldDecl>(&Named))
    return Entry->second = add({0, "field " + std::to_string(field(*Field)),
                                Field->getNameAsString(),
                                !Field->getParent()->isExternallyVisible()});
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Variable || !Variable->hasGlobalStorage())
    return Entry->second =
               add({0, "capture " + toBytes(Files.point(Named.getLocation())),
                    Named.getNameAsString()});
  Category Kind = Category::Other;
  if (isManaged(*Variable))
    Kind = Category::Managed;
  else if (Known.Streams.contains(catalogueName(Named)) &&
           streamBuilder(Context))
    Kind = Category::Stream;
  else if (Variable->isExternC() &&
           Known.EnvironmentWriters.contains(Variable->getName()))
    Kind = Category::WritesEnvironment;
  Pending.push_back(Variable);
  return Entry->second = addDistinct({0, mangle(Named), spell(Named),
                                      !Named.isExternallyVisible(), Kind});
}

std::uint32_t Names::field(const FieldDecl &Field) {
  auto [Entry, IsNew] = Fields.try_emplace(&Field);
  if (IsNew)
    Entry->second = (digestOf(mangleClass(*Field.getParent()) + "." +
                              std::to_string(Field.getFieldIndex())) %
                     (FieldHasElements - 1)) +
                    1;
  return Entry->second;
}

Digest Names::dynamicClass(const CXXRecordDecl &Record) {
  auto [Entry, IsNew] = Indexes.try_emplace(Record.getCanonicalDecl());
  if (IsNew) {
    Entry->second = addDistinct(
        {0, mangleClass(Record), spell(Record), !Record.isExternallyVisible()});
    Pending.push_back(&Record);
  }
  return Entry->second;
}

Digest Names::virtualSlot(const CXXMethodDecl &Method) {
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
  return withUnnamedByPlace(std::move(Key), Named);
}

std::string Names::mangleClass(const RecordDecl &Record) {
  std::string Key;
  llvm::raw_string_ostream OS(Key);
  Mangler->mangleCXXRTTIName(typeOf(Record), OS);
  return withUnnamedByPlace(std::move(Key), Record);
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

/// A processor's own instructions may read its clock or change its modes.
Category Names::categoryOfBuiltin(StringRef Name, unsigned Builtin) const {
  if (Known.RoundingWriters.contains(Name))
    return Category::WritesRounding;
  bool IsOfTarget = Builtin >= Builtin::FirstTSBuiltin;
  return Name.contains("counter") ||
                 (IsOfTarget && !Context.BuiltinInfo.isConst(Builtin) &&
                  !Context.BuiltinInfo.isPure(Builtin))
             ? Category::System
             : Category::Pure;
}

Category Names::category(const FunctionDecl &Function) {
  auto Classify = [&] {
    StringRef Name = catalogueName(Function);
    if (Function.hasAttr<CUDAGlobalAttr>())
      return Category::Kernel;
    if (!Function.isExternC() && !Files.isLibrary(Function.getLocation()))
      return Category::Other;
    if (unsigned Builtin = Function.getBuiltinID();
        Builtin && Name.starts_with("__builtin_")) {
      if (!Context.BuiltinInfo.isLibFunction(Builtin))
        return categoryOfBuiltin(Name, Builtin);
      Name.consume_front("__builtin_");
    }
    if (Known.isDeviceApi(Name) && !Function.hasAttr<CUDADeviceAttr>())
      return Category::DeviceApi;
    Category Kind = Known.categoryOf(Name);
    // Without parameters, as in pthread_self, `const` only means "per thread".
    return Kind == Category::Other && Function.hasAttr<ConstAttr>() &&
                   Function.getNumParams() > 0
               ? Category::Pure
               : Kind;
  };
  if (auto Found = Categories.find(&Function); Found != Categories.end())
    return Found->second;
  Category Kind = Classify();
  // A call of any other function is a step, which the link can classify.
  const FunctionDecl *Definition = Function.getDefinition();
  if (Kind > Category::Managed ||
      (Kind != Category::Kernel && Definition &&
       Files.isLibrary(Definition->getLocation())) ||
      isStandard(Function)) {
    Modelled.insert(catalogueName(Function));
    if (Known.isDeviceWrapper(catalogueName(Function)))
      Kind = Category::DeviceWrapper;
  }
  return Categories[&Function] = Kind;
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
  if (category(*Function) == Category::DeviceApi)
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
