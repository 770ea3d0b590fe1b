// Pages that hold their own data, styles and scripts, and so work offline.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "runtime/data/dates.h"
#include "runtime/data/output_file.h"

namespace devs {

using PageData = nlohmann::ordered_json;

// JSON has no numbers for `inf` and `nan`, so they are strings.
PageData page_number(double value);

// Null without an epoch.
PageData page_epoch(const TimeBase& base);

void write_plot_page(OutputFile& file, const PageData& data);
void write_trace_page(OutputFile& file, const PageData& data);

}  // namespace devs
