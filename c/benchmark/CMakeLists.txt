# Benchmarks of an installed touchproof. docs/performance.md has the commands and the method.
cmake_minimum_required(VERSION 3.20)
project(touchproof_benchmarks C CXX)
set(CMAKE_CXX_STANDARD 17)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(touchproof REQUIRED)
find_package(fcl REQUIRED)
find_package(ompl REQUIRED)
find_package(urdfdom REQUIRED)

add_executable(call_cost call_cost.c)
target_link_libraries(call_cost PRIVATE touchproof::touchproof m)

add_executable(plan plan.cpp)
target_include_directories(plan SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS} ${urdfdom_INCLUDE_DIRS})
target_link_libraries(plan PRIVATE touchproof::touchproof fcl ${OMPL_LIBRARIES} ${urdfdom_LIBRARIES})
