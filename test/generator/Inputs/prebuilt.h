// Generating code for these took half of each compile, so it is done once a run.
// Only the builds include this file; firstuse sees the plain templates.
#include <support.h> // The copy in the program's folder.

#ifndef EXTERN
#define EXTERN extern
#endif

EXTERN template class Box<int>;
EXTERN template int digest(const List &);
EXTERN template List make(int);
