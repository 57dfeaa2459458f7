// A library that comes prebuilt: firstuse sees this header, and no source.
#pragma once

namespace vendor {

// Each of these stores its arguments in a slot, for report() to use.
void keepBytes(int Slot, const void *Bytes, unsigned long Count);
void keepObject(int Slot, const void *Object, int (*Read)(const void *));
void keepCallback(int Slot, void (*Callback)());

void report(int Slot);
void reportAtExit(int Slot);

struct Session {
  int Slot;
  ~Session(); // Calls report().
};

void callNow(void (*Callback)());
// Keeps nothing.
int checksum(const void *Bytes, unsigned long Count);

} // namespace vendor
