//===- DroppedRegistrar.cpp - A registrar that is not linked --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/analysis/Registrars.h"
#include "checks/rules/Rule.h"

namespace firstuse {

static std::string linkAdvice(const LinkUnit &Archive, const LinkUnit &Binary) {
  std::string Flags =
      "'-Wl,--whole-archive " + Archive.Name + " -Wl,--no-whole-archive'";
  if (&Archive == &Binary)
    return "tell clients to link it with " + Flags +
           ", or call the registration from a function that they use";
  if (Binary.Builder == BuildSystem::CMake &&
      Archive.Builder == BuildSystem::CMake)
    return "in CMake 3.24 or later, write 'target_link_libraries(" +
           Binary.Target + " PRIVATE \"$<LINK_LIBRARY:WHOLE_ARCHIVE," +
           Archive.Target + ">\")' in place of the plain name, or make " +
           quote(Archive.Target) + " an OBJECT library";
  if (Binary.Builder == BuildSystem::Meson)
    return "give the library to " + quote(Binary.Name) +
           " by 'link_whole:' in place of 'link_with:'";
  if (Binary.Builder == BuildSystem::Bazel)
    return "give its cc_library 'alwayslink = True'";
  return "link " + quote(Binary.Name) + " with " + Flags;
}

void checkDroppedRegistrar(RuleContext &Context) {
  const Program &Whole = Context.Whole;
  Registrars All(Context.Effects);
  for (const Registrars::Dropped &Lost : All.dropped()) {
    Finding *New = isTestRegistration(*Lost.User)
                       ? nullptr
                       : Context.report(*Lost.User->Code);
    if (!New)
      continue;
    const LinkUnit &Archive = Whole.layout().units()[Lost.Archive];
    const LinkUnit &Binary = Whole.layout().units()[Lost.Binary];
    addPath(*New, Whole, Lost);
    New->Message =
        New->Root + " never runs in " +
        (&Archive == &Binary ? "a client" : quote(Binary.Name)) +
        ": nothing there needs its file, so the linker leaves that in " +
        quote(Archive.Name);
    New->Cause = {Lost.Used ? Whole.locate(*Lost.Used).File : New->Where.File,
                  Archive.Name};
    New->NotFixed = {"the cure is in the build's files",
                     linkAdvice(Archive, Binary), std::nullopt};
  }
}

} // namespace firstuse
