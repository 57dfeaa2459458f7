//===- TidyPreferences.cpp - The options of clang-tidy --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/plugin/TidyPreferences.h"
#include "checks/config/TidyOptions.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang-tidy/GlobList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

/// The git work tree of the file, else the top folder with a .clang-tidy.
static std::string findRoot(StringRef File) {
  StringRef Root;
  for (StringRef Folder = sys::path::parent_path(File); !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    if (sys::fs::exists(Folder + "/.git"))
      return Folder.str();
    if (sys::fs::exists(Folder + "/.clang-tidy"))
      Root = Folder;
  }
  return Root.str();
}

/// The deepest folder that holds the file and the one that it is compiled in.
static std::string folderOfBuildAnd(StringRef File) {
  SmallString<256> Current;
  if (sys::fs::real_path(".", Current))
    return "";
  Current += "/";
  while (!File.empty() && !Current.starts_with((File + "/").str()))
    File = sys::path::parent_path(File);
  return File.str();
}

/// A submodule is third-party code, unless the build takes place in it.
static std::string withSuperproject(std::string Root) {
  SmallString<256> Current;
  while (sys::fs::is_regular_file(Root + "/.git") &&
         !sys::fs::real_path(".", Current) &&
         !StringRef((Current + "/").str()).starts_with(Root + "/")) {
    std::string Outer = findRoot(Root);
    if (Outer.empty() || !sys::fs::exists(Outer + "/.gitmodules"))
      break;
    Root = Outer;
  }
  return Root;
}

TidyPreferences::TidyPreferences(clang::tidy::ClangTidyContext &Tidy,
                                 StringRef MainFile)
    : Tidy(Tidy), Root(findRoot(MainFile)),
      Others(Root.empty() ? folderOfBuildAnd(MainFile)
                          : withSuperproject(Root)) {}

void TidyPreferences::complain(Error Fault) {
  if (!Fault)
    return;
  HasFault = true;
  Tidy.configurationDiag("firstuse: %0", clang::DiagnosticIDs::Error)
      << toString(std::move(Fault));
}

const TidyPreferences::Folder &TidyPreferences::folderOf(StringRef File) {
  auto [Entry, IsNew] = Folders.try_emplace(sys::path::parent_path(File));
  Folder &Own = Entry->second;
  if (IsNew) {
    clang::tidy::ClangTidyOptions Options = Tidy.getOptionsForFile(File);
    Own.Checks = Options.Checks.value_or("");
    complain(validateChecks(Own.Checks, /*Shared=*/true));
    complain(readSettings(Options).moveInto(Own.Options));
  }
  return Own;
}

bool TidyPreferences::isWanted(StringRef Check) {
  return Tidy.isCheckEnabled(Check);
}

bool TidyPreferences::isEnabled(StringRef Check, StringRef File) {
  return clang::tidy::GlobList(folderOf(File).Checks).contains(Check);
}

const Settings &TidyPreferences::settingsFor(StringRef File) {
  return folderOf(File).Options;
}

bool TidyPreferences::namesCheck(StringRef Check, StringRef File) {
  return isNamedIn(folderOf(File).Checks, Check);
}

bool TidyPreferences::knowsPublicHeaders(StringRef File) {
  return listsPublicHeaders(settingsFor(File));
}

bool TidyPreferences::isPublicHeader(StringRef File) {
  return isListedAsPublic(settingsFor(File), File, Root);
}

} // namespace firstuse
