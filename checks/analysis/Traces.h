//===- Traces.h - Chains of calls -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_TRACES_H
#define FIRSTUSE_CHECKS_ANALYSIS_TRACES_H

#include "checks/link/Program.h"

namespace firstuse {

/// A chain of calls, from the outermost down to a step. Zero is the empty one.
using TraceId = std::uint32_t;

/// A trace is one site, or two shorter traces, so that callers share those of
/// their callees.
class TraceTable {
public:
  /// A draft's table numbers its traces from \p First, and can't be read.
  explicit TraceTable(const Program &Whole, TraceId First = 0)
      : Whole(Whole), First(First), Count(First + 1) {}

  TraceId size() const { return Count; }
  /// Appends the traces of a draft. Returns how far their ids move.
  TraceId append(const TraceTable &Draft);
  /// The id that a trace of this draft has after such a move.
  TraceId moved(TraceId Path, TraceId Distance) const {
    return Path > First ? Path + Distance : Path;
  }

  TraceId single(Site Where) {
    return add({Where.Code->Index | IsSite,
                std::uint32_t(Where.Action - Where.Code->Body->Steps.data())});
  }
  TraceId join(TraceId Outer, TraceId Inner) {
    return Outer && Inner ? add({Outer, Inner}) : Outer | Inner;
  }

  bool hasSite(TraceId Path, llvm::function_ref<bool(Site)> Matches) const;
  void appendSites(TraceId Path, std::vector<Site> &Sites) const;
  Site innermostSite(TraceId Path) const;

private:
  /// Marks an entry that is a routine and a step.
  static constexpr std::uint32_t IsSite = 1U << 31;
  using Entry = std::pair<std::uint32_t, std::uint32_t>;

  TraceId add(Entry New) {
    Entries.push_back(New);
    return Count++;
  }
  /// Null unless the entry is a site.
  Site siteOf(Entry Own) const;

  const Program &Whole;
  std::deque<Entry> Entries{Entry()};
  TraceId First, Count;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_TRACES_H
