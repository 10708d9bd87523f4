# Defines surefoot::surefoot, the shared library, and surefoot::static.
if(TARGET surefoot::surefoot)
  return()
endif()
get_filename_component(_surefoot_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(surefoot::surefoot SHARED IMPORTED)
set_target_properties(surefoot::surefoot PROPERTIES
  IMPORTED_LOCATION "${_surefoot_prefix}/lib/@SHARED@"
  INTERFACE_INCLUDE_DIRECTORIES "${_surefoot_prefix}/include")

add_library(surefoot::static STATIC IMPORTED)
set_target_properties(surefoot::static PROPERTIES
  IMPORTED_LOCATION "${_surefoot_prefix}/lib/libsurefoot.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_surefoot_prefix}/include"
  INTERFACE_LINK_LIBRARIES "@NEEDS@")

unset(_surefoot_prefix)
