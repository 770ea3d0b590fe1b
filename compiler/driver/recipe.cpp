#include "compiler/driver/recipe.h"

#include <fmt/format.h>

#include "compiler/ir/wire.h"
#include "compiler/support/limits.h"
#include "runtime/data/input_error.h"

namespace devsc {
namespace {

using Texts = std::vector<std::pair<std::string, std::string>>;

devs::Span<char> bytes_of(std::string_view text) { return {text.data(), text.size()}; }
std::string_view view_of(devs::Span<char> text) { return {text.data, text.size}; }

bool is_set_from(const CheckOptions& options, const std::string& path) {
  return std::ranges::count(options.settings, "@" + path, &Texts::value_type::second) > 0;
}

// Neither another system's line ends nor a byte-order mark make it another file.
std::string as_compared(std::string text) {
  std::erase(text, '\r');
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

// Whatever makes it this model and no other, but for the values of its parameters.
Texts own_marks(const CheckOptions& options, const Program& program) {
  const Model& root = program[program.root];
  Texts marks;
  for (const std::string& path : program.files) {
    if (!is_set_from(options, path))
      marks.emplace_back("the file " + path, as_compared(*program.sources->disk.used().at(path)));
  }
  marks.emplace_back("the root", root.name);
  marks.emplace_back("the semantics", program.parallel ? "parallel" : "classic");
  marks.emplace_back("the epoch", program.epoch);
  marks.emplace_back("--property", fmt::to_string(fmt::join(options.properties, "\n")));
  for (const Field& field : std::span(root.fields).first(root.parameter_count)) {
    if (!field.is_function && !field.is_model) continue;
    marks.emplace_back("the parameter `" + field.name + "`", "");
    for (const auto& [name, text] : options.settings) {
      if (name == field.name) marks.back().second = text;
    }
  }
  return marks;
}

void pack_marks(devs::Packer& out, const auto& marks) {
  out.array(marks.size());
  for (const auto& [what, text] : marks) out.array(2).text(bytes_of(what)).word(devs::digest_of(bytes_of(text)));
}

void pack_pairs(devs::Packer& out, const auto& pairs) {
  out.array(pairs.size());
  for (const auto& [name, text] : pairs) out.array(2).bytes(bytes_of(name)).bytes(bytes_of(text));
}

void pack_list(devs::Packer& out, const std::vector<std::string>& texts) {
  out.array(texts.size());
  for (const std::string& text : texts) out.bytes(bytes_of(text));
}

std::vector<std::pair<std::string, std::string_view>> unpack_pairs(devs::Unpacker& in) {
  std::vector<std::pair<std::string, std::string_view>> pairs;
  for (Word left = in.array(); left > 0; --left) {
    const std::string_view name = view_of(in.array(2).bytes());
    pairs.emplace_back(name, view_of(in.bytes()));
  }
  return pairs;
}

void unpack_unless_given(devs::Unpacker& in, std::string& option) {
  const std::string_view saved = view_of(in.bytes());
  if (option.empty()) option = saved;
}

void unpack_unless_given(devs::Unpacker& in, std::vector<std::string>& option) {
  std::vector<std::string> saved(in.array());
  for (std::string& text : saved) text = view_of(in.bytes());
  if (option.empty()) option = std::move(saved);
}

// Before anything is compiled, since the saved options would fail on another model with errors that hide the cause.
void require_same_file(const devs::SavedRun& saved, const std::string& path, Disk& disk) {
  devs::Unpacker in(saved.checkpoint.source);
  const Word digest = devs::digest_of(bytes_of(as_compared(disk.read(path, limits::source_bytes))));
  for (Word left = in.map(12).text("own").array(); left > 0; --left) {
    in.array(2).text();
    if (in.word() == digest) return;
  }
  throw devs::InputError(saved.name, devs::other_model_opening + ("the file " + path) + devs::other_model_ending);
}

}  // namespace

std::string pack_recipe(const CheckOptions& options, const Program& program) {
  std::map<std::string, std::string_view> library, files;
  for (const SourceFile& file : program.sources->files()) {
    if (file.origin == Origin::StandardLibrary) library.emplace(file.name.substr(1, file.name.size() - 2), file.text);
  }
  for (const auto& [path, text] : program.sources->disk.used()) files.emplace(path, *text);
  std::string packed;
  devs::Packer out(devs::sink_into(packed));
  pack_marks(out.map(12).text("own"), own_marks(options, program));
  pack_marks(out.text("standard"), library);
  out.text("path").bytes(bytes_of(options.path)).text("model").bytes(bytes_of(options.model));
  out.text("epoch").bytes(bytes_of(options.epoch)).text("parallel");
  options.parallel ? out.truth(*options.parallel) : out.nil();
  pack_list(out.text("properties"), options.properties);
  pack_list(out.text("import_folders"), options.import_folders);
  pack_pairs(out.text("settings"), options.settings);
  pack_pairs(out.text("files"), files);
  pack_pairs(out.text("identities"), program.sources->disk.identities);
  library.erase(devs::scheduler_module);
  pack_pairs(out.text("library"), library);
  return packed;
}

void follow_recipe(const devs::SavedRun& saved, CompileOptions& options) {
  Disk& disk = options.disk;
  disk.is_closed = options.path.empty();
  if (!disk.is_closed) require_same_file(saved, options.path, disk);
  devs::Unpacker in(saved.checkpoint.source);
  in.map(12).text("own").skip();
  in.text("standard").skip();
  unpack_unless_given(in.text("path"), options.path);
  unpack_unless_given(in.text("model"), options.model);
  unpack_unless_given(in.text("epoch"), options.epoch);
  if (!in.text("parallel").nil()) options.parallel = options.parallel.value_or(in.truth());
  unpack_unless_given(in.text("properties"), options.properties);
  unpack_unless_given(in.text("import_folders"), options.import_folders);

  const CheckOptions given = options;
  for (const auto& [name, text] : given.settings) options.fixed.push_back(name);
  for (const auto& [name, text] : unpack_pairs(in.text("settings"))) {
    if (std::ranges::count(options.fixed, name) == 0) options.settings.emplace_back(name, text);
  }
  for (const auto& [path, text] : unpack_pairs(in.text("files"))) {
    if (!is_set_from(given, path) && (disk.is_closed || is_set_from(options, path)))
      disk.given[path] = std::make_shared<const std::string>(text);
  }
  for (const auto& [name, text] : given.settings) {
    if (text.starts_with('@') && !disk.given.contains(text.substr(1)))
      disk.given[text.substr(1)] = std::make_shared<const std::string>(Disk().read(text.substr(1), SIZE_MAX));
  }
  for (const auto& [path, identity] : unpack_pairs(in.text("identities"))) {
    if (disk.is_closed) disk.identities[path] = identity;
  }
  for (const auto& [name, text] : unpack_pairs(in.text("library"))) {
    if (name != devs::scheduler_module) options.standard_library[name] = text;
  }
  if (in.is_flawed()) throw devs::InputError(saved.name, "the checkpoint is damaged: its model cannot be read");
  options.settable = CheckOptions::Settable::All;
}

void take_saved_arguments(const devs::SavedRun& saved, Program& program) {
  const Model& root = program[program.root];
  devs::Unpacker in(saved.checkpoint.parameters);
  in.map(root.parameter_count);
  for (std::uint32_t index = 0; index < root.parameter_count; ++index) {
    const Field& field = root.fields[index];
    const Type type = field.is_function || field.is_model ? nullptr : field.type;
    const Value value = unpack(in.text(field.name.c_str()), type);
    if (!in.is_flawed() && type != nullptr && program.settable[index]) program.given_arguments[index] = value;
  }
}

}  // namespace devsc
