//===- Conclusions.cpp - Findings that outlive a run ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Conclusions.h"
#include "refactor/index/Configuration.h"

using namespace llvm;

namespace firstuse {
namespace {

struct Entry {
  Digest Summaries = 0, Answers = 0;
  /// The files that the configuration was asked about.
  std::vector<std::string> Asked;
  Conclusions Made;

  auto fields() { return std::tie(Summaries, Answers, Asked, Made); }
};

} // namespace

ConclusionCache::ConclusionCache(const Project &Build, Configuration &Config,
                                 ArrayRef<std::string> Models,
                                 const Records &Stored, Blobs &Storage)
    : Config(Config), Stored(Stored), Storage(Storage),
      Name(blobName("findings",
                    digestOf(toBytes(Build.Root) + toBytes(Build.BuildFolders) +
                             toBytes(Build.Units) + toBytes(Build.Selection) +
                             toBytes(Models.vec())))) {}

std::optional<Conclusions> ConclusionCache::recall() const {
  std::optional<Digest> Content = Stored.content();
  std::optional<Entry> Old = Content ? Storage.read<Entry>(Name) : std::nullopt;
  if (!Old || Old->Summaries != *Content ||
      Old->Answers != digestOf(Config.answersFor(Old->Asked)))
    return std::nullopt;
  return std::move(Old->Made);
}

void ConclusionCache::remember(Conclusions Made) {
  std::optional<Digest> Content = Stored.content();
  if (!Content)
    return;
  std::vector<std::string> Asked = Config.askedFiles();
  Digest Answers = digestOf(Config.answersFor(Asked));
  Storage.write(Name, seal(toBytes(Entry{*Content, Answers, std::move(Asked),
                                         std::move(Made)})));
}

} // namespace firstuse
