epca_require(jansson libjansson-dev)
epca_require(libpng libpng-dev)
# libcsv has no pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(NOT CSV_INCLUDE_DIR OR NOT CSV_LIBRARY)
  message(FATAL_ERROR "epca needs libcsv. On Debian or Ubuntu, install libcsv-dev.")
endif()

add_executable(
  epca_command
  arguments.c
  help.c
  main.c
  options.c
  parameters.c
  progress.c
  record.c
  request.c
  commands/check.c
  commands/envelope.c
  commands/estimate.c
  commands/models.c
  commands/sample.c
  commands/solve.c
  formats/csv_field.c
  formats/diagnosis_json.c
  formats/diagnosis_text.c
  formats/estimates_csv.c
  formats/estimates_text.c
  formats/facts.c
  formats/json.c
  formats/palette.c
  formats/samples.c
  formats/samples_csv.c
  formats/samples_json.c
  formats/samples_npy.c
  formats/samples_png.c
  formats/samples_text.c
  formats/sheet.c
  formats/solution_csv.c
  formats/solution_text.c
  formats/speller.c
  support/allocate.c
  support/interrupt.c
  support/message.c
  support/number.c
  support/output.c)
target_include_directories(epca_command PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(epca_command SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(epca_command PRIVATE epca PkgConfig::jansson PkgConfig::libpng ${CSV_LIBRARY} m)
set_target_properties(epca_command PROPERTIES OUTPUT_NAME epca
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS epca_command)
