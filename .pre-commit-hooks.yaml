# firstuse must be on PATH, and the project configured. See docs/ci.md.
- id: firstuse
  name: firstuse
  description: Find faults of static initialization and destruction.
  entry: firstuse check
  language: system
  files: \.(c|cc|cpp|cxx|cu|hip|h|hh|hpp|hxx|cuh|inc|inl)$
  # A change in one file can make a hazard of a variable in another.
  pass_filenames: false
