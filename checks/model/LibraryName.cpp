//===- LibraryName.cpp - What a library's path says -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/LibraryName.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

std::optional<LibraryName> LibraryName::parse(StringRef Path) {
  LibraryName Name;
  StringRef File = Path.substr(Path.find_last_of("/\\") + 1);
  // What is unknown before the name is a folder.
  File = File.ltrim(UnknownText);
  Name.HasFolder = File.size() != Path.size();
  auto [Stem, Suffix] = File.split('.');
  if (Suffix.equals_insensitive("dll")) {
    Name.Stem = Stem.lower();
    // In cudart64_<version>.dll, any version will do.
    std::replace(Name.Stem.begin(), Name.Stem.end(), UnknownText, '0');
    Name.IsDll = true;
    Name.MatchesLoadedCopy = !Name.HasFolder;
    return Name;
  }
  if (!Stem.consume_front("lib") || Stem.contains(UnknownText) ||
      !Suffix.consume_front("so") ||
      (!Suffix.empty() && Suffix[0] != '.' && Suffix[0] != UnknownText))
    return std::nullopt;
  auto [Plain, Hash] = Stem.rsplit('-');
  Name.IsRenamed = Hash.size() >= 6 && all_of(Hash, isHexDigit);
  Name.Stem = Name.IsRenamed ? Plain : Stem;
  // A SONAME has one number or two. With three, it is the name of the file.
  Name.MatchesLoadedCopy =
      !Name.HasFolder && !Suffix.empty() && Suffix.count('.') <= 2;
  return Name;
}

} // namespace firstuse
