# Builds the library with Cargo, and installs it with its headers. docs/c.md is the manual.
cmake_minimum_required(VERSION 3.20)

file(STRINGS ../Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(touchproof VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(TOUCHPROOF_CARGO cargo HINTS $ENV{HOME}/.cargo/bin REQUIRED)
set(TOUCHPROOF_CARGO_PROFILE release CACHE STRING "Cargo's profile, whatever the build type is")
set(TOUCHPROOF_CARGO_TARGET_DIR ${PROJECT_BINARY_DIR}/cargo CACHE PATH "Where Cargo builds")
set(TOUCHPROOF_CARGO_OPTIONS "" CACHE STRING "More options for cargo build, such as --offline")

string(REGEX REPLACE "^dev$" debug profile_folder ${TOUCHPROOF_CARGO_PROFILE})
set(built ${TOUCHPROOF_CARGO_TARGET_DIR}/${profile_folder}/libtouchproof_c)
set(built_shared ${built}${CMAKE_SHARED_LIBRARY_SUFFIX})
set(link_name libtouchproof${CMAKE_SHARED_LIBRARY_SUFFIX})

# build.rs writes the same name into the shared library. The system's libraries are those of Rust's standard library.
if(APPLE)
  set(shared_name libtouchproof.0.dylib)
  set(system_libraries -liconv)
elseif(UNIX)
  set(shared_name libtouchproof.so.0)
  set(system_libraries -lpthread -ldl -lm -lrt -lutil)
else()
  message(FATAL_ERROR "This project builds on Unix. Elsewhere, run: cargo build --release -p touchproof-c")
endif()

set(library_folder ${PROJECT_BINARY_DIR}/lib)
add_custom_target(touchproof_cargo ALL
  COMMAND ${TOUCHPROOF_CARGO} build --locked --lib --profile ${TOUCHPROOF_CARGO_PROFILE}
          --target-dir ${TOUCHPROOF_CARGO_TARGET_DIR} ${TOUCHPROOF_CARGO_OPTIONS}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${library_folder}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built_shared} ${library_folder}/${shared_name}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}.a ${library_folder}/libtouchproof.a
  COMMAND ${CMAKE_COMMAND} -E create_symlink ${shared_name} ${library_folder}/${link_name}
  BYPRODUCTS ${library_folder}/${shared_name} ${library_folder}/libtouchproof.a
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  USES_TERMINAL VERBATIM)

# For a project that takes this one in by add_subdirectory or FetchContent.
include(cmake/targets.cmake)
touchproof_import(${PROJECT_SOURCE_DIR}/include ${library_folder} ${shared_name} "${system_libraries}" GLOBAL)
add_dependencies(touchproof::touchproof touchproof_cargo)
add_dependencies(touchproof::static touchproof_cargo)

# Both kinds of package file find the rest from their own place, so an installed prefix can be moved.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/touchproof)
configure_package_config_file(cmake/touchproofConfig.cmake.in touchproofConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(touchproofConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " " system_flags)
configure_file(cmake/touchproof.pc.in touchproof.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY ${library_folder}/ TYPE LIB USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_BINARY_DIR}/touchproofConfig.cmake ${PROJECT_BINARY_DIR}/touchproofConfigVersion.cmake
  cmake/targets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/touchproof.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ../LICENSE-APACHE ../LICENSE-MIT DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/touchproof)
