# Turns every JSON file in a folder into one C array of names and texts (src/table/embedded.h).
# It runs at configure time, which a changed, new or removed file brings about.
function(wattle_embed folder symbol output)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  list(TRANSFORM files REPLACE ".*/(.*)\\.json$" "\\1" OUTPUT_VARIABLE names)
  list(SORT names)
  set(source "#include \"table/embedded.h\"\n\nconst wt_embedded ${symbol}[] = {\n")
  foreach(name ${names})
    file(READ ${PROJECT_SOURCE_DIR}/${folder}/${name}.json hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    string(APPEND source "    {\"${name}\", (const char[]){${bytes} 0}},\n")
  endforeach()
  string(APPEND source "    {0, 0},\n};\n")
  file(WRITE ${output}.new "${source}")
  configure_file(${output}.new ${output} COPYONLY) # touches the output only if it differs
endfunction()
