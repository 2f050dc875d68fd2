# Tests of an installed touchproof, under AddressSanitizer. .ci/c builds and runs them.
cmake_minimum_required(VERSION 3.20)
project(touchproof_tests C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(touchproof 0.1 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(ompl REQUIRED)
find_package(Python3 REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -Wall -Wextra -Wpedantic -Wshadow -Werror)
add_link_options(${sanitizers})
get_filename_component(examples ../../examples ABSOLUTE)
add_compile_definitions(EXAMPLES="${examples}")
include_directories(.)

# The compiler would keep its warnings about installed headers to itself.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
include_directories(SYSTEM ${EIGEN3_INCLUDE_DIRS} ${OMPL_INCLUDE_DIRS})

function(add_check source)
  string(MAKE_C_IDENTIFIER ${source} name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN} m Threads::Threads)
  add_test(NAME ${source} COMMAND ${name})
endfunction()

get_target_property(headers touchproof::touchproof INTERFACE_INCLUDE_DIRECTORIES)
add_custom_command(OUTPUT misuse.c
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/misuse.py ${headers}/touchproof.h misuse.c
  DEPENDS misuse.py ${headers}/touchproof.h)

foreach(source batches.c files.c layout.c misuse.c robots.c scenes.c worlds.c wrapper.cpp)
  add_check(${source} touchproof::touchproof)
endforeach()
add_check(pairs.c touchproof::static)
add_check(ompl.cpp touchproof::touchproof ${OMPL_LIBRARIES})
