//===- Mirror.cpp - The edited project, on disk ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Mirror.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

static Error check(std::error_code Code, const Twine &Path) {
  return Code ? createStringError(
                    "cannot make '" + Path +
                    "' for the compiler's check: " + Code.message())
              : Error::success();
}

/// Those through which a command can reach a file of the project, less those
/// that lie in another.
static std::vector<std::string> foldersOf(const Project &Build) {
  std::set<std::string> All(Build.BuildFolders.begin(),
                            Build.BuildFolders.end());
  All.insert(Build.Root);
  // Bazel gives a header another name by a link, far from the root.
  for (const CompileJob &Job :
       concat<const CompileJob>(Build.Jobs, Build.LeftOut))
    for (StringRef Flag : Job.OwnCommand)
      if (Flag.contains("/_virtual_includes/"))
        All.emplace(Flag.substr(Flag.find('/')));
  std::vector<std::string> Outer;
  for (const std::string &Folder : All)
    if (!isWithinAny(Folder, Outer))
      Outer.push_back(Folder);
  return Outer;
}

Expected<std::unique_ptr<Mirror>> Mirror::create(const Project &Build) {
  std::unique_ptr<Mirror> Made(new Mirror);
  if (Error Failure = Made->Temporary.create())
    return Failure;
  Made->Folders = foldersOf(Build);
  for (const std::string &Folder : Made->Folders)
    if (Error Failure = Made->copy(Folder))
      return Failure;
  return Made;
}

std::string Mirror::map(StringRef Word) const {
  StringRef Path = Word.substr(Word.find('/'));
  if (Word.starts_with("-D") || !isWithinAny(Path, Folders))
    return Word.str();
  return (Word.drop_back(Path.size()) + Top + Path).str();
}

Error Mirror::link(const std::string &Path) {
  std::string Target = realPath(Path);
  return check(
      sys::fs::create_link(Target == Path ? Path : map(Target), Top + Path),
      Top + Path);
}

Error Mirror::copy(StringRef Folder) {
  if (Error Failure =
          check(sys::fs::create_directories(Top + Folder), Top + Folder))
    return Failure;
  std::error_code Code;
  for (sys::fs::directory_iterator
           Entry(Folder, Code, /*follow_symlinks=*/false),
       End;
       !Code && Entry != End; Entry.increment(Code)) {
    StringRef Path = Entry->path();
    // A precompiled header has the old text.
    if (Path == Top || Path.ends_with(".gch") || Path.ends_with(".pch") ||
        Path.ends_with(".o") || Path.ends_with("/.git"))
      continue;
    if (Error Failure = Entry->type() == sys::fs::file_type::directory_file &&
                                !sys::fs::exists(Path + "/conda-meta") &&
                                !sys::fs::exists(Path + "/pyvenv.cfg")
                            ? copy(Path)
                            : link(Path.str()))
      return Failure;
  }
  return Error::success();
}

Error Mirror::show(const Overlay &Texts) {
  for (const std::string &Path : std::exchange(Shown, {})) {
    if (Error Failure = check(sys::fs::remove(Top + Path), Top + Path))
      return Failure;
    if (Error Failure = link(Path))
      return Failure;
  }
  for (const auto &[Path, Text] : Texts) {
    // Writing through a link would change the user's file.
    StringRef Folder = sys::path::parent_path(Path);
    if (map(Path) == Path || realPath(Top + Folder) != (Top + Folder).str())
      continue;
    if (Error Failure = check(sys::fs::remove(Top + Path), Top + Path))
      return Failure;
    Shown.insert(Path);
    // CMake's unity sources and precompiled headers include by absolute path.
    std::string Mapped = Text;
    for (const std::string &Each : Folders) {
      std::string Old = "include \"" + Each + "/";
      Mapped = join(split(Mapped, Old), "include \"" + Top + Each + "/");
    }
    if (Error Failure = writeWhole(Top + Path, [&](raw_ostream &OS) {
          OS << Mapped;
          return Error::success();
        }))
      return Failure;
  }
  return Error::success();
}

} // namespace firstuse
