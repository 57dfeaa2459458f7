//===- TokensTest.cpp - Damaged C++ for the token parser ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The fixer reads skipped branches, which may hold anything. Each reader is run
// at every token of a sample with seeded damage. It must not crash or hang, and
// what it accepts must be well formed. --gtest_shuffle varies the seed.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Lookup.h"
#include "checks/fix/export/FunctionText.h"
#include "checks/fix/text/Syntax.h"
#include "gtest/gtest.h"
#include <random>

namespace firstuse::accessor {
namespace {

constexpr const char *Samples[] = {
    R"(#pragma once
#include <map>
#define API __attribute__((visibility("default")))
#define DEFINE(T, name, ...) static const T name##_ = {__VA_ARGS__}
namespace ns { inline namespace v1 {
[[deprecated]] API extern std::map<int, std::vector<int>> count, *other[2];
static struct Row { int a; } const (&rows)[2] alignas(8) = {{1}, {2}};
DEFINE(int, count, 1);
} }
using namespace ns; using ns::count; typedef Pool Alias;
)",
    R"(struct Pool final : Base<int> {
public:
  enum class Mode { count, other };
  Pool() : a(1), b{2} {}
  ~Pool() noexcept;
  template <class T> static inline auto get(int count = 1) const -> T & {
    static T value{this->count, T::template count<T>};
    return value;
  }
  bool operator()(int (*f)(int), Pool *p) { return p->count < Alias::count; }
  static decltype(a) count;
};
template <> thread_local int Pool::count<int> = ::count;
)",
    R"(extern "C" {
#if A
static int (run)(int count) {
#elif defined(B)
int run() { extern int count;
#else
void run(Pool &pool) try {
#endif
  for (auto [count, b] : all) use([count = 1](int a) { return pool.count; });
  int a = 1, *count = &a; again: goto again;
  return R"x(count)x"[0] + co\
unt;
}
}
)"};

constexpr const char *Pieces[] = {"(",
                                  ")",
                                  "[",
                                  "]",
                                  "{",
                                  "}",
                                  "<",
                                  ">",
                                  ">>",
                                  "::",
                                  ",",
                                  ";",
                                  ":",
                                  "=",
                                  "*",
                                  "##",
                                  "\n",
                                  "\\\n",
                                  "\"",
                                  "/*",
                                  "count",
                                  "API",
                                  "template",
                                  "struct",
                                  "operator",
                                  "[[",
                                  "\n#if X\n",
                                  "\n#else\n",
                                  "\n#endif\n",
                                  "\n#define ",
                                  "\n#define M(a) ",
                                  "\n#include <",
                                  "\xFF"};

class OneProgram : public Advisor {
  LazyVerdict judge(const VariableKey &) override { return {}; }
  const llvm::BitVector &processesOf(FileIndex) override { return Only; }
  std::optional<EarlierBuild> planEarlierBuild(const VariableKey &) override {
    return {};
  }
  bool mayBuildEarlier(const VariableKey &, const EarlierBuild &) override {
    return false;
  }
  std::vector<VariableKey> dependentsOf(const VariableKey &) override {
    return {};
  }

  const llvm::BitVector Only{1, true};
};

class TokenFuzzTest : public testing::Test {
protected:
  /// \p Parse returns how many constructs it has understood. It must find some
  /// in the samples, and the damage must change that number at times.
  void
  fuzz(llvm::function_ref<unsigned(const SourceFile &, SourceSet &)> Parse) {
    constexpr unsigned Rounds = 1000;
    auto Run = [&](const std::string &Text) {
      SCOPED_TRACE(Text);
      SourceSet Sources;
      Sources.add("/a.h", Text);
      return Parse(*Sources.file("/a.h"), Sources);
    };
    unsigned Understood = 0, Changed = 0;
    for (const char *Sample : Samples) {
      unsigned Sound = Run(Sample);
      Understood += Sound;
      for (unsigned Round = 0; Round < Rounds && !HasFailure(); ++Round)
        Changed += Run(damage(Sample)) != Sound;
    }
    EXPECT_GT(Understood, 0U);
    EXPECT_GT(Changed, 0U);
  }

private:
  size_t below(size_t Bound) { return Random() % Bound; }

  std::string damage(std::string Text) {
    for (size_t Count = 1 + below(6); Count > 0; --Count) {
      SourceFile File("", Text);
      if (File.tokens().empty())
        break;
      const Token &Victim = File.tokens()[below(File.tokens().size())];
      std::string Piece = Pieces[below(std::size(Pieces))] + std::string(" ");
      switch (below(12)) {
      case 0:
        Text.resize(Victim.End);
        break;
      case 1:
        Text.erase(0, Victim.Offset);
        break;
      case 2:
        Text.insert(Victim.Offset, Text.substr(below(Text.size()), below(40)));
        break;
      case 3:
      case 4:
      case 5:
        Text.erase(Victim.Offset, Victim.End - Victim.Offset);
        break;
      case 6:
      case 7:
        Text.replace(Victim.Offset, Victim.End - Victim.Offset, Piece);
        break;
      default:
        Text.insert(Victim.Offset, Piece);
      }
    }
    return Text;
  }

