# Gives the targets muro::muro, the shared library, and muro::static.

if(NOT TARGET muro::muro)
  get_filename_component(_muro "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)

  add_library(muro::muro SHARED IMPORTED)
  set_target_properties(muro::muro PROPERTIES
    IMPORTED_LOCATION "${_muro}/lib/libmuro${CMAKE_SHARED_LIBRARY_SUFFIX}"
    INTERFACE_INCLUDE_DIRECTORIES "${_muro}/include")

  add_library(muro::static STATIC IMPORTED)
  set_target_properties(muro::static PROPERTIES
    IMPORTED_LOCATION "${_muro}/lib/libmuro.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_muro}/include"
    INTERFACE_LINK_LIBRARIES "Threads::Threads;${CMAKE_DL_LIBS};m")
  unset(_muro)
endif()
