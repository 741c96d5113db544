pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)

# One Criterion program for each folder of src that has tests, in tests/FOLDER.
foreach(layer base physics mesh scene model solver output run)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.c)
  if(sources)
    add_executable(test_${layer} ${sources} ${support_sources})
    target_include_directories(test_${layer} PRIVATE .)
    target_compile_definitions(test_${layer} PRIVATE SINEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test_${layer} PRIVATE sinew_core PkgConfig::CRITERION)
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()
