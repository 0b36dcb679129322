cmake_minimum_required(VERSION 3.20)
project(blur C)

find_package(gpublur 0.1 REQUIRED)

add_executable(blur blur.c)
target_link_libraries(blur PRIVATE gpublur::gpublur)

add_executable(blur_static blur.c)
target_link_libraries(blur_static PRIVATE gpublur::static)
