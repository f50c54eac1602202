epca_require(gmp libgmp-dev)
epca_require(mpfr libmpfr-dev)
epca_require(yaml-0.1 libyaml-dev)
find_package(Threads REQUIRED)

# Each folder is a stage, and includes only those before it.
set(stages base formula model rule coupling circuit domain engine schedule sampler estimate simulate
           solve envelope check present)
list(TRANSFORM stages APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
list(FILTER sources EXCLUDE REGEX "/kernel(_gates|_lookup|_reckon)?\\.c$")

include_directories(${PROJECT_SOURCE_DIR}/include . ${CMAKE_CURRENT_BINARY_DIR})
add_library(epca_objects OBJECT ${sources})
target_link_libraries(epca_objects PRIVATE PkgConfig::mpfr PkgConfig::gmp PkgConfig::yaml-0.1)
set(objects $<TARGET_OBJECTS:epca_objects>)
set_source_files_properties(base/version.c PROPERTIES
                            COMPILE_DEFINITIONS EPCA_VERSION_TEXT="${PROJECT_VERSION}")

# The kernel is built once for each instruction set.
macro(epca_add_kernel name)
  add_library(epca_kernel_${name} OBJECT engine/kernel.c engine/kernel_gates.c
                                         engine/kernel_lookup.c engine/kernel_reckon.c)
  target_compile_definitions(epca_kernel_${name} PRIVATE KERNEL=${name} KERNEL_NAME="${name}")
  target_compile_options(epca_kernel_${name} PRIVATE ${ARGN})
  list(APPEND objects $<TARGET_OBJECTS:epca_kernel_${name}>)
endmacro()
epca_add_kernel(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  epca_add_kernel(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  epca_add_kernel(avx512 -mavx512f -mbmi -mbmi2 -mpopcnt)
endif()
set_source_files_properties(engine/kernel_reckon.c PROPERTIES COMPILE_OPTIONS "-frounding-math;-O2")
if(EPCA_SANITIZE)
  set_source_files_properties(engine/kernel_gates.c PROPERTIES
                              COMPILE_OPTIONS "-fno-sanitize=all;-DEPCA_SANITIZED;-O2")
  set_source_files_properties(engine/kernel.c engine/kernel_lookup.c PROPERTIES COMPILE_OPTIONS -O2)
endif()

add_library(epca_static STATIC ${objects})
add_library(epca SHARED ${objects})
set(dependencies ${mpfr_LDFLAGS} ${gmp_LDFLAGS} ${yaml-0.1_LDFLAGS} Threads::Threads m)
foreach(library epca epca_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${dependencies})
endforeach()
set_target_properties(epca_static PROPERTIES OUTPUT_NAME epca EXPORT_NAME static)
set_target_properties(epca PROPERTIES VERSION ${PROJECT_VERSION}
                                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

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
