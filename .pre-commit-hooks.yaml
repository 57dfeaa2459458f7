# firstuse must be on PATH, and the project configured. See docs/ci.md.
- id: firstuse
  name: firstuse
  description: Find faults of static initialization and destruction.
  entry: firstuse check
  language: system
  # Sources, headers, and what decides which of them are built or reported.
  files: (?i)\.([ch](|p|pp|xx|\+\+)|cc|hh|cppm|ixx|cuh?|hip|mm|in[cl]|[it]pp|[it]cc|txx|def|cmake|clang-tidy|firstuse-baseline)$|(^|/)(include/(.*/)?[^/.]+|CMakeLists\.txt|meson\.build)$
  # A change in one file can make a hazard of a variable in another.
  pass_filenames: false
