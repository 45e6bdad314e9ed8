# embed_files(TARGET SYMBOL BASE FILE...) compiles the files into TARGET as the list
# `const EmbeddedFile SYMBOL[]`, with names relative to BASE. The build runs this same file as a
# script to write the source.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(embed_files target symbol base)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DBASE=${base} "-DFILES=${ARGN}"
                    -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            COMMENT "Embedding ${symbol}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endfunction()
    return()
endif()

set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name ${BASE} ${path})
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char FILE_${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", (const char *)FILE_${index}, sizeof FILE_${index} - 1},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT}
    "#include \"base/embedded.h\"\n${arrays}const EmbeddedFile ${SYMBOL}[] = {\n${rows}    {0}};\n")
