#include "runtime/host/page/page.h"

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "runtime/data/embedded.h"
#include "runtime/data/value_text.h"

DEVS_EMBEDDED(devs_dygraph_css)
DEVS_EMBEDDED(devs_dygraph_js)
DEVS_EMBEDDED(devs_page_html)
DEVS_EMBEDDED(devs_page_css)
DEVS_EMBEDDED(devs_common_js)
DEVS_EMBEDDED(devs_time_text_js)
DEVS_EMBEDDED(devs_time_view_js)
DEVS_EMBEDDED(devs_plot_data_js)
DEVS_EMBEDDED(devs_plot_charts_js)
DEVS_EMBEDDED(devs_plot_js)
DEVS_EMBEDDED(devs_trace_data_js)
DEVS_EMBEDDED(devs_network_js)
DEVS_EMBEDDED(devs_heat_map_js)
DEVS_EMBEDDED(devs_lanes_js)
DEVS_EMBEDDED(devs_process_lanes_js)
DEVS_EMBEDDED(devs_variable_charts_js)
DEVS_EMBEDDED(devs_trace_js)

namespace devs {
namespace {

// Writes what comes before `mark`, and drops both from `text`. Without the mark, it writes all and returns false.
bool write_up_to(OutputFile& file, std::string_view& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  file.write(text.substr(0, at));
  text = at == std::string_view::npos ? "" : text.substr(at + mark.size());
  return at != std::string_view::npos;
}

void write_page(OutputFile& file, const PageData& data, std::initializer_list<std::string_view> scripts) {
  const auto write_lines = [&](std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) {
      file.write(text);
      file.write("\n");
    }
  };
  std::string_view page = devs_page_html();
  write_up_to(file, page, "/* styles */");
  write_lines({devs_dygraph_css(), devs_page_css()});
  write_up_to(file, page, "/* data */");
  const std::string dumped = data.dump(-1, ' ', false, PageData::error_handler_t::replace);
  std::string_view json = dumped;
  // Only a string can hold a `<`, and without one it cannot end the script element.
  while (write_up_to(file, json, "<")) file.write("\\u003c");
  write_up_to(file, page, "/* library */");
  write_lines({devs_dygraph_js()});
  write_up_to(file, page, "/* scripts */");
  write_lines({devs_common_js(), devs_time_text_js(), devs_time_view_js()});
  write_lines(scripts);
  file.write(page);
}

}  // namespace

PageData page_number(double value) {
  if (!std::isfinite(value)) return real_text(value);
  // A whole number is shorter without its `.0`.
  return std::fabs(value) < 1e15 && value == std::trunc(value) ? PageData(static_cast<Int>(value)) : PageData(value);
}

PageData page_epoch(const TimeBase& base) {
  if (!base.epoch) return nullptr;
  return {{"seconds", base.epoch->seconds + std::strtod(base.epoch->fraction.c_str(), nullptr)},
          {"offset", base.epoch->offset_text()}};
}

void write_plot_page(OutputFile& file, const PageData& data) {
  write_page(file, data, {devs_plot_data_js(), devs_plot_charts_js(), devs_plot_js()});
}

void write_trace_page(OutputFile& file, const PageData& data) {
  write_page(file, data,
             {devs_trace_data_js(), devs_network_js(), devs_heat_map_js(), devs_lanes_js(), devs_process_lanes_js(),
              devs_variable_charts_js(), devs_trace_js()});
}

}  // namespace devs
