//===- Explain.cpp - firstuse explain -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/config/TidyOptions.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Pages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {

namespace {
struct Page {
  StringLiteral Check, Text;
};
} // namespace

constexpr Page Pages[] = {
#include "Pages.inc"
};

StringRef pageOf(StringRef Check) {
  for (const auto &[Name, Text] : Pages)
    if (Name == Check)
      return Text;
  return "";
}

std::string descriptionOf(StringRef Check) {
  for (StringRef Paragraph : split(pageOf(Check), "\n\n")) {
    if (Paragraph.starts_with("#"))
      continue;
    SmallVector<StringRef> Words;
    SplitString(Paragraph, Words);
    auto *Last =
        find_if(Words, [](StringRef Word) { return Word.ends_with("."); });
    std::string Sentence =
        join(Words.begin(), Last == Words.end() ? Last : Last + 1, " ");
    for (Regex Link(R"(\[([^]]*)\]\([^)]*\))"); Link.match(Sentence);)
      Sentence = Link.sub("\\1", Sentence);
    return Sentence;
  }
  return "";
}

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
