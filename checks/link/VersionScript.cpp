//===- VersionScript.cpp - What a linker script exports -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/VersionScript.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace firstuse {

/// Removes the next token from \p Text. Empty at the end.
static StringRef takeToken(StringRef &Text) {
  for (Text = Text.ltrim(); Text.starts_with("#") || Text.starts_with("/*");)
    Text = Text.split(Text.front() == '#' ? "\n" : "*/").second.ltrim();
  size_t Length = 0;
  if (Text.starts_with("\"")) {
    Length = std::min(Text.find('"', 1), Text.size() - 1) + 1;
  } else {
    while ((Length = Text.find_first_of(" \t\r\n{};:\"", Length)) <
               Text.size() &&
           Text.substr(Length).starts_with("::"))
      Length += 2;
  }
  StringRef Token = Text.take_front(std::max<size_t>(Length, 1));
  Text = Text.drop_front(Token.size());
  return Token;
}

VersionScript::VersionScript(StringRef Text) {
  int Depth = 0;
  bool IsLocal = false, IsDemangled = false;
  for (StringRef Token; !(Token = takeToken(Text)).empty();) {
    if (Token == "{") {
      IsLocal &= ++Depth > 1;
    } else if (Token == "}") {
      --Depth;
      IsDemangled = false;
    } else if (Token == "extern") {
      IsDemangled = takeToken(Text) == "\"C++\"";
    } else if (Text.ltrim().starts_with(":")) {
      IsLocal = Token == "local";
    } else if (Depth > 0 && Token != ";" && Token != ":") {
      Patterns.push_back(
          {Token.trim('"').str(), IsLocal, Token.front() == '"', IsDemangled});
    }
  }
}

bool VersionScript::hides(StringRef Symbol) const {
  if (Patterns.empty())
    return false;
  // A name outranks a glob, and a glob "*". Of two equals, the global wins.
  enum Rank { NoMatch, Everything, Glob, Name };
  Rank Local = NoMatch, Global = NoMatch;
  std::string Demangled = demangle(Symbol);
  for (const Pattern &Next : Patterns) {
    StringRef Subject = Next.IsDemangled ? Demangled : Symbol;
    Rank &Best = Next.IsLocal ? Local : Global;
    if (Subject == Next.Text) {
      Best = Name;
    } else if (!Next.IsQuoted) {
      std::optional<GlobPattern> Parsed =
          expectedToOptional(GlobPattern::create(Next.Text));
      if (Parsed && Parsed->match(Subject))
        Best = std::max(Best, Next.Text == "*" ? Everything : Glob);
    }
  }
  return Local > Global;
}

} // namespace firstuse
