//===- Pages.cpp - The manual's page of each check ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Pages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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

} // namespace firstuse
