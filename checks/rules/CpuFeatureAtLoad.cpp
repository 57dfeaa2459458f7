//===- CpuFeatureAtLoad.cpp - Wide code before any test of the CPU --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/CpuFeatures.h"
#include "checks/analysis/Paths.h"
#include "checks/rules/Rule.h"

namespace firstuse {

void checkCpuFeatureAtLoad(RuleContext &Context) {
  const Program &Whole = Context.Whole;
  for (const WideInitializer &Wide : findWideInitializers(Context.Effects)) {
    Finding *New = isTestRegistration(*Wide.Start)
                       ? nullptr
                       : Context.report(*Wide.Start->Code);
    if (!New)
      continue;
    New->Root = describeRoot(Whole, *Wide.Start);
    New->Message =
        New->Root + " can run " + Wide.Feature +
        " instructions at load, before any test of the CPU; the rest of " +
        quote(Whole.layout().units()[Wide.Binary].Name) +
        " is built without them";
    New->Cause = {Whole.summary(Wide.Start->file()).source(), Wide.Feature};
    if (Wide.Code != Wide.Start->Code && Wide.Code->Body->Where.File)
      New->Path.push_back({Whole.locate(*Wide.Code),
                           "it runs " + quote(Whole.name(Wide.Code->Id)) +
                               ", which its file compiles with " +
                               Wide.Feature});

    const Variable *Owner = Wide.Start->owner();
    const char *Advice = "move it to a file that is built without that feature";
    if (!Owner) {
      New->NotFixed = {"a constructor function has no first use to wait for",
                       Advice, std::nullopt};
      continue;
    }
    llvm::ArrayRef<Site> Uses = Whole.mentions(Owner->Id);
    if (const Site *Plain = llvm::find_if(
            Uses,
            [&](Site Each) {
              return !Each.Code->Body->Inline && Each.isInProject() &&
                     !hasFeature(Whole, Each.Code->File, Wide.Feature);
            });
        Plain != Uses.end() &&
        Owner->Facts->Defined == DefinitionKind::Single) {
      New->NotFixed = {"code that runs on any CPU uses it, and would build it",
                       Advice, Whole.locate(*Plain)};
      continue;
    }
    FixGoal Goal{/*Reorders=*/true, /*Defers=*/true};
    Goal.KeepsValue = true;
    New->Fix = LazyAccessorFix{Goal};
    if (mayBeConstant(*Owner, Context.Effects))
      New->Smaller = ConstantFix();
  }
}

} // namespace firstuse
