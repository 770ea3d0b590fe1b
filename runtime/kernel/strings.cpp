// The operations on strings, str() and print().
#include <cstdio>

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

void devs_join(DEVS_AT, Ref* joined, const Ref* left, const Ref* right) {
  *joined = new_string({run, self, site}, string_bytes(*left), left->length, string_bytes(*right), right->length);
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
