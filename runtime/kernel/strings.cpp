// The operations on strings, str() and print().
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/text_operations.h"

namespace devs {
namespace {

Span<char> bytes_of(const Ref* text) { return {string_bytes(*text), text->length}; }

}  // namespace

Int devs_text_byte(DEVS_AT, const Ref* text, Int position) {
  const At at{run, self, site};
  return primitive::text_byte(at, bytes_of(text), position);
}

void devs_text_cut(DEVS_AT, Ref* cut, const Ref* text, Int from, Int to) {
  const At at{run, self, site};
  const Span<char> part = primitive::text_cut(at, bytes_of(text), from, to);
  *cut = new_string(at, part.data, part.size);
}

Int devs_text_find(const Ref* text, const Ref* part, Int from) {
  return primitive::text_find(bytes_of(text), bytes_of(part), from);
}

void devs_text_parse(DEVS_AT, char* optional, const TypeInfo* type, const Ref* text) {
  if (run->setup.read_cell == nullptr) At{run, self, site}.fail(Fault::CannotParse);
  const FieldInfo& held = type->fields[1];
  const ModelInfo& model = run->model->info;
  const Word* words = run->setup.read_cell(held.type, string_bytes(*text), text->length, model.decimals, model.epoch);
  std::memset(optional, 0, type->size);
  if (words == nullptr) return;
  *optional = 1;
  decode(run, held.type, words, optional + held.offset);
}

// A string that has grown once is given room to grow again.
void devs_append_text(DEVS_AT, Ref* text, const Ref* more) {
  const At at{run, self, site};
  if (more->length == 0) return;
  const Word total = Word{text->length} + more->length;
  if (total > max_length) at.fail(Fault::TooLong);
  Buffer* const old = text->buffer;
  const bool is_own = old != nullptr && old->owners == 1;
  const bool fits = is_own && total <= old->mask;
  Buffer* buffer = fits ? old : new_buffer(at, (is_own ? std::min<Word>(total + total / 2, max_length) : total) + 1, 1);
  if (!fits) std::memcpy(buffer->slots(), string_bytes(*text), text->length);
  std::memcpy(buffer->slots() + text->length, string_bytes(*more), more->length);
  buffer->slots()[total] = 0;
  *text = {buffer, 0, static_cast<std::uint32_t>(total)};
  if (!fits && old != nullptr && --old->owners == 0) free_buffer(run, old);
}

void devs_str(DEVS_AT, Ref* text, const TypeInfo* type, const void* value) {
  TextBuilder built(run, run->text);
  format_value(sink_into(built), type, encode(run, type, value), Style::Str, run->model->info.decimals);
  *text = new_string({run, self, site}, built.c_str(), built.size());
}

void devs_print(Run* run, Record* self, Site, const Ref* line) {
  if (run->checks_parameters != 0) return;  // the compiler has run this code, and printed
  TextBuilder path(run, run->path);
  write_path(run, self, sink_into(path));
  TextBuilder text(run, run->text);
  format_print_prefix(sink_into(text), path.c_str(), static_cast<Time>(run->now), run->model->info.decimals);
  format_plain(sink_into(text), string_bytes(*line), line->length);
  text.append("\n");
  const Observer& observer = run->setup.observer;
  if (observer.print != nullptr) return observer.print(observer.context, text.c_str());
  std::fputs(text.c_str(), stderr);
}

}  // namespace devs
