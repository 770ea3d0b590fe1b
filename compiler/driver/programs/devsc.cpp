#include "compiler/driver/main.h"

int main(int argc, char** argv) { return devsc::run_command_line(argc, argv); }
