#include "vendor.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace vendor {

static struct {
  const void *Address;
  unsigned long Count;
  int (*Read)(const void *);
  void (*Callback)();
} Slots[1024];

void keepBytes(int Slot, const void *Bytes, unsigned long Count) {
  Slots[Slot].Address = Bytes;
  Slots[Slot].Count = Count;
}

void keepObject(int Slot, const void *Object, int (*Read)(const void *)) {
  Slots[Slot].Address = Object;
  Slots[Slot].Read = Read;
}

void keepCallback(int Slot, void (*Callback)()) { Slots[Slot].Callback = Callback; }

void report(int Slot) {
  const auto &Kept = Slots[Slot];
  if (Kept.Callback)
    Kept.Callback();
  else
    printf("%d: %d\n", Slot,
           Kept.Read ? Kept.Read(Kept.Address) : checksum(Kept.Address, Kept.Count));
}

void reportAtExit(int Slot) {
  on_exit([](int, void *Slot) { report(intptr_t(Slot)); }, (void *)intptr_t(Slot));
}

Session::~Session() { report(Slot); }

void callNow(void (*Callback)()) { Callback(); }

int checksum(const void *Bytes, unsigned long Count) {
  // AddressSanitizer checks memcpy even in code that was built without it.
  unsigned char Copy[1024];
  if (Count)
    memcpy(Copy, Bytes, Count);
  int Sum = 0;
  while (Count--)
    Sum += Copy[Count];
  return Sum;
}

} // namespace vendor
