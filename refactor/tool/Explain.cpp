//===- Explain.cpp - firstuse explain -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/config/TidyOptions.h"
#include "refactor/report/Pages.h"
#include "refactor/tool/Commands.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {

Expected<Status> runExplain(ArrayRef<StringRef> Arguments) {
  std::vector<std::string> Known = checkNames();
  if (Arguments.size() > 1)
    return createStringError("'firstuse explain' takes one check");
  if (Arguments.empty() || isHelp(Arguments.front())) {
    outs() << "usage: firstuse explain CHECK\n";
    for (const std::string &Name : Known)
      outs() << '\n' << Name << "\n  " << descriptionOf(Name) << '\n';
    return Clean;
  }

  StringRef Typed = Arguments.front();
  std::string Name =
      (Typed.starts_with("firstuse-") ? "" : "firstuse-") + Typed.str();
  if (!is_contained(Known, Name))
    return createStringError("unknown check '" + Typed + "'" +
                             didYouMean(Name, Known));
  if (pageOf(Name).empty())
    return createStringError("this build has no page for " + Name);
  outs() << pageOf(Name);
  return Clean;
}

} // namespace firstuse
