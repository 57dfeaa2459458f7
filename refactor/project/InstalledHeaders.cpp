//===- InstalledHeaders.cpp - The headers that a build installs -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CMake's install scripts are read, not run. It writes them in a fixed form,
// with whole paths, and with every PATTERN turned into a REGEX.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/InstalledHeaders.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/CommandLine.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace firstuse {
namespace {

/// Files and folders that are copied to one place.
struct InstallRule {
  Words Sources;
  std::string Destination;
  std::vector<Regex> Wanted, Excluded;
  bool OnlyWanted = false;
};

} // namespace

static bool matchesAny(ArrayRef<Regex> Patterns, StringRef Path) {
  return any_of(Patterns, [&](const Regex &Each) { return Each.match(Path); });
}

static void addHeaders(const InstallRule &Rule, Words &Headers) {
  bool ToIncludes = StringRef(Rule.Destination + "/").contains("/include/");
  auto Add = [&](StringRef File) {
    if (isHeaderName(File) ? ToIncludes || sys::path::has_extension(File)
                           : ToIncludes)
      Headers.push_back(realPath(File));
  };
  for (StringRef Source : Rule.Sources) {
    Source = Source.rtrim('/');
    if (!sys::fs::is_directory(Source)) {
      Add(Source);
      continue;
    }
    for (const std::string &File : filesBelow(Source)) {
      // Excluding a folder excludes what is in it.
      StringRef Part = File;
      while (Part.size() > Source.size() && !matchesAny(Rule.Excluded, Part))
        Part = sys::path::parent_path(Part);
      if (Part.size() <= Source.size() &&
          (!Rule.OnlyWanted || matchesAny(Rule.Wanted, File)))
        Add(File);
    }
  }
}

/// \p Arguments are those of file(INSTALL ...).
static InstallRule readInstallRule(const Words &Arguments) {
  InstallRule Rule;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Word = Arguments[I];
    bool HasValue = I + 1 < Arguments.size();
    if (Word == "DESTINATION" && HasValue) {
      Rule.Destination = Arguments[++I];
    } else if (Word == "REGEX" && HasValue) {
      Rule.Wanted.emplace_back(Arguments[++I]);
    } else if (Word == "EXCLUDE" && !Rule.Wanted.empty()) {
      Rule.Excluded.push_back(std::move(Rule.Wanted.back()));
      Rule.Wanted.pop_back();
    } else if (Word == "FILES_MATCHING") {
      Rule.OnlyWanted = true;
    } else if (sys::path::is_absolute(Word)) {
      Rule.Sources.emplace_back(Word);
    }
  }
  return Rule;
}

/// Takes the arguments of a command off \p Text, which starts after its '('.
static Words takeArguments(StringRef &Text) {
  size_t End = 0;
  for (bool Quoted = false; End < Text.size() && (Quoted || Text[End] != ')');
       ++End) {
    if (Text[End] == '\\')
      ++End;
    else
      Quoted ^= Text[End] == '"';
  }
  Words Arguments = splitCommand(Text.take_front(End));
  Text = Text.substr(End);
  return Arguments;
}

static void readCMakeScript(const std::string &Path, StringSet<> &Seen,
                            Words &Headers) {
  if (!Seen.insert(realPath(Path)).second)
    return;
  std::string Script = readTextOrEmpty(Path);
  for (StringRef Text = Script; !Text.empty(); Text = Text.split('\n').second) {
    Text = Text.ltrim();
    if (Text.consume_front("file(INSTALL "))
      addHeaders(readInstallRule(takeArguments(Text)), Headers);
    else if (Text.consume_front("include("))
      for (const std::string &Included : takeArguments(Text))
        if (sys::path::filename(Included) == "cmake_install.cmake")
          readCMakeScript(Included, Seen, Headers);
  }
}

static void readMesonRecord(StringRef BuildFolder, Words &Headers) {
  std::optional<json::Value> Record = expectedToOptional(
      readJson(BuildFolder + "/meson-info/intro-installed.json"));
  if (const json::Object *Installed = Record ? Record->getAsObject() : nullptr)
    for (const auto &[Source, Destination] : *Installed)
      addHeaders({{Source.str()}, Destination.getAsString().value_or("").str()},
                 Headers);
}

std::optional<Words> findInstalledHeaders(StringRef BuildFolder) {
  Words Headers;
  StringSet<> Seen;
  readCMakeScript((BuildFolder + "/cmake_install.cmake").str(), Seen, Headers);
  readMesonRecord(BuildFolder, Headers);
  if (Headers.empty())
    return std::nullopt;
  sort(Headers);
  Headers.erase(unique(Headers), Headers.end());
  return Headers;
}

} // namespace firstuse
