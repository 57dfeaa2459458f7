firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/catalogue.txt Catalogue)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/devices.txt Devices)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/effects.txt Effects)
firstuse_library(model
  SOURCES
    Catalogue.cpp
    LibraryName.cpp
    Pool.cpp
    Settings.cpp
    Summary.cpp)
