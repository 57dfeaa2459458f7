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

std::int64_t gainOf(const PchGroup &Group, std::int64_t Saved) {
  return std::int64_t(Group.Members.size()) * (Group.Tokens - Saved) -
         BuildCost * Group.Tokens;
}

/// Starts with all files, and drops a few at a time to have more in common.
class Descent {
public:
  /// \p Saved is what each file has gained without the group.
  Descent(ArrayRef<std::vector<unsigned>> Files, ArrayRef<std::uint32_t> Tokens,
          std::vector<unsigned> Start, std::int64_t Saved)
      : Files(Files), Tokens(Tokens), Members(std::move(Start)), Saved(Saved),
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
    PchGroup Now{Members};
    for (unsigned Header : Files[Members.front()])
      if (Users[Header] == Members.size()) {
        Now.Headers.push_back(Header);
        Now.Tokens += Tokens[Header];
      }
    Now.Gain = gainOf(Now, Saved);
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
  std::int64_t Saved;
  /// For each header, how many members have it.
  std::vector<unsigned> Users;
};

} // namespace

std::vector<PchGroup> formPchGroups(ArrayRef<std::vector<unsigned>> Files,
                                    ArrayRef<std::uint32_t> Tokens,
                                    size_t MostGroups) {
  // Each group splits off from an earlier one, with which it has less in
  // common. The first stands for having no header, and so none to load.
  struct Branch {
    PchGroup Group;
    size_t Parent;
    PchGroup NextSplit;
  };
  std::vector<Branch> Tree(1);
  append_range(Tree[0].Group.Members, seq<unsigned>(Files.size()));
  Tree[0].Group.Tokens = LoadCost;
  auto Plan = [&](Branch &Whole) {
    Whole.NextSplit =
        Descent(Files, Tokens, Whole.Group.Members, Whole.Group.Tokens).best();
  };
  Plan(Tree[0]);
  while (Tree.size() <= MostGroups) {
    auto Best = max_element(Tree, [](const Branch &A, const Branch &B) {
      return A.NextSplit.Gain < B.NextSplit.Gain;
    });
    Branch New{Best->NextSplit, size_t(Best - Tree.begin())};
    if (New.Group.Members.empty())
      break;
    erase_if(Best->Group.Members, [&](unsigned File) {
      return binary_search(New.Group.Members, File);
    });
    Plan(*Best);
    Plan(Tree.emplace_back(std::move(New)));
  }

  std::vector<PchGroup> Groups;
  for (Branch &Each : reverse(drop_begin(Tree))) {
    PchGroup &Parent = Tree[Each.Parent].Group;
    // Its own branches may have left it too few members.
    if (gainOf(Each.Group, Parent.Tokens) <= 0) {
      append_range(Parent.Members, Each.Group.Members);
      continue;
    }
    sort(Each.Group.Members);
    Each.Group.Gain = gainOf(Each.Group, LoadCost);
    Groups.insert(Groups.begin(), std::move(Each.Group));
  }
  return Groups;
}

} // namespace firstuse
