//===- TokenParserTest.cpp - Reading C++ without a compiler ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/FunctionText.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using llvm::StringRef;

namespace firstuse::accessor {
namespace {

/// A file in which '^' marks one token.
struct Snippet {
  explicit Snippet(std::string Text) {
    unsigned Offset = Text.find('^');
    Sources.add("/a.h", Text.erase(Offset, 1));
    Marked = Sources.tokenAt({"/a.h", Offset});
  }

  std::optional<Statement> statement() {
    return readStatement({Marked, Marked}, nullptr, nullptr, {}, Sources);
  }
  std::optional<exporter::FunctionText> function() {
    return exporter::readFunction(Marked, Sources);
  }

  SourceSet Sources;
  const Token *Marked;
};

StringRef spelled(Span Tokens) {
  return Tokens.First->File->text().slice(Tokens.First->Offset,
                                          Tokens.Last->End);
}

TEST(Tokens, TellKeywordsFromNames) {
  SourceFile Keywords("", "static_cast concept co_await char8_t wchar_t bool "
                          "and requires nullptr asm __attribute__");
  for (const Token &Next : Keywords.tokens())
    EXPECT_EQ(Next.Kind, TokenKind::Keyword) << Next.Text.str();
  SourceFile Names("", "final module import typeof restrict half _Float16");
  for (const Token &Next : Names.tokens())
    EXPECT_EQ(Next.Kind, TokenKind::Name) << Next.Text.str();
}

TEST(Tokens, NestEachBranchFromTheCodeBeforeIt) {
  Snippet Code("#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}\nint ^x;");
  EXPECT_FALSE(*Code.Marked->Parent);
}

TEST(Includes, AreDirectivesOnly) {
  SourceSet Sources;
  Sources.add("/a.cpp", "/*\n#include \"b.h\"\n*/\n#if 0\n"
                        "# /* why */ include <lib/c.h>\n#endif\n");
  Sources.add("/b.h", "");
  Sources.add("/include/lib/c.h", "#include \"../d.h\"");
  Sources.add("/include/d.h", "");
  EXPECT_FALSE(Sources.includes("/a.cpp", "/b.h"));
  EXPECT_TRUE(Sources.includes("/a.cpp", "/include/d.h"));
}

TEST(Syntax, TellsDeclarationsFromUses) {
  for (const char *Text :
       {"T ^x;", "a::B<int> *const ^x = 0;", "int a, *b, ^x;",
        "enum { a, ^x };", "auto [a, ^x] = f();", "void f(T &^x) {}",
        "int *__restrict ^x;"})
    EXPECT_TRUE(isDeclared(Snippet(Text).Marked)) << Text;
  for (const char *Text : {"return a * ^x;", "f(a, ^x);", "int a = ^x;",
                           "T all[] = {a, &^x, b};", "#define M ^x"})
    EXPECT_FALSE(isDeclared(Snippet(Text).Marked)) << Text;
}

TEST(Syntax, ReadsALongTableOfAddresses) {
  std::string Text = "T *all[] = {";
  for (unsigned I = 0; I < 100; ++I)
    Text += "&a, ";
  EXPECT_FALSE(isDeclared(Snippet(Text + "&^x, 0};").Marked));
}

TEST(Syntax, FindsTheScope) {
  Snippet Code("namespace a { namespace { int B::f() { return ^x; } } }");
  Scope Around = scopeOf(Code.Marked);
  EXPECT_EQ(llvm::join(Around.Path, "::"), "a::B");
  EXPECT_TRUE(Around.InFunction);
  EXPECT_TRUE(Around.InUnnamedNamespace);
  EXPECT_FALSE(Around.InClass);
}

TEST(Statement, SplitsOneDeclarator) {
  Snippet Code("static const T<A, B> a, *const ns::^x[2] = {b, c}, d;");
  std::optional<Statement> Found = Code.statement();
  ASSERT_TRUE(Found);
  EXPECT_TRUE(Found->says("static"));
  EXPECT_EQ(spelled(Found->Specifiers.back().Tokens), "T<A, B>");
  EXPECT_EQ(spelled(Found->Prefix), "*const");
  EXPECT_EQ(spelled(Found->Suffix), "[2]");
  EXPECT_EQ(spelled(Found->Initializer), "= {b, c}");
}

TEST(Statement, FailsIfItsStructureIsHidden) {
  for (const char *Text : {"T\n#if A\nconst\n#endif\n^x;", "T ^x = {1;"})
    EXPECT_FALSE(Snippet(Text).statement()) << Text;
}

TEST(FunctionText, SplitsADefinition) {
  Snippet Code("inline auto C::^get(int a = 1) const -> T & { return t; }");
  std::optional<exporter::FunctionText> Found = Code.function();
  ASSERT_TRUE(Found);
  EXPECT_TRUE(Found->has(exporter::ModifierKind::Inline));
  EXPECT_EQ(spelled(Found->Declarator), "C::get");
  EXPECT_EQ(spelled(Found->Qualifiers), "const");
  EXPECT_EQ(spelled(Found->Suffix), "-> T &");
  EXPECT_EQ(spelled(Found->Body), "{ return t; }");
}

TEST(FunctionText, FailsIfItsStructureIsHidden) {
  for (const char *Text : {"int ^f() {\n#define A\n}", "int ^f() {"})
    EXPECT_FALSE(Snippet(Text).function()) << Text;
}

} // namespace
} // namespace firstuse::accessor
