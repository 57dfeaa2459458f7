//===- DuplicatedState.cpp - Variables that a process holds twice ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The definitions of one variable are gathered by name, and each is bound as
// the loader would bind it. If several are left, they are reported, unless they
// may be different variables that only share a name.
//
//===----------------------------------------------------------------------===//

#include "checks/model/CatalogueList.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/audit/Audit.h"
#include "refactor/audit/DebugInfo.h"
#include "refactor/audit/SymbolName.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace firstuse::binary {
namespace {

struct Copy {
  const Binary *Owner;
  const State *Variable;
};
using Copies = SmallVector<Copy, 2>;

/// The copy that the code of \p Own's binary uses. \p All is in load order.
const Copy *bind(const Copy &Own, ArrayRef<Copy> All, const Process &Loaded) {
  if (!isExported(Own.Variable->Visibility))
    return &Own;
  auto IsOffered = [&](const Copy &Other) {
    return isExported(Other.Variable->Visibility) &&
           Other.Variable->Name == Own.Variable->Name;
  };
  const Copy *Bound = &Own;
  if (Own.Variable->Visibility != Exposure::SelfBound && !Own.Owner->IsSymbolic)
    Bound = find_if(All, [&](const Copy &Other) {
      return IsOffered(Other) && Loaded.sees(Own.Owner, Other.Owner);
    });
  if (Bound->Variable->Visibility != Exposure::Unique)
    return Bound;
  // The first lookup decides, and one in a symbolic library misses the program.
  return find_if(All, [&](const Copy &Other) {
    return IsOffered(Other) && Other.Variable->Visibility == Exposure::Unique &&
           !(Own.Owner->IsSymbolic && Other.Owner->IsProgram && &Other != &Own);
  });
}

/// Whether both have a function of which each runs its own copy, as when one
/// source or archive is linked into both.
bool shareCode(const Binary &First, const Binary &Second, bool CanMerge) {
  return any_of(First.Functions, [&](const Code &Own) {
    auto Other = lower_bound(Second.Functions, Own);
    return Other != Second.Functions.end() && Other->NameHash == Own.NameHash &&
           !(CanMerge && Own.IsExported && Other->IsExported);
  });
}

class Finder {
public:
  explicit Finder(StringRef Root) : Root(Root) {}

  /// \p Named are the definitions of one name, in any process.
  void judge(ArrayRef<Copy> Named, ArrayRef<Process> Processes) {
    std::string Name = readableName(Named.front().Variable->Name);
    if (Private.contains(Name))
      return;
    std::set<std::set<const State *>> Judged;
    auto IsNew = [&](ArrayRef<Copy> Some) {
      auto States =
          map_range(Some, [](const Copy &Each) { return Each.Variable; });
      return Some.size() > 1 &&
             Judged.emplace(States.begin(), States.end()).second;
    };
    for (const Process &Loaded : Processes)
      for (Copies Used = copiesInUse(Named, Loaded); IsNew(Used);) {
        Copies Same, Others;
        for (const Copy &Each : Used)
          (Same.empty() || isSameVariable(Same.front(), Each, Loaded) ? Same
                                                                      : Others)
              .push_back(Each);
        if ((Others.empty() || IsNew(Same)) && matters(Same, Loaded))
          report(Name, Same);
        Used = std::move(Others);
      }
  }

  std::vector<Diagnostic> Findings;

private:
  static Copies copiesInUse(ArrayRef<Copy> Named, const Process &Loaded) {
    Copies All, Used;
    copy_if(Named, std::back_inserter(All), [&](const Copy &Each) {
      return Loaded.Members.contains(Each.Owner);
    });
    sort(All, [&](const Copy &Left, const Copy &Right) {
      return std::pair(Loaded.Members.find(Left.Owner), Left.Variable) <
             std::pair(Loaded.Members.find(Right.Owner), Right.Variable);
    });
    for (const Copy &Each : All) {
      bool IsAlias = any_of(Used, [&](const Copy &Other) {
        return Other.Owner == Each.Owner &&
               Other.Variable->Address == Each.Variable->Address;
      });
      if (!IsAlias && bind(Each, All, Loaded) == &Each)
        Used.push_back(Each);
    }
    return Used;
  }

  static bool hasExpression(const Copy &Each) {
    std::optional<TemplateStatic> Name =
        TemplateStatic::parse(Each.Variable->Name);
    return Name && Name->HasExpression;
  }

  bool isSameVariable(const Copy &First, const Copy &Second,
                      const Process &Loaded) {
    const State &A = *First.Variable, &B = *Second.Variable;
    // Symbol versions exist to keep two releases of a library apart.
    if (!A.Version.empty() && !B.Version.empty() && A.Version != B.Version)
      return false;
    if (A.Name != B.Name)
      return First.Owner != Second.Owner && A.Size == B.Size &&
             (hasExpression(First) || hasExpression(Second));
    bool IsFileLocal = isInternalName(A.Name);
    if (isMangled(A.Name) && !IsFileLocal)
      return true;
    if (A.Size != B.Size)
      return false;

    const Declaration *InA = Debug.find(*First.Owner, A),
                      *InB = Debug.find(*Second.Owner, B);
    if (InA && InB) {
      if (InA->Line != InB->Line ||
          sys::path::filename(InA->File) != sys::path::filename(InB->File))
        return false;
      // Most statics of a header's namespace are tables or registrars.
      if (isHeaderName(InA->File))
        return !IsFileLocal || A.Name.starts_with("_ZZ");
    }
    if (First.Owner == Second.Owner || A.Source != B.Source)
      return false;
    bool CanMerge = Loaded.sees(First.Owner, Second.Owner) ||
                    Loaded.sees(Second.Owner, First.Owner);
    auto [Entry, IsNew] =
        SharedCode.try_emplace({First.Owner, Second.Owner, CanMerge});
    if (IsNew)
      Entry->second = shareCode(*First.Owner, *Second.Owner, CanMerge);
    return Entry->second;
  }

