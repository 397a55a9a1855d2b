# A stand-in for NVIDIA's library, and one with only the calls that must exist and the power.
foreach(name fake-nvml fake-nvml-minimal)
  add_library(${name} MODULE nvml.c)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()
target_compile_definitions(fake-nvml-minimal PRIVATE MINIMAL)
add_library(fake-cuda MODULE cuda.c)

# It is preloaded into shells too, which have no sanitizer's runtime.
add_library(fake-clock MODULE clock.c)
target_compile_options(fake-clock PRIVATE -fno-sanitize=all)
target_link_options(fake-clock PRIVATE -fno-sanitize=all)

# Fake machines for the unit tests.
target_sources(test-support PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/machine.c)
target_include_directories(test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test-support PRIVATE FAKES_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test-support fake-nvml fake-nvml-minimal fake-cuda fake-clock)
