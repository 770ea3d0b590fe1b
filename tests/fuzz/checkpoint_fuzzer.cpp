// Feeds arbitrary bytes to the checkpoint's reader: as they are, and with a right checksum so that they get past it.
// A value that it takes must be whole, and the same when it is packed and read again.
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "runtime/kernel/checkpoint/format.h"
#include "tests/unit/sample_model.h"

namespace devs {
namespace {

Span<char> span_of(const std::string& bytes) { return {bytes.data(), bytes.size()}; }

void read_value(Unpacker in, const TypeInfo* type) {
  std::string wire;
  in.value(type, sink_into(wire));
  std::vector<Word> words(wire.size() / sizeof(Word));
  std::memcpy(words.data(), wire.data(), wire.size());
  if (skip_value(type, words.data()) != words.data() + words.size()) std::abort();
  if (in.is_flawed()) return;
  std::string packed, again;
  Packer(sink_into(packed)).value(type, words.data());
  Unpacker(span_of(packed)).value(type, sink_into(again));
  if (again != wire) std::abort();
}

void read_file(const std::string& file) {
  Checkpoint saved;
  if (open_checkpoint(span_of(file), saved) != nullptr) return;
  std::string why;
  has_other_source(saved, sample::model, sink_into(why));
  has_other_parameters(saved, saved.parameters, sink_into(why));
  Unpacker in(saved.state);
  const Counters counters = unpack_counters(in, saved);
  for (Word left = in.text("inputs").array(); left > 0; --left) {
    unpack_port(in, sample::model);
    in.skip();
  }
  unpack_vitals(in.text("components"), "Town", counters.progress.now);
}

}  // namespace
}  // namespace devs

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace devs;
  const std::string bytes(data, data + size);
  read_file(bytes);
  const std::string body = bytes.substr(0, size - std::min(size, Packer::wide_word_bytes));
  std::string sealed = body;
  Packer seal(sink_into(sealed));
  pack_seal(seal, span_of(body));
  read_file(sealed);
  for (const TypeInfo* type : {&sample::text, &sample::jobs, &sample::grid, &sample::phase_by_size,
                               &sample::flag_by_job, &sample::duration, &sample::calls, &sample::visits}) {
    read_value(Unpacker(span_of(bytes)), type);
  }
  return 0;
}
