add_subdirectory(kernel)
add_subdirectory(data)
add_subdirectory(host)
add_subdirectory(executable)
