# The extension module. A wheel holds it, the package beside it, and the command.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(python_core MODULE extension/module.c extension/tensor.c)
target_include_directories(python_core SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_compile_definitions(python_core PRIVATE Py_LIMITED_API=0x030b0000)
target_link_libraries(python_core PRIVATE gpublur_internal)
set_target_properties(python_core PROPERTIES PREFIX "" OUTPUT_NAME _core.abi3
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/gpublur)

if(SKBUILD)
  install(TARGETS python_core DESTINATION gpublur)
  install(TARGETS gpublur DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # With the package's files linked beside the module, this folder serves as a PYTHONPATH.
  file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gpublur/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/gpublur)
  foreach(name ${package_files})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  endforeach()
endif()
