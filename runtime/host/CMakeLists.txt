add_folder_library(devs_host . devs_data Threads::Threads)
target_link_libraries(devs_host PRIVATE Boost::headers CLI11::CLI11)
