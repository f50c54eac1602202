# The package opens the shared library through cffi, so one wheel serves every version of Python.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

set(package ${CMAKE_CURRENT_BINARY_DIR}/epca)
set(header ${PROJECT_SOURCE_DIR}/include/epca.h)
file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS epca/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()

add_custom_command(OUTPUT ${package}/_ffi.py DEPENDS declare.py ${header}
                   COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/declare.py ${header} ${package}/_ffi.py)
add_custom_command(OUTPUT ${package}/libepca.so DEPENDS epca
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:epca> ${package}/libepca.so)
add_custom_target(epca_python ALL DEPENDS ${package}/_ffi.py ${package}/libepca.so)
if(SKBUILD)
  install(FILES ${package}/_ffi.py ${package}/libepca.so DESTINATION epca)
endif()
