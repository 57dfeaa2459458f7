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

std::string withoutLinks(StringRef Markdown) {
  std::string Text = Markdown.str();
  for (Regex Link(R"(\[([^]]*)\]\(([^):#]+\.md|#)[^)]*\))"); Link.match(Text);)
    Text = Link.sub("\\1", Text);
  return Text;
}

std::string introductionOf(StringRef Check) {
  for (StringRef Paragraph : split(pageOf(Check), "\n\n"))
    if (!Paragraph.starts_with("#"))
      return withoutLinks(join(split(Paragraph.trim(), '\n'), " "));
  return "";
}

std::string descriptionOf(StringRef Check) {
  std::string Text = introductionOf(Check);
  size_t End = Text.find(". ");
  return End == std::string::npos ? Text : Text.substr(0, End + 1);
}

} // namespace firstuse
