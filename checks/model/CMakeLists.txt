firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/catalogue.txt Catalogue)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/devices.txt Devices)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/effects.txt Effects)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/libraries/kokkos.model KokkosModel)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/libraries/opencv.model OpenCvModel)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/libraries/pytorch.model PyTorchModel)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/libraries/rmm.model RmmModel)
firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/libraries/runtimes.model RuntimesModel)
firstuse_library(model PCH llvm
  SOURCES
    Catalogue.cpp
    LibraryModel.cpp
    LibraryName.cpp
    Pool.cpp
    Progress.cpp
    Settings.cpp
    Source.cpp
    Summary.cpp)
