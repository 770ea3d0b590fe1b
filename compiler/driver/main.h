#pragma once

namespace devsc {

// All that the program `devsc` does. Returns its exit status.
int run_command_line(int argc, char** argv);

}  // namespace devsc
