//===- LazyVerdict.h - May a variable be built later? -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A safe rewrite has two halves. This is the one about behaviour: what the
// initializer does and reads, which initializers depend on each other, and what
// runs at exit. The half about spelling is in checks/fix/accessor.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_LAZYVERDICT_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_LAZYVERDICT_H

#include "checks/model/Finding.h"
#include "checks/model/LinkUnit.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringRef.h"
#include <set>

namespace firstuse {

/// What a verdict takes from the code that was parsed, and code that the build
/// skips must not upset.
struct Assumptions {
  /// The mutable statics that its initializer reads, and that nothing changes.
  std::vector<VariableKey> Inputs;
  /// The names of the functions and statics that lead to one of them, and its
  /// own.
  std::set<std::pair<llvm::StringRef, llvm::StringRef>> Handles;
  /// The functions that would change a setting which its initializer reads.
  std::set<llvm::StringRef> Writers;
  /// The names of the functions that its initializer, or its destructor, runs.
  std::set<Location> AtBuild, AtDestruction;
  /// The functions that its destructor runs, if a message in them is switched
  /// off.
  std::set<Location> Silenced;
  /// If it is destroyed: the functions that reach it, and don't run at exit.
  std::set<Location> Callers;
  /// The verdict rests on its destructor having no visible effect.
  bool IsSilent = false;
  /// Its destructor ends objects of whatever types it is given, by these
  /// functions or by its own uses.
  bool OwnsAnyType = false;
  std::set<Location> Fillers;
};

struct LazyVerdict {
  std::optional<Refusal> Refused;
  /// It can be rewritten, but not kept alive for a client's code at exit.
  std::optional<Refusal> RefusedAtExit;
  /// It is refused because no file defines it.
  bool IsUndefined = false;
  /// Code that runs at exit may reach the object, so it must stay alive.
  bool NeverDestroyed = false;
  /// Its initializer has an effect that must still happen at load, even if
  /// nothing uses the variable: a call of the accessor stays in its place.
  bool StaysEager = false;
  /// The fix would do even so, should skipped code make time matter.
  bool MayStayEager = false;
  /// Then it could be destroyed in the usual way, too.
  bool MayEndAsBefore = false;
  /// Its initializer prints, and may now run before the streams are built.
  bool NeedsStreams = false;
  /// Its destructor does more than release resources, and so must still run.
  bool DestructorShows = false;
  /// The options ask for the plain form.
  bool MustBeDestroyed = false;
  /// Building it where it is not used would do harm, so no reference to it may
  /// be bound ahead of a loop.
  bool BuildsOnUseOnly = false;
  /// The fix cures a hazard, and so is worth a slower loop.
  bool Cures = false;
  Assumptions Assumed;
  /// The variables that must be rewritten if this one is.
  std::vector<VariableKey> Needs;
};

/// The calls that would build a local static ahead of its late users.
struct EarlierBuild {
  /// The function that holds the static: its qualified name, and its place.
  std::string Accessor;
  Location Definition;
  struct Place {
    /// A call goes before the statement that holds this.
    Location Where;
    /// A call of the accessor that the same binaries make already.
    Location Example;
    bool HasCxx17 = false;
  };
  std::vector<Place> Places;
  /// The functions that its initializer runs, and the mutable statics it uses.
  std::set<Location> AtBuild;
  std::set<std::string> Inputs;
};

/// What the rewriter asks of the analysis.
class Advisor {
public:
  virtual ~Advisor() = default;

  /// Answers for any variable with static or thread storage, reported or not.
  virtual LazyVerdict judge(const VariableKey &Variable) = 0;
  /// Null unless the static's destructor must run, and such calls can be made.
  virtual std::optional<EarlierBuild>
  planEarlierBuild(const VariableKey &Variable) = 0;
  /// Whether they would change nothing but the order of lifetimes.
  virtual bool mayBuildEarlier(const VariableKey &Variable,
                               const EarlierBuild &Plan) = 0;
  /// The globals whose initializers use it.
  virtual std::vector<VariableKey>
  dependentsOf(const VariableKey &Variable) = 0;
  /// The processes that the file's code may end up in.
  virtual const llvm::BitVector &processesOf(FileIndex File) = 0;

  /// Whether an external name means the same thing in these two files.
  bool shareProcess(FileIndex A, FileIndex B) {
    return processesOf(A).anyCommon(processesOf(B));
  }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_LAZYVERDICT_H
