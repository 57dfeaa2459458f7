firstuse_unittest(model SOURCES CatalogueTest.cpp ListTest.cpp USES model)
