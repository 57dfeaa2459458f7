//===- Components.cpp - A graph, bottom-up --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Components.h"
#include "llvm/ADT/SCCIterator.h"
#include <deque>

using namespace llvm;

namespace firstuse {
namespace {

struct Vertex {
  std::uint32_t Id;
  SmallVector<Vertex *, 2> Successors;
};

struct VertexTraits {
  using NodeRef = Vertex *;
  using ChildIteratorType = Vertex **;

  static NodeRef getEntryNode(Vertex *Start) { return Start; }
  // NOLINTBEGIN(readability-identifier-naming): GraphTraits has these names.
  static ChildIteratorType child_begin(NodeRef V) {
    return V->Successors.begin();
  }
  static ChildIteratorType child_end(NodeRef V) { return V->Successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

void forEachComponent(
    std::uint32_t Start,
    function_ref<void(std::uint32_t, VertexVisitor)> Successors,
    function_ref<void(ArrayRef<std::uint32_t>, bool)> Visit) {
  std::deque<Vertex> Graph{{Start, {}}};
  SmallDenseMap<std::uint32_t, Vertex *> Known{{Start, &Graph.front()}};
  for (size_t Next = 0; Next < Graph.size(); ++Next)
    Successors(Graph[Next].Id, [&](std::uint32_t Id) {
      Vertex *&Target = Known[Id];
      if (!Target)
        Target = &Graph.emplace_back(Vertex{Id, {}});
      Graph[Next].Successors.push_back(Target);
    });
  for (auto Each = scc_iterator<Vertex *, VertexTraits>::begin(&Graph.front());
       !Each.isAtEnd(); ++Each) {
    SmallVector<std::uint32_t> Members;
    for (const Vertex *Member : *Each)
      Members.push_back(Member->Id);
    Visit(Members, Each.hasCycle());
  }
}

} // namespace firstuse
