//===- Exclusions.cpp - The globs of --exclude ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Exclusions.h"
#include "refactor/project/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

Error Exclusions::add(StringRef Glob) {
  constexpr size_t MostAlternatives = 1024;
  Entry &New = Entries.emplace_back(Entry{
      Glob.str(), sys::path::remove_leading_dotslash(Glob).rtrim('/').str(),
      realPath(Glob)});
  if (Error Failure = GlobPattern::create(New.Relative, MostAlternatives)
                          .moveInto(New.Tail))
    return createStringError("'" + Glob + "' is not a glob for --exclude: " +
                             toString(std::move(Failure)));
  // The name of the current folder need not be a valid glob.
  New.Whole =
      expectedToOptional(GlobPattern::create(New.Absolute, MostAlternatives));
  return Error::success();
}

bool Exclusions::Entry::matches(StringRef Path, StringRef Root) const {
  if (Path == Absolute || (Whole && Whole->match(Path)))
    return true;
  // With the slash, "*/test" also matches a folder at the top.
  for (StringRef Rest = shortPath(Path, Root).ltrim('/'); !Rest.empty();
       Rest = Rest.split('/').second)
    if (Tail->match(Rest) ||
        (Relative[0] == '*' && Tail->match("/" + Rest.str())))
      return true;
  return false;
}

bool Exclusions::matches(StringRef Path, StringRef Root) {
  bool Found = false;
  for (Entry &Each : Entries)
    for (StringRef Part = Path; !Part.empty() && !isWithin(Root, Part);
         Part = sys::path::parent_path(Part))
      if (Each.matches(Part, Root))
        Found = Each.IsUsed = true;
  return Found;
}

std::vector<std::string> Exclusions::unused() const {
  std::vector<std::string> Globs;
  for (const Entry &Each : Entries)
    if (!Each.IsUsed)
      Globs.push_back(Each.Given);
  return Globs;
}

} // namespace firstuse
