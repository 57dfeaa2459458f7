//===- FileFixer.cpp - The fixes that one file can prove ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/plugin/FileFixer.h"
#include "checks/fix/accessor/AccessorPlanner.h"
#include "checks/fix/accessor/MacroLog.h"
#include "checks/fix/accessor/Places.h"
#include "checks/fix/local/LocalPlanner.h"
#include "checks/rules/Checks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace firstuse::accessor;

namespace firstuse {
namespace {

class FileFrontend : public UsesFrontend, public ProposalFrontend {
public:
  FileFrontend(ASTContext &Context, const MacroLog &Macros, Preferences &User)
      : Context(Context), Macros(Macros), User(User) {
    const SourceManager &SM = Macros.PP.getSourceManager();
    Places Where(SM);
    MainFile = Where.pathOf(SM.getMainFileID());
    for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
      const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
      if (!Entry.isFile() ||
          SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
        continue;
      FileID File =
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
      if (std::string Path = Where.pathOf(File); !Path.empty())
        Sources.add(Path, SM.getBufferData(File).str());
    }
  }

  llvm::Error survey(const SurveyRequest &Request,
                     std::map<FileIndex, FileUses> &Surveys) override {
    Surveys[0] = surveyNames(Context, Macros, Sources, Request);
    return llvm::Error::success();
  }

  std::optional<Refusal> mayRewrite(const Entity &Subject) override {
    // Other files include a header, even when it is the one being checked.
    if (Subject.has(Trait::UsersUnknown) || !isMainFileName(MainFile))
      return refuse(Obstacle::OtherFiles, std::nullopt);
    return std::nullopt;
  }

  std::optional<Refusal> mayEdit(const Entity &Subject, const Location &Where,
                                 EditKind Kind) override {
    if (std::optional<Refusal> Denied = checkOwn(Where))
      return Denied;
    if (Where.File == MainFile)
      return std::nullopt;
    // A header may be edited only if every file that includes it would make the
    // same edit.
    const accessor::Token *Spelled =
        Sources.file(Where.File)->tokenAt(Where.Offset);
    bool IsSelfContained =
        Subject.has(Trait::Private) && !Subject.has(Trait::Internal) &&
        Kind != EditKind::Generic && !*Spelled->Hash &&
        !Subject.Declarations.empty() && Subject.Declarations.front().InHeader;
    if (!IsSelfContained ||
        (Kind == EditKind::Use && User.isPublicHeader(Where.File)))
      return refuse(Obstacle::OtherFiles, Where);
    return std::nullopt;
  }

  // It rewrites nothing external outside a class.
  bool wantsPrototypes(const std::string &) const override { return false; }
  bool verifies() const override { return false; }

  llvm::Expected<std::vector<Proposal>>
  propose(ArrayRef<Finding *> Findings) override {
    std::vector<Proposal> Offers;
    for (const Finding *Next : Findings)
      Offers.push_back(firstuse::propose(Context, *Next));
    return Offers;
  }

  std::optional<Refusal> mayApply(const Proposal &Offer) override {
    for (const Edit &Next : Offer.Edits) {
      Location Where{Next.File, Next.Offset};
      if (std::optional<Refusal> Denied = checkOwn(Where))
        return Denied;
      if (Offer.NeedsOtherFiles ||
          (Offer.ChangesApi && !isMainFileName(Next.File)))
        return refuse(Obstacle::OtherFiles, std::nullopt);
    }
    return std::nullopt;
  }

  SourceSet Sources;

private:
  std::optional<Refusal> checkOwn(const Location &Where) {
    if (Sources.contains(Where.File) && User.isThirdParty(Where.File))
      return refuse(Obstacle::ThirdParty, Where,
                    llvm::sys::path::filename(Where.File));
    return checkEditable(Where, Sources);
  }

  ASTContext &Context;
  const MacroLog &Macros;
  Preferences &User;
  std::string MainFile;
};

struct Group {
  std::vector<Finding *> Findings;
  std::vector<Edit> Edits;
};

} // namespace

/// Edits on one line or on neighbouring lines affect each other's layout.
static bool areClose(const Group &A, const Group &B, const SourceSet &Sources) {
  for (const Edit &First : A.Edits)
    for (const Edit &Second : B.Edits)
      if (First.File == Second.File &&
          Sources.text(First.File)
                  .slice(std::min(First.end(), Second.end()),
                         std::max(First.Offset, Second.Offset))
                  .count('\n') <= 1)
        return true;
  return false;
}

/// Gives the fix a group of its own, joined with those that are close to it.
static void addToGroups(Finding &Fault, std::vector<Group> &Groups,
                        PlannerSet &Planners, const SourceSet &Sources) {
  std::vector<Group> Others = Groups;
  Group Grown{{&Fault}, {}};
  while (Planners.agree(Grown.Findings)) {
    Grown.Edits = Planners.edits(Grown.Findings);
    auto Close = llvm::find_if(Others, [&](const Group &Other) {
      return areClose(Grown, Other, Sources);
    });
    if (Close == Others.end()) {
      Groups = std::move(Others);
      Groups.push_back(std::move(Grown));
      return;
    }
    llvm::append_range(Grown.Findings, Close->Findings);
    Others.erase(Close);
  }
  Fault.NotFixed = refuse(Obstacle::Overlap, std::nullopt);
}

FileFixer::FileFixer(Preprocessor &PP) : Macros(MacroLog::watch(PP)) {}

FileFixer::~FileFixer() = default;

std::vector<std::vector<Edit>>
FileFixer::plan(ASTContext &Context, MutableArrayRef<Finding> Findings,
                Advisor &Advice, Preferences &User) {
  std::vector<std::vector<Edit>> Result(Findings.size());
  if (Findings.empty())
    return Result;
  FileFrontend Front(Context, *Macros, User);
  PlannerSet Planners(Front.Sources);
  Planners.add(std::make_unique<LocalPlanner>(Front));
  Planners.add(std::make_unique<AccessorPlanner>(Front, Front.Sources, Advice));
  std::vector<Group> Groups;
  std::vector<Finding *> Fixable = llvm::cantFail(Planners.plan(Findings));
  for (auto &[Dependent, Cause] : findStranded(Findings, Advice))
    Dependent->NotFixed = std::move(Cause);
  for (Finding *Next : Fixable)
    if (!Next->NotFixed)
      addToGroups(*Next, Groups, Planners, Front.Sources);
  for (Group &Next : Groups)
    Result[*llvm::min_element(Next.Findings) - Findings.data()] =
        std::move(Next.Edits);
  return Result;
}

} // namespace firstuse
