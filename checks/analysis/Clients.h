//===- Clients.h - What a library's clients can set off ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each public function is taken to be called by an initializer and by a
// destructor of a client. What it does is a look-up, and only a static that is
// at fault costs a search, for the plainest way to it.
//
// Clients.cpp finds those functions, ClientsOrder.cpp says which uses are
// hazards, and ClientsSearch.cpp picks a way to each.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_CLIENTS_H
#define FIRSTUSE_CHECKS_ANALYSIS_CLIENTS_H

#include "checks/analysis/Order.h"
#include "checks/link/PublicApi.h"

namespace firstuse {

class Clients {
public:
  /// Adds the public functions to the phase after load, so it must come before
  /// any question about the uses of a static.
  Clients(Order &Sequence, PublicApi &Api);

  PublicApi &Api;

  /// For each static, a public function that a client's initializer can call
  /// too early, or its destructor too late. If the conflict's effect is a name,
  /// the function returns the static. If it has no user, the static is public.
  std::vector<Conflict> earlyUses();
  std::vector<Conflict> lateUses();

  /// The public function that gives a client the object or the pointer by which
  /// it can call \p Code, unless \p Code is public itself. Or null.
  const Routine *factoryOf(const Routine &Code) const {
    return Factories.lookup(&Code);
  }
  /// Load-time code of the library that gives the static its contents, if no
  /// public function changes them. Or null.
  const Root *fillerOf(const Variable &Var);

private:
  /// The search for the early uses, or for the late ones.
  struct Search {
    /// These functions come first, since a client need only define a global.
    CallerNeeds Implicit;
    llvm::function_ref<bool(const Variable &)> IsCandidate;
    /// Without a root, the client makes the use itself.
    llvm::function_ref<bool(const Variable &, const Root *, Effect)> IsHazard;
    /// The uses of the statics that have no conflict yet.
    EffectSet Open = 0;
    std::vector<Conflict> Found;
  };

  /// A client has the library and its headers, but not its programs.
  bool isShipped(FileIndex File, Point Where) const {
    return Whole.isOpen(File) || !Whole.isInSource(File, Where);
  }
  void addProducts(const Routine &Factory);
  /// Whether a client would call it by its name.
  bool isPlain(const Root &User) const;
  std::vector<Conflict> findUses(Search &Wanted);
  bool tryRoot(Search &Wanted, const Root &User, Effect Use);
  void tryNearest(Search &Wanted, Effect Use, bool OnlyImplicit);
  void addPublicVariables(Search &Wanted);
  /// The Name effects of the statics whose addresses it returns.
  EffectSet returnedBy(const Root &User);
  bool runsBeforeClients(const Root &Start);
  bool precedesClients(const Variable &Var, const Root *User);
  bool surelyBuilds(const Routine &Code, const Variable &Var);
  bool isBuiltWithObjects(const Variable &Var, llvm::StringRef Class);
  bool outlivesObjectOf(const Variable &Var, const Routine &Method);
  bool noticesEnd(const Variable &Var, const Root &User);

  Order &Sequence;
  ProgramEffects &Effects;
  const Program &Whole;
  EffectSets &Sets;
  /// Those that are simplest to call come first.
  std::vector<Root> Roots;
  llvm::DenseMap<const Routine *, const Root *> RootOf;
  llvm::MapVector<const Routine *, const Routine *> Factories;
  /// What all the roots may do, and what the build's load-time code does.
  EffectSet Reached = 0, AtLoad = 0;
  struct Lifecycle {
    /// Apart from those that copy.
    llvm::SmallVector<const Routine *, 2> Constructors;
    const Routine *Destructor = nullptr;
  };
  /// By the name of the class.
  llvm::StringMap<Lifecycle> Classes;
};

/// The class of a member function.
inline llvm::StringRef classOf(const Program &Whole, const Routine &Member) {
  llvm::StringRef Name = Whole.name(Member.Id);
  return Name.contains("::operator") ? Name.split("::operator").first
                                     : Name.rsplit("::").first;
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_CLIENTS_H
