#include "runtime/data/json_value.h"

#include <algorithm>
#include <boost/iterator/iterator_adaptor.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "runtime/data/limits.h"
#include "runtime/data/messages.h"

namespace devs {
namespace {

// Notes how far the parser has read, which its events do not say.
class Cursor : public boost::iterator_adaptor<Cursor, const char*> {
 public:
  Cursor(const char* at, const char** last_read) : iterator_adaptor(at), last_read_(last_read) {}

 private:
  friend class boost::iterator_core_access;

  void increment() { *last_read_ = base_reference()++; }

  const char** last_read_;
};

// An array or object that has begun and not yet ended.
struct Open {
  const TypeInfo* type;
  bool entry;              // one [key, value] of the map `type`
  bool in_key;             // part of a map's key
  std::size_t start;       // in the output
  std::size_t first_part;  // a struct's place in `parts_`
  std::size_t count = 0;   // of finished elements
  const FieldInfo* field = nullptr;
};

// Where one field of an open struct stands in the output. It is empty until the field has been read.
struct Part {
  std::size_t start = 0;
  std::size_t end = 0;
  bool given = false;
};

// Receives nlohmann's parse events.
class Encoder {
 public:
  Encoder(const TypeInfo& root, ScalarReader& scalars, std::vector<Word>& out)
      : root_(root), scalars_(scalars), out_(out) {}

  bool null() { throw mismatch("null"); }
  bool binary(const nlohmann::json::binary_t&) { throw mismatch("binary data"); }

  bool boolean(bool value) {
    if (!wants(Kind::Bool)) throw mismatch(value ? "true" : "false");
    return word(value ? 1 : 0);
  }

  // Only a number with a minus sign arrives as signed, so this keeps that of -0.
  bool number_integer(std::int64_t value) { return number(value == 0 ? "-0" : std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return number(std::to_string(value)); }
  bool number_float(double, const std::string& text) { return number(text); }

  bool string(const std::string& text) {
    if (wants_entry() || wants(Kind::List) || wants(Kind::Map) || wants(Kind::Struct)) {
      throw mismatch("the string " + backticked(text));
    }
    if (!wants(Kind::String)) return word(scalars_.read(wanted(), text));
    append_string(text, out_);
    return finish_element();
  }

  bool start_array(std::size_t) {
    if (wants_entry()) return begin(*open_.back().type, true);
    if (!wants(Kind::List) && !wants(Kind::Map)) throw mismatch("an array");
    begin(wanted(), false);
    out_.push_back(0);
    return true;
  }

  bool end_array() {
    const Open array = open_.back();
    open_.pop_back();
    if (array.entry && array.count != 2) throw BadValue(entry_shape);
    if (!array.entry) out_[array.start] = array.count;
    return finish_element();
  }

  bool start_object(std::size_t) {
    if (!wants(Kind::Struct)) throw mismatch("an object");
    begin(wanted(), false);
    parts_.resize(parts_.size() + open_.back().type->fields.size);
    return true;
  }

  bool key(const std::string& name) {
    Open& object = open_.back();
    const Span<FieldInfo> fields = object.type->fields;
    const FieldInfo* field = std::ranges::find(fields, name, &FieldInfo::name);
    if (field == fields.end()) {
      throw BadValue(backticked(object.type->name) + " has no field " + backticked(name) + "; it has " +
                     names_of(fields));
    }
    object.field = field;
    if (std::exchange(part_of(object).given, true)) throw BadValue("this field is given twice");
    part_of(object).start = out_.size();
    return true;
  }

  // Puts the fields in their declared order, and fills in those that were left out.
  bool end_object() {
    const Open object = open_.back();
    open_.pop_back();
    const std::size_t end = out_.size();
    for (std::size_t index = 0; index < object.type->fields.size; ++index) {
      const Part& part = parts_[object.first_part + index];
      if (!part.given) append_initial(object.type->fields[index], out_);
      for (std::size_t at = part.start; at < part.end; ++at) out_.push_back(out_[at]);
    }
    out_.erase(out_.begin() + object.start, out_.begin() + end);
    parts_.resize(object.first_part);
    return finish_element();
  }

  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) {
    // The library's message begins with its error code and a position, and ends with the cause.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(' ') + 1);
    open_.clear();
    throw BadValue("this is not valid JSON: " + printable(cause, 200));
  }

