# Defines touchproof::touchproof and touchproof::static. Further arguments go to add_library.
function(touchproof_import headers folder shared_name system_libraries)
  add_library(touchproof::touchproof SHARED IMPORTED ${ARGN})
  set_target_properties(touchproof::touchproof PROPERTIES
    IMPORTED_LOCATION "${folder}/${shared_name}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  if(APPLE)
    set_target_properties(touchproof::touchproof PROPERTIES IMPORTED_SONAME "@rpath/${shared_name}")
  else()
    set_target_properties(touchproof::touchproof PROPERTIES IMPORTED_SONAME "${shared_name}")
  endif()

  add_library(touchproof::static STATIC IMPORTED ${ARGN})
  set_target_properties(touchproof::static PROPERTIES
    IMPORTED_LOCATION "${folder}/libtouchproof.a"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_LINK_LIBRARIES "${system_libraries}")
endfunction()
