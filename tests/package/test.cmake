# Installs the build, moves the installation, and uses it from there: its programs, and its library from outside.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "Expected '${pattern}' in:\n${output}")
  endif()
endfunction()

set(scratch ${BUILD}/package-test)
set(prefix "${scratch}/moved here")
file(REMOVE_RECURSE ${scratch})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/installed)
file(RENAME ${scratch}/installed ${prefix})
set(example ${prefix}/share/dxlens/examples/stereo_viewid.vs.dxil)

if(EXISTS ${BUILD}/share/dxlens/lavapipe)
  file(CREATE_LINK ${BUILD}/share/dxlens/lavapipe ${prefix}/share/dxlens/lavapipe SYMBOLIC)
endif()
run(${prefix}/bin/dxlens shot ${example} --view viewid -o ${scratch}/view.png)
run(${prefix}/bin/dxlens run ${SOURCE}/../data/run/cs_wave.run.json --json)
expect("\"passed\":true")

run(${CMAKE_COMMAND} -S ${SOURCE} -B ${scratch}/rows -G ${GENERATOR} -DCMAKE_C_COMPILER=${CC} -DCMAKE_CXX_COMPILER=${CXX}
    "-DCMAKE_PREFIX_PATH=${DEPENDENCIES}" "-Ddxlens_ROOT=${prefix}")
run(${CMAKE_COMMAND} --build ${scratch}/rows)
run(${scratch}/rows/rows ${example})
expect("SV_Position starts in register 0")
file(REMOVE_RECURSE ${scratch})
