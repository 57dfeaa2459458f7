//===- Config.cpp - Parse the settings ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Config.h"
#include "Option.h"
#include "OptionKeys.h"
#include "SizeClasses.h"
#include "Units.h"
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

namespace cachealloc {
namespace {

[[noreturn]] void reject(const std::string &Key, const std::string &Problem) {
  throw std::invalid_argument("option '" + Key + "' " + Problem);
}

std::string_view trim(std::string_view Text) {
  std::size_t First = Text.find_first_not_of(" \t");
  if (First == std::string_view::npos)
    return {};
  return Text.substr(First, Text.find_last_not_of(" \t") - First + 1);
}

/// Removes the text up to the separator from Rest, and returns it.
std::string_view takeUntil(std::string_view &Rest, char Separator) {
  std::string_view Head = Rest.substr(0, Rest.find(Separator));
  Rest.remove_prefix(std::min(Head.size() + 1, Rest.size()));
  return trim(Head);
}

std::size_t parseSize(const std::string &Key, const std::string &Value) {
  const char *End = Value.data() + Value.size();
  std::size_t Number = 0;
  auto [Next, Error] = std::from_chars(Value.data(), End, Number);
  if (Error == std::errc::result_out_of_range)
    reject(Key, "is too large");

  unsigned Shift = Next == End ? 0 : Units::shiftOf(*Next);
  if (Shift != 0)
    ++Next;
  if (Error != std::errc() || Next != End)
    reject(Key, "needs a number such as 8 or 64M, not '" + Value + "'");
  if (Number > std::numeric_limits<std::size_t>::max() >> Shift)
    reject(Key, "is too large");
  return Number << Shift;
}

/// A large segment. Those are made to be shared, so they must be allowed to
/// split.
constexpr const char *LeastSplitText = "20M";
const std::size_t LeastSplitSize = parseSize("max_split_size", LeastSplitText);

void apply(Config &Settings, const std::string &Key, const std::string &Value) {
  if (!OptionKeys::contains(Key))
    reject(Key, "is unknown");
  if (Value.empty())
    reject(Key, "needs a value");

  if (Key == "max_split_size") {
    Settings.MaxSplitSize = parseSize(Key, Value);
    if (Settings.MaxSplitSize < LeastSplitSize)
      reject(Key, std::string("must be at least ") + LeastSplitText);
  } else if (Key == "memory_limit") {
    Settings.MemoryLimit = parseSize(Key, Value);
  } else if (Key == "size_classes") {
    std::size_t Count = parseSize(Key, Value);
    if (!isValidClassCount(Count))
      reject(Key, "must be a power of two from 1 to 64");
    Settings.SizeClasses = Count;
  } else {
    Settings.Extensions[Key] = Value;
  }
}

} // namespace

Config Config::parse(std::string_view Text) {
  Config Settings;
  while (!Text.empty()) {
    std::string_view Entry = takeUntil(Text, ',');
    if (Entry.empty())
      continue;
    std::string Key(takeUntil(Entry, ':'));
    apply(Settings, Key, std::string(trim(Entry)));
  }
  return Settings;
}

Config Config::fromEnvironment() {
  const char *Text = std::getenv("CACHEALLOC_CONF");
  return parse(Text ? Text : "");
}

Option::Option(const char *Key, const char *Default)
    : Key(Key), Default(Default) {
  OptionKeys::add(Key);
}

std::string Option::valueIn(const Config &Settings) const {
  auto Found = Settings.Extensions.find(Key);
  return Found == Settings.Extensions.end() ? Default : Found->second;
}

} // namespace cachealloc
