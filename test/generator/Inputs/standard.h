#pragma once
#include <string>
#include <vector>

typedef std::vector<int> List;
