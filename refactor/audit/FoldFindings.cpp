//===- FoldFindings.cpp - One finding for many variables ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Audit.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace firstuse::binary {

/// More than the state of one header, and less than that of a large library.
constexpr size_t LargestListed = 30;

static Diagnostic summarize(ArrayRef<std::string> Binaries,
                            MutableArrayRef<Diagnostic> Group) {
  constexpr size_t Examples = 3;
  Diagnostic Whole{Group.front().Check, {Binaries.back()}, inProse(Binaries)};
  Whole.Binaries = Binaries;
  Whole.Message = Whole.Subject + " each have their own copy of " +
                  utostr(Group.size()) +
                  " variables, as when one library is linked into each; "
                  "--every-variable lists them";
  sort(Group, [](const Diagnostic &Left, const Diagnostic &Right) {
    return std::pair(Left.Subject.size(), StringRef(Left.Subject)) <
           std::pair(Right.Subject.size(), StringRef(Right.Subject));
  });
  for (const Diagnostic &Each : Group.take_front(Examples))
    Whole.Path.push_back({Each.Where, "one is '" + Each.Subject + "'"});
  return Whole;
}

void foldFindings(std::vector<Diagnostic> &Findings) {
  std::map<std::pair<std::string, std::vector<std::string>>,
           std::vector<Diagnostic>>
      Groups;
  for (Diagnostic &Each : std::exchange(Findings, {})) {
    std::vector<std::string> Binaries = Each.Binaries;
    sort(Binaries);
    Groups[{Each.Check, Binaries}].push_back(std::move(Each));
  }
  for (auto &[Key, Group] : Groups) {
    if (Group.size() > LargestListed && Key.second.size() > 1)
      Findings.push_back(summarize(Key.second, Group));
    else
      append_range(Findings, Group);
  }
}

} // namespace firstuse::binary
