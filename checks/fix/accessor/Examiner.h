//===- Examiner.h - The preconditions on spelling ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_EXAMINER_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_EXAMINER_H

#include "checks/fix/accessor/AccessorPlanner.h"
#include "checks/fix/accessor/Unparsed.h"
#include "checks/model/Catalogue.h"
#include "llvm/ADT/SetVector.h"

namespace firstuse::accessor {

class Examiner {
public:
  /// \p Request is what \p Known answers. If examining adds to it, the results
  /// are provisional.
  Examiner(const ProgramUses &Known, SourceSet &Sources, Advisor &Advice,
           UsesFrontend &Front, const std::set<VariableKey> &Moving,
           SurveyRequest &Request)
      : Known(Known), Sources(Sources), Advice(Advice), Front(Front),
        Moving(Moving), Surveyed(Request), Request(Request) {}

  /// Examines these variables, and the partners of those that pass.
  std::map<EntityId, Rewrite> examineAll(llvm::ArrayRef<EntityId> Wanted);

private:
  using Verdict = std::optional<Refusal>;

  // Examiner.cpp
  Verdict examine(EntityId Id, Rewrite &Plan);
  Verdict checkObjections(EntityId Id, Rewrite &Plan);
  void requestReaders(EntityId Id);
  Verdict claimSlot(const Location &Where, Rewrite &Plan);
  Verdict planUse(const Use &Found, Rewrite &Plan);

  Verdict planCall(const Token *Name, const Use &Found, Rewrite &Plan);
  bool mustLeaveAlone(const Use &Found, const Rewrite &Plan);
  std::vector<const UnparsedMention *> unparsed(EntityId Id, MentionKind Kind);

  // ExamineDeclarations.cpp
  Verdict planDeclaration(const Declaration &Written, Rewrite &Plan);

  Verdict checkSharedDeclaration(const Declaration &Written, const Part &Mine,
                                 const Rewrite &Plan);

  // ExamineShape.cpp
  Verdict chooseShape(Rewrite &Plan);
  Verdict planVisibility(Rewrite &Plan);
  llvm::ArrayRef<const Token *> allocators();

  // ExamineSkipped.cpp
  Verdict planUnparsedUse(const Token *Name, Rewrite &Plan);
  Verdict planUnparsedDeclaration(const Token *Name, Rewrite &Plan);
  Verdict outliveSkippedCode(EntityId Id, Rewrite &Plan);
  const Token *findSkippedUseAtExit(EntityId Id, const Rewrite &Plan);
  const Token *findSkippedCaller(const std::set<Location> &Callers);
  bool mayKeepAddress(const Token *Name);
  const Token *findUnreadInclude(const Entity &Subject);
  bool mayBeSkipped(const Token &Word) const;

  // ExamineAssumptions.cpp
  Verdict checkAssumptions(const LazyVerdict &Judged, Part &Made);
  Verdict checkTime(const Assumptions &Assumed);
  Verdict checkSkippedInitializers(Rewrite &Plan);
  Verdict checkInputs(llvm::ArrayRef<VariableKey> Inputs);
  const Token *findTemplateWriter(const VariableKey &Input);
  Verdict checkLocalInput(const VariableKey &Key);
  const Token *findSkippedSwitch(const std::set<Location> &Functions);
  const Token *findSkippedWriter(llvm::StringRef Writer);
  const Token *findSkippedEffect(const std::set<Location> &Functions);
  const Token *findSkippedEffect(Span Code, bool AllSkipped,
                                 unsigned Depth = 0);
  bool isSkipped(const Token &Word);
  bool isAliasedOtherwise(const Token &Word, Span Around);
  bool mayDependOnTime(const Token &Skipped, Span Around);

  // ExamineTypes.cpp
  Verdict checkSkippedTypes(EntityId Id, Rewrite &Plan);
  llvm::SetVector<llvm::StringRef> classesIn(const Part &Definition);
  const Token *findSkippedSpecialMember(llvm::StringRef Class, bool Builds,
                                        bool Ends);
  const Token *findSkippedField(const Token *Name);
  bool hasConditionalField(const Part &Definition);
  const Token *findSkippedFiller(EntityId Id, const Rewrite &Plan,
                                 const Assumptions &Assumed);
  const Token *findSkippedArgument(llvm::StringRef Template);
  const Token *findSkippedAllocator();

  // ExamineLoops.cpp
  Verdict planLoops(Rewrite &Plan);
  const Token *placeForReference(const Use &Found, const Rewrite &Plan);

  const ProgramUses &Known;
  SourceSet &Sources;
  Advisor &Advice;
  UsesFrontend &Front;
  /// See AccessorPlanner::expectMove.
  const std::set<VariableKey> &Moving;
  const SurveyRequest Surveyed;
  SurveyRequest &Request;
  /// What the variable at hand adds to the request, unless it is refused.
  SurveyRequest Wishes;
  /// The files whose readers may lift its refusal, or bring one.
  std::set<std::string> Explainers;
  /// The macro parameters that get "()" in the macro's body, in place of each
  /// argument.
  std::set<Location> CalledParameters;
  std::map<std::string, std::vector<UnparsedMention>> Unparsed;
  /// The definitions of the global operator new, in any configuration.
  std::optional<std::vector<const Token *>> Allocators;
  /// The stems that other fixes declare outside functions.
  std::set<std::string> AddedNames;
  const Settings NoOptions;
  const Catalogue Libraries{NoOptions};
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_EXAMINER_H
