add_folder_library(devs_kernel .)
target_link_libraries(devs_kernel PRIVATE dragonbox::dragonbox)
