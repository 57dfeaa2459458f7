//===- Records.cpp - Summaries that outlive a run -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file is three lines of text (the format, the tool and a checksum), and then
// its payload.
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Records.h"
#include "Config.h"
#include "checks/model/Catalogue.h"
#include "checks/model/Serialize.h"
#include "refactor/index/Configuration.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral Magic = "firstuse summaries ", FormatVersion = "2";

/// The variables of the environment that add to Clang's include path.
constexpr StringLiteral SearchVariables[] = {"CPATH", "C_INCLUDE_PATH",
                                             "CPLUS_INCLUDE_PATH", "INCLUDE"};

/// Any change to the program may change what it extracts.
static std::string identifyTool() {
  std::string Executable = sys::fs::getMainExecutable(
      "firstuse", reinterpret_cast<void *>(&identifyTool));
  return FIRSTUSE_VERSION " " LLVM_VERSION_STRING " " +
         utohexstr(stateOf(Executable));
}

Records::Records(const Project &Build, Configuration &Config)
    : Build(Build), Config(Config),
      Folders{{Build.Root, '\1'},
              {Build.BuildFolder, '\2'},
              {installationPrefix() + "/" FIRSTUSE_PLUGIN_DIR, '\3'}},
      Header((Magic + FormatVersion + "\n" + identifyTool() + "\n").str()) {
  erase_if(Folders, [](const auto &Each) { return Each.first.size() <= 1; });
  sort(Folders, [](const auto &A, const auto &B) {
    return std::pair(A.first.size(), A.second) >
           std::pair(B.first.size(), B.second);
  });
}

std::string Records::toPortable(StringRef Text) const {
  // The first slash starts the path, also in a flag such as -I/folder.
  StringRef Path = Text.substr(Text.find('/'));
  for (const auto &[Folder, Mark] : Folders)
    if (isWithin(Path, Folder))
      return (Text.drop_back(Path.size()) + Twine(Mark) +
              Path.substr(Folder.size()))
          .str();
  return Text.str();
}

std::string Records::fromPortable(StringRef Path) const {
  for (const auto &[Folder, Mark] : Folders)
    if (Path.starts_with(StringRef(&Mark, 1)))
      return Folder + Path.drop_front().str();
  return Path.str();
}

std::uint64_t Records::keyOf(FileIndex File) const {
  const CompileJob &Job = Build.Jobs[File];
  std::vector<std::string> Parts = {toPortable(Job.Directory)};
  for (const std::string &Argument : Job.Arguments)
    Parts.push_back(toPortable(Argument));
  for (StringRef Variable : SearchVariables)
    Parts.push_back(sys::Process::GetEnv(Variable).value_or(""));
  const Settings &Options = Config.settingsFor(Job.File);
  append_range(Parts, Catalogue::additionsOf(Options));
  return xxh3_64bits(toBytes(Parts));
}

Record Records::make(const Summary &Facts, ArrayRef<Input> Inputs) const {
  Record Made;
  for (const Input &Each : Inputs)
    Made.Inputs.push_back({toPortable(Each.Path), Each.State});
  Made.Facts = manifestOf(Facts);
  for (std::string &File : Made.Facts.Own.Files)
    File = toPortable(File);
  auto NoteRoot = [&](const Function &Body) {
    for (const DlopenTerm &Term :
         Body.Dlopen ? ArrayRef(Body.Dlopen->Terms) : ArrayRef<DlopenTerm>())
      for (const auto &[Folder, Mark] : Folders)
        if (StringRef(Term.Text).contains(Folder))
          Made.OnlyInRoot = Build.Root;
  };
  for (const Function *Body : Facts.Functions)
    NoteRoot(*Body);
  for (const Static *Each : Facts.Statics)
    if (Each->Initializer)
      NoteRoot(*Each->Initializer);
  return Made;
}

Expected<Summary> Records::use(const Record &Stored, const Pool &Definitions) {
  if (!Stored.OnlyInRoot.empty() && Stored.OnlyInRoot != Build.Root)
    return createStringError("it holds only for a checkout in '" +
                             Stored.OnlyInRoot + "'");
  for (const Input &Old : Stored.Inputs) {
    auto [Now, IsNew] = States.try_emplace(Old.Path);
    if (IsNew)
      Now->second = stateOf(fromPortable(Old.Path));
    if (Now->second != Old.State)
      return createStringError("'" + fromPortable(Old.Path) + "' " +
                               (Old.State == Input::Missing ? "is new"
                                : Now->second == Input::Missing
                                    ? "is gone"
                                    : "has changed"));
  }
  Manifest Facts = Stored.Facts;
  for (std::string &File : Facts.Own.Files)
    File = fromPortable(File);
  return Definitions.resolve(std::move(Facts));
}

Error Records::write(const Twine &Path, StringRef Payload) const {
  return writeWhole(Path.str(), [&](raw_ostream &OS) {
    OS << Header << utohexstr(xxh3_64bits(Payload)) << '\n' << Payload;
    return Error::success();
  });
}

Expected<std::string> Records::read(const Twine &Path) const {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return createStringError("cannot be read: " + File.getError().message());
  StringRef Text = (*File)->getBuffer();
  if (Text.consume_front(Header)) {
    auto [Checksum, Payload] = Text.split('\n');
    if (Checksum == utohexstr(xxh3_64bits(Payload)))
      return Payload.str();
  } else if (Text.starts_with(Magic) && Text.count('\n') >= 2) {
    return createStringError("was written by another build of firstuse");
  }
  return createStringError("is truncated or corrupt");
}

} // namespace firstuse
