// What every generated program can call.
#pragma once
#include "containers.h"

extern "C" int printf(const char *, ...);
extern "C" int atexit(void (*)()) noexcept;

// main() changes it first of all, so a late initializer sees another value.
extern int Knob;

inline int show(int Tag, int Value) {
  printf("%d: %d\n", Tag, Value);
  return Value;
}

inline int digest(int Value) { return Value; }
template <class T> int digest(const T &Values) {
  int Sum = 1;
  for (int Value : Values)
    Sum = (Sum * 31 + Value) % 9973;
  return Sum;
}

template <class T> T make(int Value) { return T(2, Value % 100); }

template <class T> struct IsReference { enum { Value = 0 }; };
template <class T> struct IsReference<T &> { enum { Value = 1 }; };

struct Derived : List {
  using List::List;
};

struct Bundle {
  List Items;
  int Tag;
};

// Its destruction shows, so it may be neither dropped nor moved.
struct Loud : List {
  using List::List;
  ~Loud() { show(0, digest(*this)); }
};
