# Gives the targets epca::epca, which is the shared library, and epca::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/epca-targets.cmake)
