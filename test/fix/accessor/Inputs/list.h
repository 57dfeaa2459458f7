// A container that compiles much faster than the standard ones.
#pragma once
#include <initializer_list>
#include <stdio.h>

template <class T> class Vector {
public:
  typedef T value_type;
  typedef T *iterator;
  typedef const T *const_iterator;
  typedef unsigned size_type;

  Vector() : Items(new T[16]()), Count(0) {}
  explicit Vector(unsigned Size, T Value = T()) : Vector() {
    while (Size--)
      push_back(Value);
  }
  Vector(std::initializer_list<T> From) : Vector() {
    for (const T &Item : From)
      push_back(Item);
  }
  Vector(const Vector &From) : Vector() { *this = From; }
  Vector &operator=(const Vector &From) {
    Count = 0;
    for (const T &Item : From)
      push_back(Item);
    return *this;
  }
  ~Vector() { delete[] Items; }

  void push_back(T Item) { Items[Count++] = Item; }
  unsigned size() const noexcept { return Count; }
  bool empty() const { return Count == 0; }
  T &operator[](unsigned At) { return Items[At]; }
  const T &operator[](unsigned At) const { return Items[At]; }
  T *begin() { return Items; }
  T *end() { return Items + Count; }
  const T *begin() const { return Items; }
  const T *end() const { return Items + Count; }

private:
  T *Items;
  unsigned Count;
};

typedef Vector<int> List;

inline void show(long Number) { printf("%ld\n", Number); }
inline void show(const List &Numbers) {
  for (int Number : Numbers)
    printf("%d ", Number);
  printf("(%u)\n", Numbers.size());
}
