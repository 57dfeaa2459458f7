//===- Parse.cpp - Run Clang on one compile command -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/Parse.h"
#include "refactor/parse/Inputs.h"
#include "refactor/project/Files.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <unistd.h>

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

/// A file on disk with other contents.
class EditedFile : public vfs::File {
public:
  EditedFile(std::unique_ptr<File> Original, StringRef Text)
      : Original(std::move(Original)), Text(Text) {}

  ErrorOr<vfs::Status> status() override {
    ErrorOr<vfs::Status> Status = Original->status();
    return Status ? vfs::Status::copyWithNewSize(*Status, Text.size()) : Status;
  }
  ErrorOr<std::string> getName() override { return Original->getName(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return Original->close(); }

private:
  std::unique_ptr<File> Original;
  StringRef Text;
};

/// Knows edited files by their identity on disk, which all spellings share.
class EditedFileSystem : public vfs::ProxyFileSystem {
public:
  EditedFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  /// Returns false if there is no such file.
  bool replace(StringRef Path, StringRef Text) {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    if (Status)
      Texts[Status->getUniqueID()] = Text;
    return bool(Status);
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    if (const StringRef *Text = find(Status))
      return vfs::Status::copyWithNewSize(*Status, Text->size());
    return Status;
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto File = ProxyFileSystem::openFileForRead(Path);
    if (const StringRef *Text = File ? find((*File)->status()) : nullptr)
      return std::make_unique<EditedFile>(std::move(*File), *Text);
    return File;
  }

private:
  const StringRef *find(const ErrorOr<vfs::Status> &Status) const {
    auto Found = Status ? Texts.find(Status->getUniqueID()) : Texts.end();
    return Found == Texts.end() ? nullptr : &Found->second;
  }

  std::map<sys::fs::UniqueID, StringRef> Texts;
};

/// Keeps the first few errors as text.
class ErrorCollector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    bool IsNote = Level == DiagnosticsEngine::Note;
    bool HasPlace = Info.hasSourceManager() && Info.getLocation().isValid();
    bool InLibrary = HasPlace && Info.getSourceManager().isInSystemHeader(
                                     Info.getLocation());
    if (IsNote && (!WantsNote || InLibrary))
      return;
    WantsNote = false;
    if (!IsNote &&
        (Level < DiagnosticsEngine::Error || Lines.size() >= MaxShown))
      return;
    WantsNote = InLibrary;
    MissesHeader |= Info.getID() == diag::err_pp_file_not_found;
    SmallString<256> Line;
    if (HasPlace) {
      const SourceManager &Sources = Info.getSourceManager();
      Line = Sources.getFileLoc(Info.getLocation()).printToString(Sources);
      Line += ": ";
    }
    Line += IsNote ? "note: " : "error: ";
    Info.FormatDiagnostic(Line);
    Lines.emplace_back(Line);
  }

  std::vector<std::string> Lines;
  bool MissesHeader = false;

private:
  static constexpr size_t MaxShown = 5;
  /// The last error is in a library, and a note may tell what led there.
  bool WantsNote = false;
};

class SingleRun : public tooling::FrontendActionFactory {
public:
  SingleRun(std::unique_ptr<FrontendAction> Action, InputLog *Log)
      : Action(std::move(Action)), Log(Log) {}

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Containers,
                     DiagnosticConsumer *Consumer) override {
    // What the driver probed, such as /etc, has no bearing on the result.
    if (Log)
      Log->start();
    Invocation->getFrontendOpts().DisableFree = true;
    // Otherwise Clang prints its count of errors.
    Invocation->getDiagnosticOpts().ShowCarets = false;
    // Unlike -Wno-everything, this also skips the analyses behind warnings.
    Invocation->getDiagnosticOpts().IgnoreWarnings = true;
    return FrontendActionFactory::runInvocation(
        std::move(Invocation), Files, std::move(Containers), Consumer);
  }

  std::unique_ptr<FrontendAction> create() override {
    return std::move(Action);
  }

private:
  std::unique_ptr<FrontendAction> Action;
  InputLog *Log;
};

} // namespace

static IntrusiveRefCntPtr<vfs::FileSystem> withEdits(const Overlay &Edited) {
  if (Edited.empty())
    return vfs::getRealFileSystem();
  auto Disk = makeIntrusiveRefCnt<EditedFileSystem>();
  auto NewFiles = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(NewFiles);
  Both->pushOverlay(Disk);
  for (const auto &[Path, Text] : Edited)
    if (!Disk->replace(Path, Text))
      NewFiles->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text, Path));
  return Both;
}

Error parse(const CompileJob &Job, const Overlay &Edited,
            std::unique_ptr<FrontendAction> Action,
            std::vector<Input> *Inputs) {
  if (!Edited.count(Job.File) && !sys::fs::exists(Job.File))
    return createStringError(
        "'" + Job.File + "' does not exist; " +
        (isWithin(Job.File, Job.GeneratedFolder)
             ? "if it is generated, build first"
             : "if it was moved or removed, write the database again"));
  if (std::error_code Code = sys::fs::set_current_path(Job.Directory))
    return createStringError("cannot enter '" + Job.Directory +
                             "': " + Code.message());

  ErrorCollector Errors;
  auto Log = makeIntrusiveRefCnt<InputLog>(withEdits(Edited));
  auto Files = makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Log);
  SingleRun Run(std::move(Action), Inputs ? Log.get() : nullptr);
  tooling::ToolInvocation Invocation(
      Job.Arguments, &Run, Files.get(),
      std::make_shared<PCHContainerOperations>());
  Invocation.setDiagnosticConsumer(&Errors);
  alarm(Job.TimeLimit);
  bool Parsed = Invocation.run() && Errors.Lines.empty();
  alarm(0);
  if (Inputs)
    *Inputs = Log->inputs();
  if (Parsed)
    return Error::success();
  if (Errors.Lines.empty())
    Errors.Lines.emplace_back("Clang failed and gave no reason");
  if (!Errors.MissesHeader)
    return createStringError(Twine(join(Errors.Lines, "\n")));
  // Some builds generate headers among the sources, so any may be one.
  Errors.Lines.emplace_back("note: if the header is generated, build first");
  return make_error<MissingHeaderError>(join(Errors.Lines, "\n"),
                                        inconvertibleErrorCode());
}

} // namespace firstuse
