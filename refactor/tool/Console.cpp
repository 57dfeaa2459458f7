//===- Console.cpp - What the commands print ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Console.h"
#include "refactor/project/Files.h"

using namespace llvm;

namespace firstuse {

raw_ostream &say() {
  outs().flush();
  return errs() << "firstuse: ";
}

static void print(const Report &What, const Options &Given, raw_ostream &OS) {
  switch (Given.Format) {
  case OutputFormat::Text:
    OS.enable_colors(Given.Color.value_or(OS.has_colors()));
    return printText(What, OS);
  case OutputFormat::Json:
    return printJson(What, OS);
  case OutputFormat::Sarif:
    return printSarif(What, OS);
  case OutputFormat::GitHub:
    return printGitHub(What, OS);
  case OutputFormat::GitLab:
    return printGitLab(What, OS);
  }
}

Error publish(const Report &What, const Options &Given, raw_ostream &OS) {
  if (Given.Html != "-")
    print(What, Given, OS);
  if (Given.Html.empty())
    return Error::success();
  return writeWhole(Given.Html, [&](raw_ostream &Page) {
    printHtml(What, Page);
    return Error::success();
  });
}

} // namespace firstuse
