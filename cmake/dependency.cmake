find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "epca needs pkg-config. On Debian or Ubuntu, install pkg-config.")
endif()

# Finds a library as the target PkgConfig::<module>, or names the package that provides it.
function(epca_require module debian_package)
  pkg_check_modules(${module} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${module}_FOUND)
    message(FATAL_ERROR "epca needs ${module}. On Debian or Ubuntu, install ${debian_package}.")
  endif()
endfunction()
