#include "runtime/kernel/checkpoint/format.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <cstring>

namespace devs {
namespace {

constexpr const char* magic = "devsc checkpoint";
constexpr Word version = 1;

Time unpack_moment(Unpacker& in, Time latest) {
  const Time time = in.integer();
  return in.require(time >= 0 && time <= latest) ? time : 0;
}

void put(TextSink sink, Span<char> text) {
  if (text.size > 0) sink.write(sink.context, text.data, text.size);
}

// Both are at a list of marks, each a description and a digest. Writes the description of the first that differs.
bool marks_differ(Unpacker& saved, Unpacker& own, const char* before, const char* after, TextSink why) {
  const Word saved_count = saved.array(), own_count = own.array();
  for (Word index = 0; index < saved_count || index < own_count; ++index) {
    Span<char> what = index < saved_count ? saved.array(2).text() : Span<char>();
    if (index < own_count) what = own.array(2).text();
    const bool may_differ = same_bytes(what, {scheduler_module, sizeof scheduler_module - 1});
    if (index < saved_count && index < own_count && (saved.word() == own.word() || may_differ)) continue;
    why.put(before);
    put(why, what);
    why.put(after);
    return true;
  }
  return false;
}

}  // namespace

Word digest_of(Span<char> bytes) { return XXH64(bytes.data, bytes.size, 0); }

const char* open_checkpoint(Span<char> file, Checkpoint& opened) {
  Unpacker in(file);
  if (in.array(4).text(magic).is_flawed()) return "this is not a checkpoint of devsc, or its first bytes are damaged";
  const Word written_version = in.word();
  const std::size_t sealed = file.size - Packer::wide_word_bytes;
  Unpacker seal({file.data + sealed, Packer::wide_word_bytes});
  if (seal.word() != digest_of({file.data, sealed}) || seal.is_flawed())
    return "the checkpoint is damaged or cut short: its checksum does not match";
  if (written_version != version) return "the checkpoint was written by a later release of devsc";
  opened.source = in.map(7).text("source").skip();
  opened.seed = in.text("seed").word();
  opened.replication = in.text("replication").word();
  opened.occasion.time = unpack_moment(in.text("time"), time_inf - 1);
  InputMark& input = opened.occasion.input;
  input.rows = in.text("rows").array(3).word();
  input.time = unpack_moment(in, time_inf - 1);
  input.rows_at_time = in.word();
  opened.parameters = in.text("parameters").skip();
  opened.state = in.text("state").skip();
  return in.is_flawed() ? "the checkpoint is damaged: a part is missing" : nullptr;
}

void pack_head(Packer& out, const ModelInfo& model, const RunSetup& setup, const Occasion& occasion) {
  out.array(4).text(magic).word(version).map(7).text("source").raw(model.source);
  out.text("seed").word(setup.seed).text("replication").word(setup.replication).text("time").integer(occasion.time);
  out.text("rows").array(3).word(occasion.input.rows).integer(occasion.input.time).word(occasion.input.rows_at_time);
  out.text("parameters");
}

void pack_seal(Packer& out, Span<char> all_before) { out.wide_word(digest_of(all_before)); }

bool has_other_source(const Checkpoint& saved, const ModelInfo& model, TextSink why) {
  Unpacker theirs(saved.source), ours(model.source);
  theirs.map();
  ours.map();
  return marks_differ(theirs.text("own"), ours.text("own"), other_model_opening, other_model_ending, why) ||
         marks_differ(theirs.text("standard"), ours.text("standard"),
                      "the checkpoint was made with another version of the library (",
                      "); `devsc run --resume FILE` can resume it", why);
}

bool has_other_parameters(const Checkpoint& saved, Span<char> own, TextSink why) {
  Unpacker theirs(saved.parameters), ours(own);
  theirs.map();
  for (Word left = ours.map(); left > 0; --left) {
    const Span<char> name = ours.text();
    if (same_bytes(theirs.text(), name) && same_bytes(theirs.skip(), ours.skip())) continue;
    why.put("the checkpoint has another value for the parameter `");
    put(why, name);
    why.put("`, and a resumed run keeps its parameters");
    return true;
  }
  return false;
}

void pack_counters(Packer& out, const Counters& counters) {
  const Progress& progress = counters.progress;
  out.text("state").map(10).text("now").integer(progress.now);
  out.text("steps").word(progress.steps).text("transitions").word(progress.transitions);
  out.text("at_instant").word(counters.at_instant).text("turns").word(counters.turns);
  out.text("stopped").truth(counters.stopped);
}

Counters unpack_counters(Unpacker& in, const Checkpoint& saved) {
  Counters counters;
  Progress& progress = counters.progress;
  progress.now = unpack_moment(in.map(10).text("now"), saved.occasion.time);
  progress.steps = in.text("steps").integer();
  progress.transitions = in.text("transitions").integer();
  counters.at_instant = in.text("at_instant").word();
  counters.turns = in.text("turns").word();
  counters.stopped = in.text("stopped").truth();
  in.require(progress.transitions <= INT64_MAX && counters.at_instant <= progress.transitions);
  return counters;
}

void pack_port(Packer& out, const ModelInfo& model, Message message) {
  out.array(3).text(model.inputs[message.port].name).word(message.index);
}

Message unpack_port(Unpacker& in, const ModelInfo& model) {
  const Span<char> name = in.array(3).text();
  const Word index = in.word();
  for (const PortInfo& port : model.inputs) {
    if (!same_bytes(name, {port.name, std::strlen(port.name)})) continue;
    if (!in.require(model.parallel != 0 && index < static_cast<Word>(port.length < 0 ? 1 : port.length))) break;
    return {static_cast<std::uint32_t>(&port - model.inputs.data), static_cast<std::uint32_t>(index)};
  }
  in.require(false);
  return {};
}

void pack_vitals(Packer& out, const char* model, const Vitals& vitals) {
  out.array(7).text(model);
  vitals.due == UINT64_MAX ? out.nil() : out.word(vitals.due);
  out.integer(vitals.restarted).truth(vitals.in_window);
  const Streams& streams = vitals.streams;
  vitals.has_streams ? out.array(3).word(streams.key).word(streams.draws).word(streams.choices) : out.nil();
}

Vitals unpack_vitals(Unpacker& in, const char* model, Time now) {
  Vitals vitals;
  if (!in.array(7).text(model).nil()) vitals.due = in.word();
  vitals.restarted = unpack_moment(in, now);
  vitals.in_window = in.truth();
  vitals.has_streams = !in.nil();
  if (vitals.has_streams) vitals.streams = {in.array(3).word(), in.word(), in.word()};
  const bool is_ahead = vitals.due >= static_cast<Word>(now) && vitals.due - vitals.restarted < time_inf;
  return in.require(vitals.due == UINT64_MAX || is_ahead) ? vitals : Vitals();
}

}  // namespace devs
