cmake_minimum_required(VERSION 3.20)
project(sample CXX)
add_executable(app main.cpp limit.cpp old.cpp)
