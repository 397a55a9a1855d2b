# Manual pages and completions, made from the commands' own tables by a program that is built here.
if(CMAKE_CROSSCOMPILING)
  message(STATUS "Manual pages and completions are not made when cross-compiling")
  return()
endif()

set(main ${PROJECT_SOURCE_DIR}/src/cli/main.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${main})
file(READ ${main} source)
string(REGEX MATCHALL "&cli_[a-z_]+" commands "${source}")
list(JOIN commands , command_list)

add_executable(describe describe.c pages.c bash.c zsh.c ../exporter/options.c)
target_compile_definitions(describe PRIVATE "WATTLE_COMMANDS=${command_list}")
target_include_directories(describe PRIVATE ../exporter)
target_link_libraries(describe PRIVATE wattle-commands)

# generate(WHAT FILE FOLDER [TAIL FILE] [FILTER PROGRAM]): FOLDER is where it is installed.
function(generate what file folder)
  cmake_parse_arguments(PARSE_ARGV 3 with "" "TAIL;FILTER" "")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${file})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DDESCRIBE=$<TARGET_FILE:describe> -DWHAT=${what} -DOUTPUT=${output}
            -DTAIL=${with_TAIL} -DFILTER=${with_FILTER} -P ${CMAKE_CURRENT_SOURCE_DIR}/generate.cmake
    DEPENDS describe generate.cmake ${with_TAIL}
    VERBATIM)
  set(generated ${generated} ${output} PARENT_SCOPE)
  install(FILES ${output} DESTINATION ${folder} COMPONENT manual)
endfunction()

set(bash_folder ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
generate(bash bash/wattle ${bash_folder} TAIL ${CMAKE_CURRENT_SOURCE_DIR}/wattle.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bash/wattle DESTINATION ${bash_folder}
        RENAME wattle-exporter COMPONENT manual)
generate(zsh _wattle ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

find_program(WATTLE_SCDOC scdoc)
if(WATTLE_SCDOC)
  set(pages ${CMAKE_INSTALL_MANDIR}/man1)
  generate(wattle wattle.1 ${pages} FILTER ${WATTLE_SCDOC}
           TAIL ${CMAKE_CURRENT_SOURCE_DIR}/wattle.scd)
  list(TRANSFORM commands REPLACE "&cli_" wattle-)
  foreach(page ${commands} wattle-exporter)
    generate(${page} ${page}.1 ${pages} FILTER ${WATTLE_SCDOC})
  endforeach()
  # The load programs share no table with the commands, so their page is written by hand.
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/wattle-load.scd)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/wattle-load.1)
  add_custom_command(OUTPUT ${output} COMMAND ${WATTLE_SCDOC} < ${source} > ${output}
                     DEPENDS ${source} VERBATIM)
  list(APPEND generated ${output})
  install(FILES ${output} DESTINATION ${pages} COMPONENT manual)
else()
  message(WARNING "scdoc was not found, so the manual pages are not made")
endif()
add_custom_target(manual ALL DEPENDS ${generated})
