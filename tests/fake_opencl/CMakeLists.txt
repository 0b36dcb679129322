enable_language(CXX)

add_library(fake_opencl SHARED loader.cpp)
get_filename_component(real_loader ${OpenCL_LIBRARY} REALPATH)
target_compile_definitions(fake_opencl PRIVATE REAL_LOADER="${real_loader}")
target_compile_features(fake_opencl PRIVATE cxx_std_14)
target_link_libraries(fake_opencl PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fake_opencl PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1 CXX_VISIBILITY_PRESET default)
