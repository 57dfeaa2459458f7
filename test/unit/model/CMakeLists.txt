firstuse_unittest(model SOURCES CatalogueTest.cpp USES model)
