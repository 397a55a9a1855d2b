add_executable(report-gallery gallery.c)
target_link_libraries(report-gallery PRIVATE test-support)

add_executable(wattle-localized localized.c ${PROJECT_SOURCE_DIR}/src/cli/main.c)
target_link_libraries(wattle-localized PRIVATE wattle-commands)