  std::mt19937 Random{
      GTEST_FLAG_GET(shuffle)
          ? unsigned(testing::UnitTest::GetInstance()->random_seed())
          : 1U};
};

/// The writers copy a span as one range of bytes.
bool isWithin(Span Part, Span Whole) {
  return !Part || (*Part.First && *Part.Last && Part.First <= Part.Last &&
                   Whole.holds(Part.First) && Whole.holds(Part.Last));
}

TEST_F(TokenFuzzTest, Links) {
  fuzz([](const SourceFile &File, SourceSet &Sources) {
    unsigned Pairs = 0, End = 0;
    for (const Token &Next : File.tokens()) {
      EXPECT_TRUE(End <= Next.Offset && Next.Offset < Next.End);
      End = Next.End;
      EXPECT_EQ(File.tokenAt(Next.Offset), &Next);
      EXPECT_TRUE(!*Next.Next || Next.Next > &Next);
      EXPECT_TRUE(!*Next.Prev || Next.Prev < &Next);
      EXPECT_TRUE(!*Next.Parent || Next.Parent < &Next);
      EXPECT_TRUE(!*Next.Partner || Next.opens() == (Next.Partner > &Next));
      EXPECT_TRUE(File.branchHolds(Next.Branch, Next.Branch));
      EXPECT_FALSE(File.branchesExclude(Next.Branch, Next.Branch));
      Pairs += Next.opens() && *Next.Partner;
    }
    Sources.includes("/a.h", "/map");
    Sources.pastedParts("count_");
    return Pairs;
  });
}

TEST_F(TokenFuzzTest, Syntax) {
  fuzz([](const SourceFile &File, SourceSet &) {
    unsigned Declared = 0;
    for (const Token &Next : File.tokens()) {
      EXPECT_LE(statementStart(&Next)->Offset, Next.Offset);
      if (!Next.isName())
        continue;
      EXPECT_LE(qualifierStart(&Next)->Offset, Next.Offset);
      if (const Token *Start = expressionStart(&Next))
        EXPECT_LE(Start->Offset, Next.Offset) << Next.Offset;
      EXPECT_GE(localScopeEnd(&Next).value_or(Next.End), Next.End);
      scopeOf(&Next);
      basesAt(&Next);
      isMacroParameter(&Next);
      Declared += isDeclared(&Next);
    }
    return Declared;
  });
}

TEST_F(TokenFuzzTest, Statements) {
  std::vector<MacroWord> Macros{{"API", false, {}}, {"M", true, {"static"}}};
  fuzz([&](const SourceFile &File, SourceSet &Sources) {
    unsigned Read = 0;
    for (const Token &Name : File.tokens()) {
      std::optional<Statement> Found;
      if (Name.isName())
        Found =
            readStatement({&Name, &Name}, nullptr, nullptr, Macros, Sources);
      if (!Found)
        continue;
      ++Read;
      for (Span Part :
           {Found->Whole, Found->Class, Found->Declarators, Found->Declarator,
            Found->Prefix, Found->Name, Found->Suffix, Found->Initializer})
        EXPECT_TRUE(isWithin(Part, Found->Whole)) << Name.Offset;
      for (const Specifier &Next : Found->Specifiers)
        EXPECT_TRUE(isWithin(Next.Tokens, Found->Whole)) << Name.Offset;
    }
    return Read;
  });
}

TEST_F(TokenFuzzTest, Functions) {
  fuzz([](const SourceFile &File, SourceSet &Sources) {
    unsigned Read = 0;
    for (const Token &Name : File.tokens()) {
      std::optional<exporter::FunctionText> Found;
      if (Name.isName() || Name.is("operator", "~"))
        Found = exporter::readFunction(&Name, Sources);
      if (!Found)
        continue;
      ++Read;
      for (Span Part : {Found->Whole, Found->Declarator, Found->Parameters,
                        Found->Qualifiers, Found->Suffix, Found->Body})
        EXPECT_TRUE(isWithin(Part, Found->Whole)) << Name.Offset;
    }
    return Read;
  });
}

TEST_F(TokenFuzzTest, Lookups) {
  std::map<FileIndex, FileUses> Surveys;
  for (const char *Scope : {"ns", "Pool"}) {
    VariableUses &Count = Surveys[0].Variables.emplace_back();
    Count.Name = "count";
    Count.Scope = {Scope};
    bool IsMember = Count.Scope.back() == "Pool";
    Count.set(Trait::Member, IsMember);
    Count.Declarations.emplace_back().Name = {"/a.h", IsMember ? 7U : 0U};
  }
  OneProgram Advice;
  ProgramUses Known(Surveys, Advice);
  fuzz([&](const SourceFile &, SourceSet &Sources) {
    unsigned Resolved = 0;
    Lookup Names("count", Known, Sources);
    for (const Token *Name : Names.tokens()) {
      Answer Found =
          isDeclared(Name) ? Names.declare(Name) : Names.resolve(Name, Name);
      Resolved += Found.Entities.size();
    }
    return Resolved;
  });
}

} // namespace
} // namespace firstuse::accessor
