epca_require(jansson libjansson-dev)
epca_require(libpng libpng-dev)
epca_require(cgif libcgif-dev)
# libcsv has no pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(NOT CSV_INCLUDE_DIR OR NOT CSV_LIBRARY)
  message(FATAL_ERROR "epca needs libcsv. On Debian or Ubuntu, install libcsv-dev.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(epca_command ${sources})
target_include_directories(epca_command PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(epca_command SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(epca_command PRIVATE epca_static PkgConfig::jansson PkgConfig::libpng PkgConfig::cgif
                                           ${CSV_LIBRARY} m)
option(EPCA_MPI "Let mpirun share out the command's work, if MPI is installed" ON)
if(EPCA_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(EPCA_MPI AND MPI_C_FOUND)
  target_compile_definitions(epca_command PRIVATE EPCA_HAS_MPI)
  target_link_libraries(epca_command PRIVATE MPI::MPI_C)
endif()

set_target_properties(epca_command PROPERTIES OUTPUT_NAME epca
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
