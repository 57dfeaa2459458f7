//===- Assemble.cpp - From definitions to a summary -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Assemble.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace firstuse {

/// See FileFacts::FileBound.
static std::vector<Digest> findFileBound(const Summary &Facts) {
  DenseSet<Digest> Internal;
  for (const Symbol *Each : Facts.Symbols)
    if (Each->Internal)
      Internal.insert(Each->Id);
  SetVector<Digest> Bound;
  for (const Static *Each : Facts.Statics)
    if (Internal.contains(Each->Name) && (Each->Dynamic || !Each->Const))
      Bound.insert(Each->Name);
  if (Bound.empty())
    return {};
  DenseMap<Digest, SmallVector<Digest, 2>> Users;
  auto AddUser = [&](const Function &Body) {
    Body.forEachReference(
        [&](Digest Used, const Step &) { Users[Used].push_back(Body.Name); });
  };
  for (const Static *Each : Facts.Statics)
    for (const auto *Part : {&Each->Initializer, &Each->Destructor})
      if (*Part)
        AddUser(**Part);
  for (const Function *Body : Facts.Functions)
    if (Body->Inline || Internal.contains(Body->Name))
      AddUser(*Body);
  for (size_t Next = 0; Next < Bound.size(); ++Next)
    for (Digest User : Users.lookup(Bound[Next]))
      Bound.insert(User);
  std::vector<Digest> External;
  copy_if(Bound, std::back_inserter(External),
          [&](Digest Id) { return !Internal.contains(Id); });
  return External;
}

/// Adds those of \p More whose \p Key is new.
template <typename T, typename List>
static void addOthers(std::vector<const T *> &Own, const List &More,
                      Digest T::*Key) {
  DenseSet<Digest> Known(Own.size());
  for (const T *Each : Own)
    Known.insert(Each->*Key);
  copy_if(More, std::back_inserter(Own),
          [&](const T *Each) { return !Known.contains(Each->*Key); });
}

/// By header, then the source, and last the libraries.
template <typename T>
static void sortByPlace(MutableArrayRef<const T *> Items,
                        const Summary &Facts) {
  DenseMap<Digest, size_t> Ranks{{0, Facts.Files.size() + 1}};
  for (auto [Position, File] : enumerate(Facts.Files))
    Ranks[File->Id] = Position == 0 ? Facts.Files.size() : Position;
  std::vector<std::tuple<size_t, std::uint32_t, StringRef, const T *>> Keyed;
  Keyed.reserve(Items.size());
  for (const T *Each : Items)
    Keyed.emplace_back(Ranks.lookup(Each->Where.File), Each->Where.Offset,
                       Facts.symbol(Each->Name).Key, Each);
  sort(Keyed, [](const auto &A, const auto &B) {
    return std::tie(std::get<0>(A), std::get<1>(A), std::get<2>(A)) <
           std::tie(std::get<0>(B), std::get<1>(B), std::get<2>(B));
  });
  for (auto [Item, Sorted] : zip_equal(Items, Keyed))
    Item = std::get<const T *>(Sorted);
}

Summary assemble(FileFacts Own, Pack Made, size_t Ordered,
                 const Summary *Precompiled) {
  auto Storage =
      std::make_shared<Pool>(Precompiled ? Precompiled->Storage : nullptr);
  Summary Facts =
      Storage->resolve(std::move(Own), Storage->add(std::move(Made)));
  std::vector Symbols(Facts.Symbols.begin(), Facts.Symbols.end());
  std::vector Functions(Facts.Functions.begin(), Facts.Functions.end());
  if (Precompiled) {
    addOthers(Symbols, Precompiled->Symbols, &Symbol::Id);
    addOthers(Facts.Statics, Precompiled->Statics, &Static::Name);
    addOthers(Functions, Precompiled->Functions, &Function::Name);
    addOthers(Facts.Classes, Precompiled->Classes, &Class::Name);
    std::vector<std::string> Inlines = std::exchange(Facts.LibraryNames, {});
    std::set_union(Inlines.begin(), Inlines.end(),
                   Precompiled->LibraryNames.begin(),
                   Precompiled->LibraryNames.end(),
                   std::back_inserter(Facts.LibraryNames));
  }
  sortByPlace(MutableArrayRef(Facts.Statics).drop_front(Ordered), Facts);
  sortByPlace(MutableArrayRef(Functions), Facts);
  Facts.Symbols = RunList<const Symbol *>(Symbols);
  Facts.Functions = RunList<const Function *>(Functions);
  sort(Facts.Classes,
       [](const Class *A, const Class *B) { return A->Name < B->Name; });
  Facts.FileBound = findFileBound(Facts);
  return Facts;
}

} // namespace firstuse
