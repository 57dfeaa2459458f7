//===- Progress.cpp - A counter for terminals -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Progress.h"
#include "llvm/Support/raw_ostream.h"
#include <utility>

using namespace llvm;
using namespace std::chrono;

namespace firstuse {

constexpr StringLiteral EraseLine = "\r\x1B[K";
constexpr milliseconds Interval(100);

static bool IsVisible = false;
static Progress *Innermost = nullptr;

void Progress::setVisible(bool Visible) { IsVisible = Visible; }

void Progress::erase() {
  if (IsVisible)
    errs() << EraseLine;
}

Progress::Progress(const Twine &Phase, std::size_t Total)
    : Outer(std::exchange(Innermost, this)), Phase(Phase.str()), Total(Total),
      Start(steady_clock::now()) {
  if (IsVisible)
    show();
}

Progress::~Progress() {
  Innermost = Outer;
  if (IsVisible && Outer)
    Outer->show();
  else
    erase();
}

void Progress::advance() {
  ++Done;
  if (IsVisible && steady_clock::now() - Shown >= Interval)
    show();
}

void Progress::show() {
  Shown = steady_clock::now();
  // In one write, or the line would flicker.
  buffer_ostream Line(errs());
  Line << EraseLine << "firstuse: " << Phase;
  if (Done > 0 || Total > 0)
    Line << ": " << Done;
  if (Total > 0)
    Line << " of " << Total;
  if (Done == 0 || Done >= Total)
    return;
  auto Left = ceil<seconds>((Shown - Start) / Done * (Total - Done));
  if (Left >= minutes(2))
    Line << ", about " << round<minutes>(Left).count() << " min left";
  else
    Line << ", about " << Left.count() << " s left";
}

} // namespace firstuse
