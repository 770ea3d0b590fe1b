// Streams the timed events of segment files, one file after another.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "runtime/data/cell.h"
#include "runtime/data/csv_reader.h"
#include "runtime/data/input_file.h"
#include "runtime/data/record_reader.h"
#include "runtime/kernel/model.h"

namespace devs {

enum class EventKind { Null, Input, Output };

struct SegmentRow {
  Time time = 0;
  EventKind kind = EventKind::Null;
  Message message;        // its value lasts until the next row is read
  std::string_view file;  // lasts as long as the reader
  std::size_t line = 0;
  bool is_untimed = false;  // it means the moment it arrives, and `time` is that of the last row that had one
};

enum class OutputRows { Refused, Allowed };

// Throws InputError, and Interrupted if a gentle Ctrl-C ends a wait for input.
class SegmentReader {
 public:
  // `-` is standard input. Reading ends at the first row later than `until`, of which only the time is looked at.
  SegmentReader(std::vector<std::string> paths, const ModelInfo& model, OutputRows output_rows, Time until = time_inf);
  SegmentReader(const SegmentReader&) = delete;

  bool next(SegmentRow& row);

  // `action` is called before each read from a file, any of which may have to wait.
  void before_reading(std::function<void()> action) { before_reading_ = std::move(action); }

  // A row may then leave its time empty. `await` gets the descriptor before each read, and returns once it can be read.
  void read_live(std::function<void(int)> await) { await_ = std::move(await); }

  // About the row that was read last.
  InputError error(const std::string& cause) const { return csv_->error(cause); }
  void warn(const std::string& text) const;

  // For what a run has written, which no limit holds back.
  void allow_long_rows() { has_long_rows_ = true; }

  // In place of the model's own epoch. Call it before the first row.
  void count_from(const TimeBase& base) { cells_ = CellReader(base); }

  // For a second reading of the same files.
  void omit_warnings() { warns_ = false; }

 private:
  struct NamedPort {
    EventKind kind;
    std::uint32_t number;
    const PortInfo* info;
  };

  bool next_csv_row();
  void open(const std::string& path);
  Time read_time();
  const NamedPort& find_port(std::string_view name) const;
  void find_value_parts();
  void read_value(const PortInfo& port, std::string_view cell);
  void read_event(SegmentRow& row);

  std::vector<std::string> paths_;
  const ModelInfo& model_;
  OutputRows output_rows_;
  Time until_;
  std::function<void()> before_reading_;
  std::function<void(int)> await_;
  std::unordered_map<std::string_view, NamedPort> ports_;
  std::size_t opened_ = 0;
  std::unique_ptr<InputFile> file_;
  std::unique_ptr<CsvReader> csv_;
  std::string_view file_name_;
  std::size_t time_column_ = 0;
  std::size_t port_column_ = 0;
  std::optional<std::size_t> value_column_;
  // For each struct that headers such as `value.id` can fill, and whether a row has been read with it.
  std::map<const TypeInfo*, std::pair<RecordReader, bool>> value_parts_;
  std::vector<std::size_t> part_columns_;  // all that fill any
  CellReader cells_;
  std::vector<Word> value_;
  Time latest_ = 0;
  bool warns_ = true;
  bool has_long_rows_ = false;
};

}  // namespace devs
