#pragma once

#include "runtime/data/output_file.h"
#include "runtime/kernel/model.h"
#include "runtime/kernel/text.h"

namespace devs {

// Writes timed events as a segment file, beginning with its header. A failed write shows when the file is flushed.
class SegmentWriter {
 public:
  SegmentWriter(OutputFile& file, const ModelInfo& model);

  void input(Time time, Message message) { event(time, model_.inputs[message.port], message); }
  void output(Time time, Message message) { event(time, model_.outputs[message.port], message); }
  void null_event(Time time);

 private:
  void event(Time time, const PortInfo& port, Message message);
  void write_value(const TypeInfo& type, const Word* words);

  OutputFile& file_;
  const ModelInfo& model_;
  Time latest_ = -1;
  char time_cell_[max_number_length + 1] = {};  // of `latest_`, with its comma
  std::size_t time_cell_size_ = 0;
  std::string value_;
  std::string cell_;
};

// The port as a segment file names it: `lane[1]`.
std::string port_text(const PortInfo& port, std::uint32_t index);

}  // namespace devs
