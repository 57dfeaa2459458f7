//===- Records.cpp - Summaries that outlive a run -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Records.h"
#include "Config.h"
#include "checks/model/Catalogue.h"
#include "checks/model/Parallel.h"
#include "checks/model/Progress.h"
#include "refactor/index/Configuration.h"
#include "refactor/parse/Heap.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Process.h"
#include <mutex>

using namespace llvm;

namespace firstuse {

constexpr StringLiteral RecordKind = "record", InputsKind = "inputs",
                        PackKind = "pack";

/// The variables of the environment that add to Clang's include path.
constexpr StringLiteral SearchVariables[] = {"CPATH", "C_INCLUDE_PATH",
                                             "CPLUS_INCLUDE_PATH", "INCLUDE"};

Records::Records(const Project &Build, Configuration &Config, Blobs &Storage)
    : Build(Build), Config(Config), Storage(Storage),
      Folders{{Build.Root, '\1'},
              {Build.firstBuildFolder(), '\2'},
              {installationPrefix() + "/" FIRSTUSE_PLUGIN_DIR, '\3'}} {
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
  return digestOf(toBytes(Parts));
}

static std::vector<Digest> digestsOf(ArrayRef<Input> Inputs) {
  std::vector<Digest> Ids;
  Ids.reserve(Inputs.size());
  for (const Input &Each : Inputs)
    Ids.push_back(digestOf(toBytes(Each)));
  return Ids;
}

Records::InputPack &Records::inputPack(Digest Name) {
  auto [Entry, IsNew] = InputPacks.try_emplace(Name);
  InputPack &Own = Entry->second;
  if (IsNew) {
    if (auto Read =
            Storage.read<std::vector<Input>>(blobName(InputsKind, Name)))
      Own.Inputs = std::move(*Read);
    Own.Fresh.resize(Own.Inputs.size());
    InputIndex.add(Name, digestsOf(Own.Inputs));
  }
  return Own;
}

Error Records::checkInputs(const SharedList &Listed) {
  for (auto [Pack, First, Count] : Listed.Stretches) {
    InputPack &Own = inputPack(Listed.Packs[Pack]);
    if (First + Count > Own.Inputs.size())
      return createStringError("the list of its inputs is missing");
    for (int Next;
         (Next = Own.Fresh.find_first_unset_in(First, First + Count)) >= 0;) {
      const Input &Old = Own.Inputs[Next];
      std::string Path = fromPortable(Old.Path);
      if (std::uint64_t Now = stateOf(Path); Now != Old.State)
        return createStringError("'" + Path + "' " +
                                 (Old.State == Input::Missing ? "is new"
                                  : Now == Input::Missing     ? "is gone"
                                                              : "has changed"));
      Own.Fresh.set(Next);
    }
  }
  return Error::success();
}

std::vector<std::string> Records::wrappersOf(FileIndex File,
                                             const FileFacts &Own) {
  ListedNames Listed(Config.settingsFor(Build.Jobs[File].File));
  std::vector<std::string> Found;
  copy_if(Own.LibraryNames, std::back_inserter(Found),
          [&](StringRef Name) { return Listed.isDeviceWrapper(Name); });
  return Found;
}

Error Records::find(FileIndex File) {
  std::optional<Record> Old =
      Storage.read<Record>(blobName(RecordKind, keyOf(File)));
  if (!Old)
    return createStringError("it lacks '" + Build.Jobs[File].File + "'");
  if (!Old->OnlyInRoot.empty() && Old->OnlyInRoot != Build.Root)
    return createStringError("it holds only for a checkout in '" +
                             Old->OnlyInRoot + "'");
  if (Old->DeviceWrappers != wrappersOf(File, Old->Own))
    return createStringError(
        "DeviceFunctions lists other functions of a library");
  if (Error Failure = checkInputs(Old->Inputs))
    return Failure;
  Known[File] = std::move(*Old);
  return Error::success();
}

void Records::findAll(ArrayRef<FileIndex> Jobs) {
  Progress Counter("looking for changes", Jobs.size());
  for (FileIndex File : Storage.isOn() ? Jobs : ArrayRef<FileIndex>()) {
    consumeError(find(File));
    Counter.advance();
  }
}

size_t Records::loadOrParse(ArrayRef<FileIndex> Jobs, Summaries &Into,
                            unsigned Parallel, ParseMode Mode) {
  load(Into, Parallel);
  std::vector<FileIndex> Missing = Jobs;
  erase_if(Missing, [&](FileIndex File) { return Into.ByJob[File]; });
  summarize(
      Build, Config, Missing, Parallel, {}, Into,
      [&](FileIndex File, ArrayRef<Input> Inputs) {
        if (Into.ByJob[File] && Storage.isOn())
          add(File, *Into.ByJob[File], Inputs);
      },
      Mode);
  return Jobs.size() - Missing.size();
}

void Records::load(Summaries &Into, unsigned Parallel) {
  if (Known.empty())
    return;
  MapVector<Digest, std::vector<Pool::Entry>> Packs;
  for (const Record &Each : make_second_range(Known))
    for (Digest Name : Each.Entries.Packs)
      Packs.try_emplace(Name);

  prepareHeap();
  Progress Counter("loading summaries", Packs.size());
  std::mutex Adding;
  forEachInParallel(Packs.size(), Parallel, [&](unsigned Index) {
    auto &[Name, Entries] = Packs.begin()[Index];
    Pack Items = Storage.read<Pack>(blobName(PackKind, Name)).value_or(Pack());
    for (FileName &File : Items.Files)
      File.Path = fromPortable(File.Path);
    std::scoped_lock Lock(Adding);
    EntryIndex.add(Name, Items.ids());
    Entries = Into.Definitions->add(std::move(Items));
    Counter.advance();
  });

  auto Files = to_vector(make_first_range(Known));
  forEachInParallel(Files.size(), Parallel, [&](unsigned Index) {
    const Record &Stored = Known.at(Files[Index]);
    std::vector<Pool::Entry> Listed;
    for (auto [Pack, First, Count] : Stored.Entries.Stretches) {
      ArrayRef<Pool::Entry> All =
          Packs.find(Stored.Entries.Packs[Pack])->second;
      if (First + Count > All.size())
        return;
      append_range(Listed, All.slice(First, Count));
    }
    Into.ByJob[Files[Index]] = std::make_shared<Summary>(
        Into.Definitions->resolve(Stored.Own, Listed));
  });
  for (FileIndex File : Files)
    if (!Into.ByJob[File])
      Known.erase(File);
}

template <typename T> Digest Records::addPack(StringRef Kind, const T &Items) {
  std::string Bytes = toBytes(Items);
  Digest Name = digestOf(Bytes);
  Storage.write(blobName(Kind, Name), seal(Bytes));
  return Name;
}

SharedList Records::addInputs(ArrayRef<Input> Inputs) {
  std::vector<Input> Portable, Added;
  for (const Input &Each : Inputs)
    Portable.push_back({toPortable(Each.Path), Each.State});
  std::vector<Digest> Ids = digestsOf(Portable), New = InputIndex.newAmong(Ids);
  for (auto [Id, Each] : zip_equal(Ids, Portable))
    if (Added.size() < New.size() && Id == New[Added.size()])
      Added.push_back(Each);
  if (!New.empty())
    InputIndex.add(addPack(InputsKind, Added), New);
  return InputIndex.list({}, Ids);
}

SharedList Records::addEntries(const Summary &Facts, ArrayRef<Digest> Entries) {
  if (std::vector<Digest> New = EntryIndex.newAmong(Entries); !New.empty()) {
    Pack Items = Facts.Storage->pack(New);
    for (FileName &File : Items.Files)
      File.Path = toPortable(File.Path);
    EntryIndex.add(addPack(PackKind, Items), Items.ids());
  }
  std::vector<Digest> Ordered = Entries.take_front(Facts.Files.size());
  Entries = Entries.drop_front(Facts.Files.size());
  append_range(Ordered, Entries.drop_front(Facts.Symbols.size()));
  return EntryIndex.list(Ordered, Entries.take_front(Facts.Symbols.size()));
}

bool Records::spellsFolder(const Summary &Facts) const {
  auto Spells = [&](const Function *Body) {
    return Body->Dlopen && any_of(Body->Dlopen->Terms, [&](const auto &Term) {
             return any_of(make_first_range(Folders), [&](StringRef Folder) {
               return StringRef(Term.Text).contains(Folder);
             });
           });
  };
  return any_of(Facts.Functions, Spells) ||
         any_of(Facts.Statics, [&](const Static *Each) {
           return Each->Initializer && Spells(&*Each->Initializer);
         });
}

void Records::add(FileIndex File, const Summary &Facts,
                  ArrayRef<Input> Inputs) {
  Manifest Listed = manifestOf(Facts);
  Known[File] = {addInputs(Inputs),
                 addEntries(Facts, Listed.Entries),
                 Listed.Own,
                 digestOf(toBytes(Listed)),
                 spellsFolder(Facts) ? Build.Root : "",
                 wrappersOf(File, Facts)};
  Storage.write(blobName(RecordKind, keyOf(File)), seal(toBytes(Known[File])));
}

std::vector<std::string> Records::blobsOf(FileIndex File) const {
  std::vector<std::string> Names{blobName(RecordKind, keyOf(File))};
  for (Digest Name : Known.at(File).Inputs.Packs)
    Names.push_back(blobName(InputsKind, Name));
  for (Digest Name : Known.at(File).Entries.Packs)
    Names.push_back(blobName(PackKind, Name));
  return Names;
}

std::optional<Digest> Records::content() const {
  if (Known.size() < Build.Jobs.size())
    return std::nullopt;
  std::vector<Digest> All;
  for (const Record &Each : make_second_range(Known))
    All.push_back(Each.Content);
  return digestOf(toBytes(All));
}

} // namespace firstuse
