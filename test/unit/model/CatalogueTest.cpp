//===- CatalogueTest.cpp - Names, options and stored summaries ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Catalogue.h"
#include "checks/model/Serialize.h"
#include "test/unit/model/Sketch.h"
#include <gmock/gmock.h>

using namespace llvm;
using testing::HasSubstr;

namespace firstuse {
namespace {

TEST(Settings, AnExceptionWinsOverAGlob) {
  Settings Options;
  cantFail(Options.set("check.Names", " ::app::*; -app::Hidden ;"));
  const NameSet &Names = Options.names("check", "Names");
  EXPECT_TRUE(Names.contains("app::Shown"));
  EXPECT_FALSE(Names.contains("app::Hidden"));
  EXPECT_FALSE(Names.contains("other::Shown"));
  EXPECT_TRUE(Options.names("check", "Unset").empty());
}

TEST(Settings, ABadGlobNamesItsOption) {
  EXPECT_THAT(toString(Settings().set("check.Names", "a[")),
              HasSubstr("check.Names: 'a['"));
}

TEST(Catalogue, TellsDeviceCallsFromHelpers) {
  Settings Options;
  Catalogue Known(Options);
  for (StringRef Name : {"cudaMalloc", "cuInit", "hipblasCreate",
                         "ncclCommInitAll", "rocblas_sgemm", "nvrtcVersion"})
    EXPECT_TRUE(Known.isDeviceApi(Name)) << Name.str();
  for (StringRef Name : {"cudaGetErrorString", "cuCadd", "curl_easy_init",
                         "cube", "app::cudaMalloc"})
    EXPECT_FALSE(Known.isDeviceApi(Name)) << Name.str();
}

TEST(Archive, RestoresASummaryAndRejectsEveryTruncation) {
  Sketch File("a.cpp");
  File.global("table", {File.call("fill", {File.address("seed", 1)})});
  std::string Bytes = toBytes(File.Facts);

  Summary Restored = cantFail(fromBytes<Summary>(Bytes));
  std::string Text;
  raw_string_ostream OS(Text);
  print(Restored, OS);
  EXPECT_THAT(Text, HasSubstr("call fill 1:&seed"));
  EXPECT_EQ(toBytes(Restored), Bytes);

  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(errorToBool(
        fromBytes<Summary>(StringRef(Bytes).take_front(Size)).takeError()));
}

} // namespace
} // namespace firstuse