  // Where the value being read belongs, such as `parts[2].size`.
  std::string path() const {
    std::string path;
    for (const Open& open : open_) {
      if (open.type->kind != Kind::Struct) path += "[" + std::to_string(open.count) + "]";
      if (open.field != nullptr) path.append(path.empty() ? "" : ".").append(open.field->name);
    }
    return path;
  }

 private:
  static constexpr const char* entry_shape = "a map's entry must be a pair: [key, value]";

  bool wants_entry() const { return !open_.empty() && open_.back().type->kind == Kind::Map && !open_.back().entry; }
  bool wants(Kind kind) const { return !wants_entry() && wanted().kind == kind; }

  bool in_key() const {
    return !open_.empty() && (open_.back().in_key || (open_.back().entry && open_.back().count == 0));
  }

  const TypeInfo& wanted() const {
    if (open_.empty()) return root_;
    const Open& open = open_.back();
    if (open.field != nullptr) return *open.field->type;
    if (open.entry && open.count == 2) throw BadValue(entry_shape);
    return open.entry && open.count == 0 ? *open.type->key : *open.type->element;
  }

  BadValue mismatch(const std::string& found) const {
    if (wants_entry()) return BadValue(entry_shape);
    const char* shape = wants(Kind::Map)      ? " (an array of [key, value] pairs)"
                        : wants(Kind::List)   ? " (an array)"
                        : wants(Kind::Struct) ? " (an object)"
                                              : "";
    return BadValue("expected " + backticked(wanted().name) + shape + ", but found " + found);
  }

  Part& part_of(const Open& object) { return parts_[object.first_part + (object.field - object.type->fields.data)]; }

  bool begin(const TypeInfo& type, bool entry) {
    if (open_.size() == limits::json_nesting) {
      throw BadValue("JSON is nested deeper than the limit of " + std::to_string(limits::json_nesting));
    }
    open_.push_back({&type, entry, in_key(), out_.size(), parts_.size()});
    return true;
  }

  bool number(const std::string& text) {
    if (!wants(Kind::Int) && !wants(Kind::Real) && !wants(Kind::Time)) throw mismatch("the number " + backticked(text));
    return word(scalars_.read(wanted(), text));
  }

  bool word(Word value) {
    if (in_key() && wants(Kind::Real) && std::isnan(std::bit_cast<double>(value))) {
      throw BadValue("NaN cannot be a map's key");
    }
    out_.push_back(value);
    return finish_element();
  }

  bool finish_element() {
    if (open_.empty()) return true;
    Open& open = open_.back();
    ++open.count;
    if (open.field != nullptr) part_of(open).end = out_.size();
    open.field = nullptr;
    return true;
  }

  const TypeInfo& root_;
  ScalarReader& scalars_;
  std::vector<Word>& out_;
  std::vector<Open> open_;
  std::vector<Part> parts_;
};

}  // namespace

void read_json(const TypeInfo& type, std::string_view text, ScalarReader& scalars, std::vector<Word>& out) {
  Encoder encoder(type, scalars, out);
  const char* last_read = text.begin();
  try {
    nlohmann::json::sax_parse(Cursor(text.begin(), &last_read), Cursor(text.end(), &last_read), &encoder);
    // The library takes this byte for the end of its input.
    if (*last_read == '\0') throw BadValue("this is not valid JSON: it holds a NUL byte");
  } catch (const BadValue& error) {
    const std::string path = encoder.path();
    throw BadValue((path.empty() ? "" : "at " + backticked(path) + ": ") + error.what(),
                   1 + std::count(text.begin(), last_read, '\n'));
  }
}

}  // namespace devs
