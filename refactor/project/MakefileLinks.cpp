//===- MakefileLinks.cpp - Link commands from CMake's link.txt files ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/BuildRecords.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

std::vector<LinkStep> readMakefileLinks(StringRef BuildFolder) {
  std::vector<LinkStep> Steps;
  std::string Targets =
      readTextOrEmpty(BuildFolder + "/CMakeFiles/TargetDirectories.txt");
  for (StringRef Target : split(Targets, '\n')) {
    // That is CMakeFiles/NAME.dir, or .o/HASH with CMake 4's short names.
    StringRef Directory =
        sys::path::parent_path(sys::path::parent_path(Target));
    std::string Script = readTextOrEmpty(Target.rtrim('\r') + "/link.txt");
    std::optional<LinkStep> Last;
    for (StringRef Line : split(Script, '\n')) {
      std::optional<LinkStep> Step =
          readLinkCommand(splitCommand(Line), Directory);
      if (!Step)
        continue;
      // Only the last run makes the target. Those before it fill a long
      // archive or, for MinGW, a temporary one that stands for the objects.
      if (Last)
        append_range(Step->Inputs, Last->Inputs);
      Last = std::move(Step);
    }
    if (Last)
      Steps.push_back(std::move(*Last));
  }
  return Steps;
}

} // namespace firstuse
