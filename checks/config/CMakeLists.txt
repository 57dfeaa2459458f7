firstuse_library(config SOURCES NoLint.cpp TidyOptions.cpp USES rules)
