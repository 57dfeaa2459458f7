//===- ExtractTest.cpp - From source to summary ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Serialize.h"
#include "test/unit/extract/Snippets.h"
#include "llvm/Support/raw_ostream.h"
#include <gmock/gmock.h>

using testing::HasSubstr;
using testing::Not;

namespace firstuse {
namespace {

std::string dump(const std::string &Source) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  print(Snippets(Source)[0], OS);
  return Text;
}

TEST(Extract, TellsDynamicFromConstantInitialization) {
  Snippets Code({"int f(); int a = f(); int b = 2 + 3; inline int c = f();"
                 "struct S { ~S(); }; S d; void g() { static int e = f(); }"});
  Code.link();
  EXPECT_TRUE(Code.variable("a").Facts->Dynamic);
  EXPECT_FALSE(Code.variable("b").Facts->Dynamic);
  EXPECT_EQ(Code.variable("c").Facts->Defined, DefinitionKind::Inline);
  EXPECT_TRUE(Code.variable("d").Destructor);
  EXPECT_FALSE(Code.variable("a").Facts->isLazy());
  EXPECT_TRUE(Code.variable("e").Facts->isLazy());
}

TEST(Extract, KeepsBranchesAndWhatTheyTest) {
  std::string Text = dump("void g(); void f(int *P) { if (P) g(); }");
  EXPECT_THAT(Text, HasSubstr("if %3 != 0"));
  EXPECT_THAT(Text, HasSubstr("if %3 == 0"));
  EXPECT_THAT(Text, HasSubstr(": call g"));
}

TEST(Extract, LeavesOutDeadAndUnevaluatedCode) {
  EXPECT_THAT(dump("int g(); int f() { if (false) g(); return sizeof(g()); }"),
              Not(HasSubstr("call g")));
}

TEST(Extract, ADiscardedNameIsNotRead) {
  EXPECT_THAT(dump("extern int X; void f() { (void)X; }"),
              Not(HasSubstr("read")));
  EXPECT_THAT(dump("extern int X; int f() { return X; }"),
              HasSubstr("read 0:&X"));
}

TEST(Extract, EndsLocalsAndMembers) {
  std::string Text = dump("struct A { ~A(); }; struct B { A Part; ~B() {} };"
                          "void f() { B Own; }");
  EXPECT_THAT(Text, HasSubstr("call B::~B"));
  EXPECT_THAT(Text, HasSubstr("call A::~A"));
}

TEST(Extract, MarksThePathsThatFail) {
  EXPECT_THAT(dump("void f(int N) { if (N) throw 1; f(N); }"),
              HasSubstr("aborts"));
}

TEST(Pool, KeepsAnInlineBodyOnce) {
  Snippets Code(
      {"#include \"/common.h\"\nint a() { return twice(1); }",
       "int before;\n#include \"/common.h\"\nint b() { return twice(2); }"});
  const Program &Whole = Code.link();
  ASSERT_EQ(Code[0].Functions.size(), 2U);
  auto First = llvm::to_vector(Code[0].Functions),
       Second = llvm::to_vector(Code[1].Functions);
  EXPECT_EQ(First.front(), Second.front());
  EXPECT_NE(First.back(), Second.back());
  EXPECT_EQ(Whole.routines().size(), 3U);
}

TEST(Pool, RestoresAPackAndRejectsEveryTruncation) {
  Snippets Code({"int fill(int *), seed; int table = seed ? fill(&seed) : 0;"});
  std::string Bytes =
      toBytes(Code[0].Storage->pack(manifestOf(Code[0]).Entries));
  EXPECT_EQ(toBytes(cantFail(fromBytes<Pack>(Bytes))), Bytes);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(errorToBool(
        fromBytes<Pack>(llvm::StringRef(Bytes).take_front(Size)).takeError()));
}

TEST(Pool, NamesAMissingDefinition) {
  Snippets Code({"int f() { return 1; }"});
  EXPECT_THAT(
      toString(
          std::make_shared<Pool>()->resolve(manifestOf(Code[0])).takeError()),
      HasSubstr("missing"));
}

} // namespace
} // namespace firstuse
