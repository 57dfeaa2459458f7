//===- Events.cpp - What happened in a traced run -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/Events.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

using namespace llvm;

namespace firstuse::trace {

static std::optional<Event> parseEvent(StringRef Row) {
  SmallVector<StringRef> Fields;
  Row.split(Fields, '\0');
  constexpr size_t FixedFields = 4;
  if (Fields.size() < FixedFields || Fields.size() % 2 || Fields[0].size() != 1)
    return std::nullopt;
  Event Parsed{EventKind(Fields[0].front()), Fields[1], Fields[2], Fields[3]};
  for (size_t I = FixedFields; I < Fields.size(); I += 2) {
    Address &Next = Parsed.Addresses.emplace_back();
    Next.Binary = Fields[I] == NoValue ? "" : Fields[I];
    if (Fields[I + 1].getAsInteger(16, Next.Offset))
      return std::nullopt;
  }
  if (Parsed.Kind == EventKind::CallInHandler && Parsed.Addresses.size() < 2)
    return std::nullopt;
  return Parsed;
}

Expected<std::vector<Event>> parseEvents(StringRef Log) {
  constexpr StringRef EndOfEvent("\0\0", 2);
  std::vector<Event> Events;
  while (!Log.empty()) {
    auto [Row, Rest] = Log.split(EndOfEvent);
    std::optional<Event> Parsed = parseEvent(Row);
    if (!Parsed || Row.size() == Log.size())
      return createStringError(
          "the trace is cut short; is the temporary folder full?");
    Events.push_back(std::move(*Parsed));
    Log = Rest;
  }
  return Events;
}

} // namespace firstuse::trace
