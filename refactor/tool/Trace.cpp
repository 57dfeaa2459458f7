//===- Trace.cpp - firstuse trace -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Runtimes.h"
#include "refactor/project/Files.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Inspection.h"
#include "refactor/trace/Findings.h"
#include "refactor/trace/Launch.h"

using namespace llvm;

namespace firstuse {

static Error deliver(Inspection &This, Report &What) {
  if (This.Given.Output.empty())
    return This.deliver(What, errs());
  return writeWhole(This.Given.Output,
                    [&](raw_ostream &OS) { return This.deliver(What, OS); });
}

Expected<Status> runTrace(Inspection &This) {
  const std::optional<std::vector<std::string>> &Command =
      This.Given.Request.Flags;
  if (!Command || Command->empty())
    return createStringError(
        "give the command to run: firstuse trace -- COMMAND");
  Expected<trace::TracedRun> Ended = trace::runTraced(
      *Command, binary::Runtimes(This.settings()).filePatterns());
  if (!Ended)
    return Ended.takeError();
  Expected<std::vector<trace::Event>> Events = trace::parseEvents(Ended->Log);
  if (!Events)
    return Events.takeError();
  if (Events->empty())
    return createStringError(
        "'" + Command->front() +
        "' ran unwatched: the loader gives the probe no entry into a program "
        "that is static, set-user-ID or for another platform");

  trace::Verdict Found = trace::judge(*Events, This.settings(), This.root());
  Report What{This.root().str(), Found.BinariesSeen, std::move(Found.Findings)};
  // The run has met them.
  for (Diagnostic &Each : What.Findings)
    Each.Level = HazardLevel::Certain;
  if (Error Failure = deliver(This, What))
    return Failure;
  if (!Found.WithStaticRuntime.empty())
    say() << "warning: a static runtime hides the device calls of "
          << printable(inProse(Found.WithStaticRuntime))
          << "; link the shared one (nvcc --cudart=shared), or run 'firstuse "
             "check'\n";
  if (!Found.Unwatched.empty())
    say() << "warning: the calls into " << printable(inProse(Found.Unwatched))
          << " could not be watched\n";
  // A log of a quiet program stays as it would be without us.
  if (!What.Findings.empty() || errs().is_displayed())
    say() << countOf(What.Findings.size(), "hazard") << "; '"
          << printable(Command->front()) << "' ended with status "
          << Ended->Status
          << (Ended->Signal.empty() ? "" : " (" + Ended->Signal + ")") << '\n';
  return What.Findings.empty() ? static_cast<Status>(Ended->Status)
                               : HasFindings;
}

} // namespace firstuse
