epca_require(gmp libgmp-dev)
epca_require(mpfr libmpfr-dev)
epca_require(yaml-0.1 libyaml-dev)
find_package(Threads REQUIRED)

# Each folder is a stage, and includes only those before it.
set(stages base formula model rule coupling circuit domain engine schedule sampler estimate simulate
           solve envelope check)
list(TRANSFORM stages APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_library(epca STATIC ${sources})
target_include_directories(epca PUBLIC ${PROJECT_SOURCE_DIR}/include
                                PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(epca PRIVATE PkgConfig::mpfr PkgConfig::gmp PkgConfig::yaml-0.1 Threads::Threads m)
set_source_files_properties(sampler/problem.c PROPERTIES
                            COMPILE_DEFINITIONS EPCA_VERSION_TEXT="${PROJECT_VERSION}")

# The kernel is built again for each wider instruction set.
function(epca_add_kernel name)
  add_library(epca_kernel_${name} OBJECT engine/kernel.c)
  target_include_directories(epca_kernel_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(epca_kernel_${name} PRIVATE KERNEL=${name})
  target_compile_options(epca_kernel_${name} PRIVATE ${ARGN})
  target_sources(epca PRIVATE $<TARGET_OBJECTS:epca_kernel_${name}>)
endfunction()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  epca_add_kernel(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  epca_add_kernel(avx512 -mavx512f -mbmi -mbmi2 -mpopcnt)
endif()

# The built-in models are embedded as they are.
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${models})
list(TRANSFORM models REPLACE ".*/(.*)\\.yaml" "\\1")
list(SORT models)
set(builtins "")
foreach(name ${models})
  file(READ ${PROJECT_SOURCE_DIR}/models/${name}.yaml bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(APPEND builtins "{\"${name}\", \"${bytes}\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtins.inc CONTENT "${builtins}" @ONLY)
