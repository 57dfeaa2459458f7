//===- Progress.cpp - A counter for terminals -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Progress.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace std::chrono;

namespace firstuse {

constexpr StringLiteral EraseLine = "\r\x1B[K";

Progress::Progress(std::size_t Total)
    : Total(Total), Visible(Total > 0 && errs().has_colors()),
      Start(steady_clock::now()) {
  show();
}

Progress::~Progress() {
  if (Visible)
    errs() << EraseLine;
}

void Progress::advance() {
  ++Done;
  show();
}

void Progress::show() const {
  if (!Visible)
    return;
  errs() << EraseLine << "firstuse: parsed " << Done << " of " << Total;
  if (Done == 0)
    return;
  auto Left =
      ceil<seconds>((steady_clock::now() - Start) / Done * (Total - Done));
  if (Left >= minutes(2))
    errs() << ", about " << round<minutes>(Left).count() << " min left";
  else
    errs() << ", about " << Left.count() << " s left";
}

} // namespace firstuse
