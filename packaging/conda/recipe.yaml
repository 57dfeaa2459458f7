# For rattler-build; `./dev package` runs it. variants.yaml chooses the LLVM.
package:
  name: firstuse
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  string: llvm${{ llvm }}_h${{ hash }}_0
  script:
    - cmake -S . -B build -G Ninja ${CMAKE_ARGS} -DFIRSTUSE_LLVM=${{ llvm }} -DFIRSTUSE_PCH=ON
      -DLLVM_DIR="${PREFIX}/lib/cmake/llvm"
    - cmake --build build --parallel "${CPU_COUNT}"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
  host:
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - libclang-cpp ${{ llvm }}.*
  run:
    # The clang-tidy that loads the plugin, and Clang's own headers, such as <stddef.h>.
    - ${{ pin_compatible('clang-tools', upper_bound='x.x') }}
    - ${{ pin_compatible('clang-' ~ llvm, upper_bound='x.x') }}
    # It reads the link commands of a Ninja build.
    - ninja

tests:
  - script:
      # The build folder may lie in a checkout, whose .clang-tidy and sources would count.
      - cd "$(mktemp --directory)"
      - printf 'int next();\nextern int Limit;\nint Twice = 2 * Limit;\nint Limit = next();\n' > a.cpp
      - firstuse tidy a.cpp -- | grep firstuse-init-order
      - firstuse fix a.cpp --
      - grep 'Limit()' a.cpp

about:
  summary: Finds and fixes faults of static initialization and destruction in C++, CUDA and HIP
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
