# One test, so that it installs once. scripts/test-install has the checks that need builds of their own.
add_test(NAME install COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py)
set_tests_properties(install PROPERTIES ENVIRONMENT BUILD=${PROJECT_BINARY_DIR} TIMEOUT 300)
