add_runtime_object(executable SOURCES main.cpp LIBRARIES devs_host devs_data)