  bool matters(ArrayRef<Copy> Same, const Process &Loaded) {
    if (all_of(Same, [&](const Copy &Each) {
          return Loaded.Members.lookup(Each.Owner).IsSystem;
        }))
      return false;
    const Declaration *Declared = declarationOf(Same);
    return !Declared || !Declared->IsConstant;
  }

  const Declaration *declarationOf(ArrayRef<Copy> Same) {
    for (const Copy &Each : Same)
      if (const Declaration *Found = Debug.find(*Each.Owner, *Each.Variable))
        return Found;
    return nullptr;
  }

  static std::string whyApart(const Copy &Each, bool NamesDiffer) {
    if (NamesDiffer)
      return "its symbol here is " + Each.Variable->Name.str();
    if (Each.Variable->Visibility == Exposure::Local)
      return "this copy is a local symbol" +
             (Each.Variable->Source.empty()
                  ? ""
                  : " of " + Each.Variable->Source.str());
    if (Each.Owner->IsPe)
      return "it defines a copy, and does not import one";
    if (Each.Variable->Visibility == Exposure::Hidden)
      return Each.Owner->IsProgram ? "the program does not export this copy"
                                   : "this copy is not exported: it has hidden "
                                     "visibility, or a version script hides it";
    if (Each.Variable->Visibility == Exposure::SelfBound ||
        Each.Owner->IsSymbolic)
      return "it always uses its own copy: it is linked with -Bsymbolic, or "
             "the symbol is protected";
    return "this copy is exported";
  }

  void report(const std::string &Name, ArrayRef<Copy> Same) {
    bool NamesDiffer = any_of(Same, [&](const Copy &Each) {
      return Each.Variable->Name != Same.front().Variable->Name;
    });
    bool IsMadeLocal = !isInternalName(Same.front().Variable->Name) &&
                       any_of(Same, [](const Copy &Each) {
                         return Each.Variable->Visibility == Exposure::Local &&
                                hasExpression(Each);
                       });
    Diagnostic Found{NamesDiffer || IsMadeLocal
                         ? "firstuse-sfinae-singleton-key"
                         : "firstuse-duplicated-state"};
    for (const Copy &Each : Same) {
      std::string Path = shortPath(Each.Owner->Path, Root).str();
      Found.Path.push_back({{Path}, whyApart(Each, NamesDiffer)});
      if (!is_contained(Found.Binaries, Path))
        Found.Binaries.push_back(Path);
    }
    Found.Where = Found.Path.back().Where;
    if (const Declaration *Declared = declarationOf(Same))
      Found.Where = {shortPath(Declared->File, Root).str(), Declared->Line,
                     Declared->Column};

    Found.Subject = Name;
    Found.Message = "'" + Name + "' exists " + utostr(Same.size()) +
                    " times, in " + inProse(Found.Binaries);
    if (NamesDiffer)
      Found.Message += ", under names that differ only in how the compilers "
                       "spell a template's expression";
    else if (IsMadeLocal)
      Found.Message += ", since the compiler made it local for the expression "
                       "in its template's signature";
    else if (all_of(Same, [](const Copy &Each) {
               return Each.Variable->Visibility >= Exposure::Exported &&
                      !Each.Owner->IsSymbolic;
             }))
      Found.Message += ", if they are opened with RTLD_LOCAL, as by default";
    else if (Found.Binaries.size() > 1)
      Found.Message += ", and the loader will not merge the copies";
    Findings.push_back(std::move(Found));
  }

  StringRef Root;
  NameSet Private = catalogueList("private-state");
  DebugInfo Debug;
  std::map<std::tuple<const Binary *, const Binary *, bool>, bool> SharedCode;
};

} // namespace

std::vector<Diagnostic> findDuplicatedState(ArrayRef<Process> Processes,
                                            StringRef Root) {
  SetVector<const Binary *> Files;
  for (const Process &Each : Processes)
    for (const Binary *File : make_first_range(Each.Members))
      Files.insert(File);

  StringMap<Copies> ByName;
  for (const Binary *File : Files) {
    for (const State &Variable : File->Variables) {
      // The name of a static in C says too little.
      if (isReservedName(Variable.Name) ||
          (Variable.Visibility == Exposure::Local && !isMangled(Variable.Name)))
        continue;
      auto Template = TemplateStatic::parse(Variable.Name);
      ByName[Template ? Template->Entity : Variable.Name].push_back(
          {File, &Variable});
    }
  }
  Finder Search(Root);
  for (const auto &Entry : ByName)
    if (Entry.second.size() > 1)
      Search.judge(Entry.second, Processes);
  return std::move(Search.Findings);
}

} // namespace firstuse::binary
