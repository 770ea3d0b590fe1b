add_subdirectory(kernel)
