//===- CatalogueTest.cpp - Names, options and stored summaries ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Catalogue.h"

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
  for (StringRef Name :
       {"cudaMalloc", "cuInit", "hipblasCreate", "ncclCommInitAll",
        "rocblas_sgemm", "nvrtcCompileProgram"})
    EXPECT_TRUE(Known.isDeviceApi(Name)) << Name.str();
  for (StringRef Name : {"cudaGetErrorString", "cuCadd", "curl_easy_init",
                         "cube", "app::cudaMalloc"})
    EXPECT_FALSE(Known.isDeviceApi(Name)) << Name.str();
}

} // namespace
} // namespace firstuse
