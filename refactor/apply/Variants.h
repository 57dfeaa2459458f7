//===- Variants.h - Builds that we were not told of -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tokens tell little of what skipped code does. So each macro that the project
// tests is switched in turn, and the files that still parse are analysed that
// way too. An unbuilt source is parsed with the flags of its nearest neighbour.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_VARIANTS_H
#define FIRSTUSE_REFACTOR_APPLY_VARIANTS_H

#include "refactor/apply/CachingAdvisor.h"
#include "refactor/apply/Workspace.h"
#include <deque>

namespace firstuse {

/// The variants together, the unbuilt sources and the forced branches may each
/// take one parse of the project and this many files more.
constexpr size_t SpareParses = 24;

/// Gives the verdict that holds in the database's build and in each variant.
class Variants : public Advisor {
public:
  /// The jobs that do not parse with a flag, which no round tries again.
  using Unparsable = std::set<std::pair<std::string, FileIndex>>;

  Variants(Workspace &Space, Unparsable &Failed);
  ~Variants() override;

  LazyVerdict judge(const VariableKey &Key) override;
  const llvm::BitVector &processesOf(FileIndex File) override {
    return advisorOf(Space.Found).processesOf(File);
  }
  std::optional<EarlierBuild>
  planEarlierBuild(const VariableKey &Key) override {
    return advisorOf(Space.Found).planEarlierBuild(Key);
  }
  bool mayBuildEarlier(const VariableKey &Key,
                       const EarlierBuild &Plan) override;
  std::vector<VariableKey> dependentsOf(const VariableKey &Key) override {
    return advisorOf(Space.Found).dependentsOf(Key);
  }
  /// Asks each analysis in turn what the fixes of these findings will need to
  /// know, so that only one has to be in memory.
  void foresee(llvm::ArrayRef<Finding> Findings);
  /// Keeps the answers, and frees what they came from.
  void freeCheckers();
  /// Call it when the workspace's options change.
  void forgetVerdicts() { Verdicts.clear(); }

  /// Why some variant refuses to merge the copies of this static.
  std::optional<Refusal> refusalToMerge(const Finding &Fault);

  /// A parse that the database does not have.
  struct ExtraJob {
    CompileJob Job;
    /// Such as "with -DDEBUG".
    std::string Label;
  };
  /// Those of the variants, and of unbuilt sources, that read an edited file.
  std::vector<ExtraJob> jobsReading(llvm::ArrayRef<Edit> Edits);

private:
  struct Variant {
    std::string Flag;
    Project Build;
    /// Those that it changes, and that parse.
    std::vector<FileIndex> Jobs;
    std::optional<Analysis> Found;
  };
  /// Made when the first fix needs them.
  std::deque<Variant> &all();
  Advisor &advisorOf(const Analysis &Found);
  void askForeseen(const Variant &Asked);
  std::optional<CompileJob> guessJob(llvm::StringRef Source) const;

  Workspace &Space;
  Unparsable &Failed;
  std::optional<std::deque<Variant>> All;
  /// By analysis, and by whether unsafe fixes are allowed.
  std::map<std::pair<const Analysis *, bool>, CachingAdvisor> Advisors;
  /// What the database's build allows, and the variants will be asked about.
  std::set<VariableKey> ForeseenLazy;
  std::map<VariableKey, EarlierBuild> ForeseenPlans;
  std::map<VariableKey, LazyVerdict> Verdicts;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_VARIANTS_H
