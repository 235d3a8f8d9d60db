# vexil_fftw: FFTW in its three precisions, for the tests and the benchmarks. The library never links it. It is
# linked statically, so that those programs also run on a GPU's machine that lacks it.
include_guard(GLOBAL)

find_path(VEXIL_FFTW_INCLUDE_DIR fftw3.h REQUIRED)
add_library(vexil_fftw INTERFACE)
target_include_directories(vexil_fftw SYSTEM INTERFACE ${VEXIL_FFTW_INCLUDE_DIR})
foreach(name fftw3_omp fftw3f_omp fftw3 fftw3f fftw3l)
    find_library(VEXIL_${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
    target_link_libraries(vexil_fftw INTERFACE ${VEXIL_${name}_LIBRARY})
endforeach()
