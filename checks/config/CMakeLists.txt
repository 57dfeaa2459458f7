firstuse_library(config SOURCES NoLint.cpp ThirdParty.cpp TidyOptions.cpp USES rules)
