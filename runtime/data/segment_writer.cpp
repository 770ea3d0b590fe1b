#include "runtime/data/segment_writer.h"

#include "runtime/data/csv_cell.h"
#include "runtime/data/value_text.h"

namespace devs {

SegmentWriter::SegmentWriter(OutputFile& file, const ModelInfo& model) : file_(file), model_(model) {
  file_.write("time,port,value\n");
}

void SegmentWriter::null_event(Time time) { file_.write(time_text(time, model_.decimals) + ",,\n"); }

void SegmentWriter::event(Time time, const PortInfo& port, Message message) {
  char seconds[max_number_length];
  file_.write({seconds, format_time(seconds, time, model_.decimals)});
  file_.write(",");
  port.length < 0 ? file_.write(port.name) : file_.write(port_text(port, message.index));
  file_.write(",");
  value_.clear();
  cell_.clear();
  format_value(sink_into(value_), port.type, message.value, Style::Cell, model_.decimals);
  append_csv_cell(cell_, value_);
  file_.write(cell_);
  file_.write("\n");
}

std::string port_text(const PortInfo& port, std::uint32_t index) {
  return port.length < 0 ? port.name : port.name + ("[" + std::to_string(index) + "]");
}

}  // namespace devs
