// `+` on strings, str() and print().
#include <cstdio>

#include "runtime/kernel/hierarchy.h"

namespace devs {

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
  text.append(string_bytes(*line), line->length);
  text.append("\n");
  const Observer& observer = run->setup.observer;
  if (observer.print != nullptr) return observer.print(observer.context, text.c_str());
  std::fputs(text.c_str(), stderr);
}

}  // namespace devs
