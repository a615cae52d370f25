add_executable(tamis-demo demo.c orders.c)
tamis_configure(tamis-demo)
target_link_libraries(tamis-demo PRIVATE tamis::formats-static)
set_target_properties(tamis-demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
