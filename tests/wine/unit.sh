# The tests of the library, the command line and the window's logic, built for Windows.
failed=
for tests in core_tests ui_tests; do
    timeout 3600 wine "$build/bin/$tests.exe" --gtest_brief=1 </dev/null || failed+=" $tests"
done
[[ -z $failed ]] || fail "$failed"
