add_folder_library(devsc_support support fmt::fmt)
add_folder_library(devsc_ir ir devsc_support devs_kernel Boost::headers)
add_folder_library(devsc_eval eval devsc_ir)
