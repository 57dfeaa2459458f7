//===- DlopenEvaluator.h - The values of load terms -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_DLOPENEVALUATOR_H
#define FIRSTUSE_CHECKS_ANALYSIS_DLOPENEVALUATOR_H

#include "checks/link/Program.h"
#include "checks/model/LibraryName.h"
#include <set>

namespace firstuse {

class ProgramEffects;

/// The part of the call graph that handles text.
class DlopenGraph {
public:
  struct Node {
    const DlopenRoutine *Code;
    FileIndex File;
    SymbolId Id;
    /// Each call of it, and the node that makes it.
    std::vector<std::pair<const Node *, const DlopenCall *>> Callers;
  };

  explicit DlopenGraph(ProgramEffects &Effects);

  const Program &Whole;
  llvm::ArrayRef<Node> nodes() const { return Nodes; }
  /// What the call may run, as far as that handles text.
  llvm::ArrayRef<const Node *> callees(const Node &Caller,
                                       const DlopenCall &Call) const {
    return listAt(Callees, {&Caller, &Call});
  }
  llvm::ArrayRef<std::pair<const Node *, TermIndex>>
  stores(SymbolId Slot) const;

private:
  std::vector<Node> Nodes;
  llvm::DenseMap<std::pair<const Node *, const DlopenCall *>,
                 llvm::SmallVector<const Node *, 1>>
      Callees;
  llvm::DenseMap<SymbolId, std::vector<std::pair<const Node *, TermIndex>>>
      Stores;
};

/// One activation of a routine.
struct DlopenFrame {
  const DlopenGraph::Node *Function;
  const DlopenFrame *Caller = nullptr;
  /// The call in Caller.
  const DlopenCall *Call = nullptr;
};

/// Evaluates terms for one call that opens a library, on one path of calls.
class DlopenEvaluator {
public:
  struct Text {
    /// With UnknownText in it.
    std::string Value;
    /// If it is the whole of an environment variable, that one's name.
    std::optional<std::string> Variable;
    /// The literal that gives most of the file's name.
    std::optional<Location> Written;

    bool operator==(const Text &Other) const {
      return Value == Other.Value && Variable == Other.Variable;
    }
  };
  /// Texts that are used one after the other, and alternatives of those.
  using Sequence = std::vector<Text>;
  using Texts = std::vector<Sequence>;

  /// \p Open is a call in \p Innermost.
  DlopenEvaluator(const DlopenGraph &Graph, const DlopenFrame &Innermost,
                  const DlopenCall &Open);

  const Texts &names() const { return Names; }
  bool neverLoads() const { return NeverLoads; }
  /// Whether the name or the flags depend on who calls the outermost frame.
  bool needsCaller() const { return NeedsCaller; }
  /// Whether the name comes from a parameter or a variable, which code that we
  /// don't follow may give other values.
  bool isOpenEnded() const { return OpenEnded; }
  /// Whether the call is made only after a search for this library's loaded
  /// copy has failed.
  bool isFallback(llvm::StringRef Stem) const;

private:
  using Projection = llvm::ArrayRef<std::uint32_t>;
  using TermVisitor = llvm::function_ref<void(TermIndex, const DlopenFrame &)>;

  Texts texts(TermIndex Index, const DlopenFrame &Frame,
              Projection Fields = {});
  Texts textsOf(const DlopenTerm &Term, const DlopenFrame &Frame,
                Projection Fields);
  Texts format(const Text &Pattern, const DlopenTerm &Term,
               const DlopenFrame &Frame);
  bool hasNoLoad(TermIndex Index, const DlopenFrame &Frame);
  /// Notes the tries that have failed if the term has this outcome.
  void assume(TermIndex Index, const DlopenFrame &Frame, bool Outcome);
  void assumeStored(const DlopenTerm &Term, const DlopenFrame &Frame,
                    bool Outcome);
  void addFailedTry(const DlopenCall &Try, const DlopenFrame &Frame);
  void addSearch(const DlopenTerm &Search, const DlopenFrame &Frame);
  /// Visits what a parameter, a stored value or a result stands for.
  void follow(const DlopenTerm &Term, const DlopenFrame &Frame,
              TermVisitor Visit);
  bool isExhausted();

  const DlopenGraph &Graph;
  const DlopenFrame &Innermost;
  const DlopenFrame *Outermost;
  const DlopenCall &Open;
  Texts Names;
  bool NeverLoads = false, NeedsCaller = false, OpenEnded = false;
  bool TriedAll = false;
  std::set<std::string> Tried;
  /// What searches look for.
  std::vector<std::string> Hints;
  /// The terms being evaluated that lead to other routines.
  llvm::SmallVector<const DlopenTerm *> Active;
  unsigned Budget = 20000;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_DLOPENEVALUATOR_H
