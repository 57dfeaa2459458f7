// Owners that hide the type of what they own, and compile faster than the standard ones.
#pragma once

struct Part {
  virtual ~Part() {}
};

// As std::unique_ptr<Part>.
class Owned {
public:
  explicit Owned(Part *Given = nullptr) : Held(Given) {}
  Owned(Owned &&Other) : Held(Other.Held) { Other.Held = nullptr; }
  Owned &operator=(Owned &&Other) {
    delete Held;
    Held = Other.Held;
    Other.Held = nullptr;
    return *this;
  }
  ~Owned() { delete Held; }

private:
  Part *Held;
};

// As std::any, which keeps a function to destroy its object with.
class Erased {
public:
  Erased() : Held(nullptr), Destroy(nullptr) {}
  template <class T> explicit Erased(T *Given) : Held(Given), Destroy(destroy<T>) {}
  Erased(Erased &&Other) : Held(Other.Held), Destroy(Other.Destroy) { Other.Held = nullptr; }
  Erased &operator=(Erased &&Other) {
    clear();
    Held = Other.Held;
    Destroy = Other.Destroy;
    Other.Held = nullptr;
    return *this;
  }
  ~Erased() { clear(); }

private:
  template <class T> static void destroy(void *Object) { delete static_cast<T *>(Object); }
  void clear() {
    if (Held)
      Destroy(Held);
  }

  void *Held;
  void (*Destroy)(void *);
};

// A copy takes it over, so of all the copies of an object only the last one has it.
struct Baton {
  Baton() : IsHeld(true) {}
  Baton(const Baton &Other) : IsHeld(Other.IsHeld) { Other.IsHeld = false; }
  mutable bool IsHeld;
};
