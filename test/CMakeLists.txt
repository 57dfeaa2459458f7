enable_testing()
# Lets ctest run from the top of the build folder too.
file(WRITE ${PROJECT_BINARY_DIR}/CTestTestfile.cmake "subdirs(test)\n")

add_subdirectory(unit)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(FIRSTUSE_LIT NAMES lit lit.py REQUIRED
             HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit
         COMMAND ${FIRSTUSE_LIT} --verbose ${CMAKE_CURRENT_BINARY_DIR})
# lit runs its tests in parallel by itself.
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 1800)
