//===- PchGroups.cpp - Which files share which headers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/PchGroups.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace firstuse {
namespace {

/// To build a header costs this many parses of it.
constexpr std::int64_t BuildCost = 3;
/// To load one costs as much as parsing this many tokens.
constexpr std::int64_t LoadCost = 8000;

/// Starts with all files, and drops a few at a time to have more in common.
class Descent {
public:
  Descent(ArrayRef<std::vector<unsigned>> Files, ArrayRef<std::uint32_t> Tokens,
          std::vector<unsigned> Start)
      : Files(Files), Tokens(Tokens), Members(std::move(Start)),
        Users(Tokens.size()) {
    for (unsigned File : Members)
      for (unsigned Header : Files[File])
        ++Users[Header];
  }

  PchGroup best() {
    PchGroup Best;
    while (Members.size() > BuildCost) {
      if (PchGroup Now = present(); Now.Gain > Best.Gain)
        Best = std::move(Now);
      std::optional<unsigned> Header = nextHeader();
      if (!Header)
        break;
      keepUsersOf(*Header);
    }
    return Best;
  }

private:
  PchGroup present() const {
    PchGroup Now{Members, {}, 0};
    std::int64_t Shared = 0;
    for (unsigned Header : Files[Members.front()])
      if (Users[Header] == Members.size()) {
        Now.Headers.push_back(Header);
        Shared += Tokens[Header];
      }
    Now.Gain =
        std::int64_t(Members.size()) * (Shared - LoadCost) - BuildCost * Shared;
    return Now;
  }

  /// The one that adds most for each file that it drops. Headers with equally
  /// many users tend to come together, so they are weighed together.
  std::optional<unsigned> nextHeader() const {
    std::vector<double> Weights(Members.size() + 1);
    for (auto [Count, Size] : zip(Users, Tokens))
      Weights[Count] += Size;
    std::optional<unsigned> Chosen;
    std::pair<double, std::uint32_t> Highest;
    for (auto [Header, Count] : enumerate(Users)) {
      if (Count <= BuildCost || Count == Members.size())
        continue;
      std::pair Worth(Weights[Count] * Count / double(Members.size() - Count),
                      Tokens[Header]);
      if (Worth > Highest) {
        Highest = Worth;
        Chosen = Header;
      }
    }
    return Chosen;
  }

  void keepUsersOf(unsigned Wanted) {
    erase_if(Members, [&](unsigned File) {
      if (is_contained(Files[File], Wanted))
        return false;
      for (unsigned Header : Files[File])
        --Users[Header];
      return true;
    });
  }

  ArrayRef<std::vector<unsigned>> Files;
  ArrayRef<std::uint32_t> Tokens;
  std::vector<unsigned> Members;
  /// For each header, how many members have it.
  std::vector<unsigned> Users;
};

} // namespace

std::vector<PchGroup> formPchGroups(ArrayRef<std::vector<unsigned>> Files,
                                    ArrayRef<std::uint32_t> Tokens,
                                    size_t MostGroups) {
  auto All = seq<unsigned>(Files.size());
  std::vector<unsigned> Left(All.begin(), All.end());
  std::vector<PchGroup> Groups;
  while (Groups.size() < MostGroups) {
    PchGroup Best = Descent(Files, Tokens, Left).best();
    if (Best.Members.empty())
      break;
    erase_if(Left,
             [&](unsigned File) { return binary_search(Best.Members, File); });
    Groups.push_back(std::move(Best));
  }
  return Groups;
}

} // namespace firstuse
