// Writes pages that need no other file: the plotting library, the style, the scripts and the data are all inside.
#pragma once

#include "runtime/data/output_file.h"

namespace devs {

void write_plot_page(OutputFile& file, std::string_view json);
void write_trace_page(OutputFile& file, std::string_view json);

}  // namespace devs
