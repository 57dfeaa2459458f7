//===- Stubs.cpp - Code that notes a call and passes it on ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is the one part of the probe that is written for x86-64.
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/probe/Stubs.h"
#include <atomic>
#include <cstdint>
#include <cstring>
#include <sys/mman.h>

// Takes the stub in r11. Keeps the registers that can hold arguments, and
// leaves the stack as the caller made it, so the target sees the same call.
asm(R"(
  .pushsection .text
  .type firstuseEnterStub, @function
firstuseEnterStub:
  .cfi_startproc
  endbr64
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r11
  push %\register
  .endr
  and $-16, %rsp
  sub $128, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\number, 16 * \number(%rsp)
  .endr
  mov %r11, %rdi
  lea 8(%rbp), %rsi
  call firstuseNoteCall
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16 * \number(%rsp), %xmm\number
  .endr
  lea -64(%rbp), %rsp
  .irp register, r11, r9, r8, rcx, rdx, rsi, rdi, rax
  pop %\register
  .endr
  pop %rbp
  .cfi_def_cfa %rsp, 8
  jmp *24(%r11)
  .cfi_endproc
  .size firstuseEnterStub, . - firstuseEnterStub
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] void firstuseEnterStub();

namespace firstuse::trace {
namespace {

/// The stubs of one library follow it in memory. They are never unmapped.
struct StubBlock {
  const StubBlock *Next;
  std::size_t Count;

  const Stub *stubs() const { return reinterpret_cast<const Stub *>(this + 1); }
};

static_assert(offsetof(Stub, Entry) == 16 && offsetof(Stub, Target) == 24,
              "the machine code has these offsets");

} // namespace

static std::atomic<const StubBlock *> Blocks;

/// Every program with a kernel registers it at load, thousands of times in a
/// large one. The tool tells the rest apart by its catalogue.
static bool mayBeDeviceCall(const char *Name) {
  return Name &&
         (Name[0] != '_' || (Name[1] == '_' && !std::strstr(Name, "egister")));
}

bool installStubs(Exports &Runtime) {
  if (!Runtime.detach())
    return false;
  std::size_t Size = sizeof(StubBlock) + Runtime.size() * sizeof(Stub);
  void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    return false;
  auto *Block = static_cast<StubBlock *>(Memory);
  *Block = {Blocks, Runtime.size()};
  auto *Stubs = reinterpret_cast<Stub *>(Block + 1);
  for (std::size_t I = 0; I < Runtime.size(); ++I)
    Stubs[I] = {{
                    0xF3,
                    0x0F,
                    0x1E,
                    0xFA, // endbr64
                    0x4C,
                    0x8D,
                    0x1D,
                    0xF5,
                    0xFF,
                    0xFF,
                    0xFF, // r11 = the stub
                    0x41,
                    0xFF,
                    0x63,
                    0x10, // jmp *16(%r11)
                },
                firstuseEnterStub,
                Runtime.address(I),
                Runtime.functionName(I)};
  if (mprotect(Memory, Size, PROT_READ | PROT_EXEC) != 0)
    return false;
  Blocks = Block;
  for (std::size_t I = 0; I < Runtime.size(); ++I)
    if (mayBeDeviceCall(Stubs[I].Name))
      Runtime.redirect(I, &Stubs[I]);
  return true;
}

const Stub *stubAt(const void *Address) {
  for (const StubBlock *Block = Blocks; Block; Block = Block->Next) {
    std::uintptr_t Offset = reinterpret_cast<std::uintptr_t>(Address) -
                            reinterpret_cast<std::uintptr_t>(Block->stubs());
    if (Offset < Block->Count * sizeof(Stub) && Offset % sizeof(Stub) == 0)
      return static_cast<const Stub *>(Address);
  }
  return nullptr;
}

} // namespace firstuse::trace
