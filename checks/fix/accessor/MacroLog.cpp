//===- MacroLog.cpp - What the preprocessor did to the tokens -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/MacroLog.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace firstuse::accessor {

/// Whether a macro's body prints something before it tests any condition.
static bool printsUntested(ArrayRef<clang::Token> Body) {
  bool Prints = false;
  for (const clang::Token &Next : Body) {
    if (Next.isOneOf(tok::kw_if, tok::kw_while, tok::kw_switch, tok::question,
                     tok::pipepipe, tok::ampamp))
      return false;
    if (Next.is(tok::identifier)) {
      StringRef Name = Next.getIdentifierInfo()->getName();
      Prints |= Name.contains("print") || Name.ends_with("puts") ||
                Name == "cout" || Name == "cerr" || Name == "clog";
    }
  }
  return Prints;
}

/// Whether the tokens end inside the condition of an `if`.
static bool endsInCondition(ArrayRef<clang::Token> Body) {
  int Depth = 0;
  for (const clang::Token &Next : llvm::reverse(Body)) {
    if (Next.is(tok::kw_if) && Depth < 0)
      return true;
    Depth = std::max(Depth, 0) + Next.is(tok::r_paren) - Next.is(tok::l_paren);
  }
  return false;
}

namespace {
class Listener : public PPCallbacks {
public:
  explicit Listener(std::shared_ptr<MacroLog> Log) : Log(std::move(Log)) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Log->Skipped.push_back(Range);
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *Arguments) override {
    const MacroInfo *Macro = Definition.getMacroInfo();
    if (!Arguments || !Macro)
      return;
    ArrayRef<clang::Token> Body = Macro->tokens();
    for (size_t I = 0; I < Body.size(); ++I) {
      const IdentifierInfo *Word = Body[I].getIdentifierInfo();
      int Position = Word ? Macro->getParameterNum(Word) : -1;
      if (Position < 0 || Position >= int(Arguments->getNumMacroArguments()))
        continue;
      const clang::Token *First = Arguments->getUnexpArgument(Position);
      ArrayRef<clang::Token> Argument(First, MacroArgs::getArgLength(First));
      if (Argument.empty())
        continue;
      if (Argument.back().is(tok::identifier))
        Log->ArgumentEnds.insert(Argument.back().getLocation());

      if (I > 0 && Body[I - 1].isOneOf(tok::hash, tok::hashat))
        quote(Argument, Name, false,
              printsUntested(Body.take_front(I)) ||
                  endsInCondition(Body.take_front(I)));
      // ", ## __VA_ARGS__" pastes nothing.
      if (I > 1 && Body[I - 1].is(tok::hashhash) && !Body[I - 2].is(tok::comma))
        quote(Argument.take_front(), Name, true, false);
      if (I + 1 < Body.size() && Body[I + 1].is(tok::hashhash))
        quote(Argument.take_back(), Name, true, false);
    }
  }

private:
  void quote(ArrayRef<clang::Token> Tokens, const clang::Token &Macro,
             bool IsPasted, bool IsAlwaysUsed) {
    for (const clang::Token &Next : Tokens)
      if (Next.is(tok::identifier))
        Log->Quotes.push_back({{Next.getIdentifierInfo(), Next.getLocation()},
                               {Macro.getIdentifierInfo(), Macro.getLocation()},
                               IsPasted,
                               IsAlwaysUsed});
  }

  std::shared_ptr<MacroLog> Log;
};
} // namespace

std::shared_ptr<MacroLog> MacroLog::watch(Preprocessor &PP) {
  auto Log = std::make_shared<MacroLog>(PP);
  PP.addPPCallbacks(std::make_unique<Listener>(Log));
  PP.setTokenWatcher([Log](const clang::Token &Next) {
    if (Next.is(tok::identifier))
      Log->Parsed.push_back({Next.getIdentifierInfo(), Next.getLocation()});
  });
  return Log;
}

} // namespace firstuse::accessor
