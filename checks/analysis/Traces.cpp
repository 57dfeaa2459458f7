//===- Traces.cpp - Chains of calls ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Traces.h"

using namespace llvm;

namespace firstuse {

TraceId TraceTable::append(const TraceTable &Draft) {
  TraceId Distance = Count - (Draft.First + 1);
  for (auto [Outer, Inner] : drop_begin(Draft.Entries))
    add(Outer & IsSite ? Entry(Outer, Inner)
                       : Entry(Draft.moved(Outer, Distance),
                               Draft.moved(Inner, Distance)));
  return Distance;
}

Site TraceTable::siteOf(Entry Own) const {
  if (!(Own.first & IsSite))
    return {};
  const Routine &Code = Whole.routines()[Own.first & ~IsSite];
  return {&Code, &Code.Body->Steps[Own.second]};
}

bool TraceTable::hasSite(TraceId Path, function_ref<bool(Site)> Matches) const {
  for (SmallVector<TraceId> Pending{Path}; Path && !Pending.empty();) {
    Entry Part = Entries[Pending.pop_back_val()];
    if (Site Where = siteOf(Part); !Where)
      Pending.append({Part.second, Part.first});
    else if (Matches(Where))
      return true;
  }
  return false;
}

void TraceTable::appendSites(TraceId Path, std::vector<Site> &Sites) const {
  hasSite(Path, [&](Site Where) {
    Sites.push_back(Where);
    return false;
  });
}

Site TraceTable::innermostSite(TraceId Path) const {
  while (Path && !siteOf(Entries[Path]))
    Path = Entries[Path].second;
  return siteOf(Entries[Path]);
}

} // namespace firstuse
