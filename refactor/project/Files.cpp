//===- Files.cpp - Paths and small files ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "Config.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace firstuse {

constexpr uint64_t MaxTextSize = uint64_t(1) << 30;
constexpr int MaxJsonDepth = 100;

std::string realPath(const Twine &Path, StringRef Base) {
  SmallString<256> Absolute, Real;
  Path.toVector(Absolute);
  if (!Base.empty() && sys::path::is_relative(Absolute))
    Absolute = (Base + "/" + Absolute).str();
  if (sys::fs::make_absolute(Absolute))
    return std::string(Absolute);

  StringRef Existing = Absolute;
  while (!Existing.empty() && sys::fs::real_path(Existing, Real))
    Existing = sys::path::parent_path(Existing);
  sys::path::append(Real, Absolute.substr(Existing.size()));
  sys::path::remove_dots(Real, /*remove_dot_dot=*/true);
  return std::string(Real);
}

std::string inRealFolder(StringRef Path, StringRef Base) {
  SmallString<256> Result(realPath(sys::path::parent_path(Path), Base));
  sys::path::append(Result, sys::path::filename(Path));
  return std::string(Result);
}

bool isWithin(StringRef Path, StringRef Folder) {
  return !Folder.empty() && Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

bool isWithinAny(StringRef Path, ArrayRef<std::string> Folders) {
  return any_of(Folders,
                [&](StringRef Folder) { return isWithin(Path, Folder); });
}

StringRef shortPath(StringRef Path, StringRef Root) {
  return isWithin(Path, Root) ? Path.substr(Root.size()).ltrim('/') : Path;
}

std::string printable(StringRef Text) {
  std::string Result;
  for (char Byte : Text) {
    if (Byte == '\t')
      Result += "    ";
    else if (isASCII(Byte) && !isPrint(Byte))
      Result += "<" + toHex(StringRef(&Byte, 1)) + ">";
    else
      Result += Byte;
  }
  return Result;
}

std::string findUpwards(StringRef Folder, StringRef Name) {
  while (!Folder.empty() && !sys::fs::exists(Folder + "/" + Name))
    Folder = sys::path::parent_path(Folder);
  return Folder.str();
}

std::vector<std::string> filesIn(StringRef Folder) {
  std::vector<std::string> Files;
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Folder, Code), End;
       !Code && Entry != End; Entry.increment(Code))
    Files.push_back(Entry->path());
  sort(Files);
  return Files;
}

static std::vector<std::string> listTree(StringRef Folder, StringRef Skipped) {
  std::vector<std::string> Files;
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Code, /*follow_symlinks=*/false),
       End;
       Entry != End; Entry.increment(Code)) {
    if (sys::path::filename(Entry->path()).starts_with(Skipped))
      Entry.no_push();
    else if (sys::fs::is_regular_file(Entry->path()))
      Files.push_back(Entry->path());
  }
  sort(Files);
  return Files;
}

std::vector<std::string> filesBelow(StringRef Folder) {
  return listTree(Folder, ".");
}

std::vector<std::string> allFilesBelow(StringRef Folder) {
  return listTree(Folder, ".git");
}

Expected<std::string> readText(const Twine &Path) {
  auto Fail = [&](const Twine &Why) {
    return createStringError("cannot read '" + Path + "': " + Why);
  };
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return Fail(Code.message());
  if (!sys::fs::is_regular_file(Status))
    return Fail("it is not a regular file");
  if (Status.getSize() > MaxTextSize)
    return Fail("it is larger than 1 GiB");
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return Fail(Buffer.getError().message());

  StringRef Text = (*Buffer)->getBuffer();
  ArrayRef<char> Bytes(Text.data(), Text.size());
  if (hasUTF16ByteOrderMark(Bytes)) {
    std::string Converted;
    if (Bytes.size() % 2 || !convertUTF16ToUTF8String(Bytes, Converted))
      return Fail("it is not valid UTF-16");
    return Converted;
  }
  Text.consume_front("\xEF\xBB\xBF");
  return Text.str();
}

std::string readTextOrEmpty(const Twine &Path) {
  return expectedToOptional(readText(Path)).value_or("");
}

/// LLVM's parser recurses, and has no limit of its own.
static bool nestsTooDeeply(StringRef Json) {
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= MaxJsonDepth; ++I) {
    char C = Json[I];
    if (C == '\\')
      ++I;
    else if (C == '"')
      InString = !InString;
    else if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxJsonDepth;
}

Expected<json::Value> readJson(const Twine &Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  if (StringRef(*Text).trim().empty())
    return createStringError("'" + Path + "' is empty");
  if (nestsTooDeeply(*Text))
    return createStringError("'" + Path + "' nests deeper than " +
                             Twine(MaxJsonDepth) + " levels");
  Expected<json::Value> Value = json::parse(*Text);
  if (!Value)
    return createStringError(
        "'" + Path + "' is not valid JSON: " + toString(Value.takeError()));
  return Value;
}

Error writeWhole(StringRef Path, function_ref<Error(raw_ostream &)> Fill) {
  if (Path == "-")
    return Fill(outs());
  // A device or a pipe cannot be replaced.
  bool InPlace = sys::fs::exists(Path) && !sys::fs::is_regular_file(Path);
  std::string Target = InPlace ? Path.str() : realPath(Path);
  std::string EditBuffer =
      InPlace ? Target
              : Target + "." + utohexstr(sys::Process::GetRandomNumber());
  std::error_code Code;
  raw_fd_ostream OS(EditBuffer, Code,
                    InPlace ? sys::fs::CD_OpenExisting : sys::fs::CD_CreateNew);
  if (Code)
    return createFileError(Path, Code);
  FileRemover Unfinished(EditBuffer, /*deleteIt=*/!InPlace);
  Error Failure = Fill(OS);
  OS.close();
  Code = OS.error();
  OS.clear_error();
  if (Failure)
    return Failure;
  if (!Code && !InPlace)
    Code = sys::fs::rename(EditBuffer, Target);
  return Code ? createFileError(Path, Code) : Error::success();
}

std::string installationPrefix() {
  std::string Executable = sys::fs::getMainExecutable(
      "firstuse", reinterpret_cast<void *>(&installationPrefix));
  StringRef Parent = sys::path::parent_path(sys::path::parent_path(Executable));
  // Test programs lie deeper in the build folder.
  std::string Found = findUpwards(Parent, FIRSTUSE_PLUGIN_DIR);
  return Found.empty() ? Parent.str() : Found;
}

const std::string &llvmPrefix() {
  // In a conda environment LLVM lies beside us, wherever that is installed.
  static const std::string Prefix =
      sys::fs::exists(installationPrefix() + "/lib/clang/" +
                      Twine(LLVM_VERSION_MAJOR) + "/include/stddef.h")
          ? installationPrefix()
          : FIRSTUSE_LLVM_PREFIX;
  return Prefix;
}

} // namespace firstuse
