// Feeds arbitrary bytes to the segment, CSV and JSON readers. Each must refuse them, or give a value that reads back
// the same from the text it is written as.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/data/load.h"
#include "runtime/data/messages.h"
#include "runtime/data/read_cell.h"
#include "runtime/data/segment_reader.h"
#include "runtime/data/value_text.h"
#include "tests/unit/sample_model.h"

namespace devs {
namespace {

void check_round_trip(const TypeInfo* type, const std::vector<Word>& words) {
  if (skip_value(type, words.data()) != words.data() + words.size()) std::abort();
  std::vector<Word> again;
  CellReader(sample::decimals).read(type, value_text(type, words.data(), Style::Cell, sample::decimals), again);
  if (again != words) std::abort();
}

void read_segment(std::string_view text) try {
  static const int file = memfd_create("segment", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, text.data(), text.size(), 0) < 0) std::abort();
  SegmentReader reader({"/proc/self/fd/" + std::to_string(file)}, sample::model, OutputRows::Allowed);
  reader.omit_warnings();
  for (SegmentRow row; reader.next(row);) {
    if (row.kind == EventKind::Null) continue;
    const Span<PortInfo> ports = row.kind == EventKind::Input ? sample::model.inputs : sample::model.outputs;
    const TypeInfo* type = ports[row.message.port].type;
    check_round_trip(type, {row.message.value, skip_value(type, row.message.value)});
  }
} catch (const InputError&) {
  return;
}

void load(const std::string& name, const TypeInfo& type, std::string_view text, const ColumnOptions& options = {}) try {
  check_round_trip(&type, load_text(name, text, &type, {sample::decimals, sample::epoch}, options));
} catch (const InputError&) {
  return;
}

// The first line is an epoch, and the rest a time at each resolution.
void read_date(std::string_view text) try {
  const std::string epoch(text.substr(0, text.find('\n')));
  read_epoch(epoch);
  for (const Int decimals : {0, 9, 15}) {
    if (const Word* zero = read_cell(&sample::duration, epoch.data(), epoch.size(), decimals, epoch.c_str());
        zero == nullptr || *zero != 0)
      std::abort();
    read_cell(&sample::duration, text.data() + epoch.size(), text.size() - epoch.size(), decimals, epoch.c_str());
  }
} catch (const BadValue&) {
  return;
}

}  // namespace
}  // namespace devs

// Run it with -close_fd_mask=2 to drop the readers' warnings.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace devs;
  const std::string text(data, data + size);
  read_segment(text);
  read_segment("time,port,value\n" + text);
  read_segment("time;port;value\n" + text);
  read_segment("time,port,value.id,value.due,value\n" + text);
  read_date(text);
  load("data.txt", sample::text, text);
  load("data.csv", sample::visits, text);
  load("data.csv", sample::visits, "Stamp;Left (min);note;work.id;work.size\n" + text,
       {{{"arrival_time", "stamp"}, {"left", "Left (min)"}}, {{"left", 60'000'000'007}}});
  load("data.csv", sample::jobs, text);
  load("data.csv", sample::jobs, "id,name,size,due\n" + text);
  load("data.csv", sample::grid, text);
  for (const TypeInfo* type : {&sample::jobs, &sample::phase_by_size, &sample::flag_by_job, &sample::duration,
                               &sample::calls, &sample::visits}) {
    load("data.json", *type, text);
  }
  return 0;
}
