cmake_minimum_required(VERSION 3.20)
project(touchproof_examples CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(touchproof REQUIRED)
find_package(ompl REQUIRED)

add_executable(plan_with_ompl plan_with_ompl.cpp)
target_include_directories(plan_with_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
target_link_libraries(plan_with_ompl PRIVATE touchproof::touchproof ${OMPL_LIBRARIES})
