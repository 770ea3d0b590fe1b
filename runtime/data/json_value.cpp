#include "runtime/data/json_value.h"

#include <algorithm>
#include <boost/iterator/iterator_adaptor.hpp>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "runtime/data/forms.h"
#include "runtime/data/limits.h"
#include "runtime/data/messages.h"

namespace devs {
namespace {

// Notes how far the parser has read, which its events do not say. It goes only forward, so that every step is an
// increment().
class Cursor : public boost::iterator_adaptor<Cursor, const char*, boost::use_default, boost::forward_traversal_tag> {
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
  const FieldInfo* member = nullptr;  // of a variant
  std::string spare = {};             // the first member of an object that was passed over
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
  // With `tell_warnings`, which is called after each value, members that have no field are passed over.
  Encoder(const TypeInfo& root, ScalarReader& scalars, std::vector<Word>& out, std::function<void()> tell_warnings)
      : root_(root), scalars_(scalars), out_(out), tell_warnings_(std::move(tell_warnings)) {}

  bool null() {
    if (passes_over(0)) return true;
    if (wants_entry() || !is_optional(declared())) throw mismatch("null");
    append_blank(declared(), out_);
    return finish_element();
  }

  bool binary(const nlohmann::json::binary_t&) { throw mismatch("binary data"); }

  bool boolean(bool value) {
    if (passes_over(0)) return true;
    if (!wants(Kind::Bool)) throw mismatch(value ? "true" : "false");
    return word(value ? 1 : 0);
  }

  // Only a number with a minus sign arrives as signed, so this keeps that of -0.
  bool number_integer(std::int64_t value) { return number(value == 0 ? "-0" : std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return number(std::to_string(value)); }
  bool number_float(double, const std::string& text) { return number(text); }

  bool string(const std::string& text) {
    if (passes_over(0)) return true;
    if (!wants_entry() && is_scalar(wanted().kind)) return word(scalars_.read(wanted(), text));
    if (!wants(Kind::String) && !wants(StructForm::Variant)) throw mismatch("the string " + backticked(text));
    mark_presence();
    wants(Kind::String) ? append_string(text, out_) : append_bare_member(wanted(), text, out_);
    return finish_element();
  }

  bool start_array(std::size_t) {
    if (passes_over(1)) return true;
    if (wants_entry()) return begin(*open_.back().type, true);
    if (!wants(Kind::List) && !wants(Kind::Map)) throw mismatch("an array");
    mark_presence();
    begin(wanted(), false);
    out_.push_back(0);
    return true;
  }

  bool end_array() {
    if (passes_over(-1)) return true;
    const Open array = std::move(open_.back());
    open_.pop_back();
    if (array.entry && array.count != 2) throw BadValue(entry_shape);
    if (!array.entry) out_[array.start] = array.count;
    return finish_element();
  }

  bool start_object(std::size_t) {
    if (passes_over(1)) return true;
    if (!wants(StructForm::Record) && !wants(StructForm::Variant)) throw mismatch("an object");
    mark_presence();
    begin(wanted(), false);
    if (is_record(*open_.back().type)) parts_.resize(parts_.size() + open_.back().type->fields.size);
    return true;
  }

  bool key(const std::string& name) {
    if (passed_depth_) return true;
    is_record(*open_.back().type) ? begin_field(open_.back(), name) : begin_member(open_.back(), name);
    return true;
  }

  bool end_object() {
    if (passes_over(-1)) return true;
    const Open object = std::move(open_.back());
    open_.pop_back();
    if (is_record(*object.type)) {
      order_fields(object);
    } else {
      if (object.member == nullptr) throw BadValue(member_shape);
      end_variant(*object.type, *object.member, out_);
    }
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
  static constexpr const char* member_shape =
      "an enum's member with data must be an object of one member: {\"name\": {...}}";

  // Whether this event is part of a member that has no field. It opens or closes `depth` arrays or objects.
  bool passes_over(int depth) {
    if (!passed_depth_) return false;
    *passed_depth_ += depth;
    if (*passed_depth_ == 0) passed_depth_.reset();
    return true;
  }

  void begin_field(Open& object, const std::string& name) {
    const Span<FieldInfo> fields = object.type->fields;
    const FieldInfo* field = std::ranges::find(fields, name, &FieldInfo::name);
    if (field == fields.end()) {
      if (!tell_warnings_) {
        throw BadValue(backticked(object.type->name) + " has no field " + backticked(name) + "; it has " +
                       names_of(fields));
      }
      if (object.spare.empty()) object.spare = backticked(name);
      passed_depth_ = 0;
      return;
    }
    object.field = field;
    if (std::exchange(part_of(object).given, true)) throw BadValue("this field is given twice");
    part_of(object).start = out_.size();
  }

  void begin_member(Open& object, const std::string& name) {
    if (object.member != nullptr) throw BadValue(member_shape);
    object.field = object.member = &find_member(*object.type, name);
    start_variant(*object.type, *object.member, out_);
  }

  // Puts the fields in their declared order, and fills in those that were left out.
  void order_fields(const Open& object) {
    const std::size_t end = out_.size();
    for (std::size_t index = 0; index < object.type->fields.size; ++index) {
      const Part& part = parts_[object.first_part + index];
      const FieldInfo& field = object.type->fields[index];
      if (!part.given) append_initial(field, out_);
      // Either alone is common, but a spare member beside a missing one is likely a misspelling.
      if (!part.given && !object.spare.empty() && doubted_.insert(&field).second) {
        scalars_.warn("the member " + object.spare + " is ignored, and the field " + backticked(field.name) +
                      " has no value and takes its default");
      }
      for (std::size_t at = part.start; at < part.end; ++at) out_.push_back(out_[at]);
    }
    out_.erase(out_.begin() + object.start, out_.begin() + end);
    parts_.resize(object.first_part);
  }

  // What is about to be written is not `none`.
  void mark_presence() {
    if (is_optional(declared())) out_.push_back(1);
  }

  bool wants_entry() const { return !open_.empty() && open_.back().type->kind == Kind::Map && !open_.back().entry; }
  bool wants(Kind kind) const { return !wants_entry() && wanted().kind == kind; }
  bool wants(StructForm form) const { return !wants_entry() && has_form(wanted(), form); }

  bool in_key() const {
    return !open_.empty() && (open_.back().in_key || (open_.back().entry && open_.back().count == 0));
  }

  const TypeInfo& wanted() const { return without_option(declared()); }

  const TypeInfo& declared() const {
    if (open_.empty()) return root_;
    const Open& open = open_.back();
    if (open.field != nullptr) return *open.field->type;
    if (open.entry && open.count == 2) throw BadValue(entry_shape);
    return open.entry && open.count == 0 ? *open.type->key : *open.type->element;
  }

  BadValue mismatch(const std::string& found) const {
    if (wants_entry()) return BadValue(entry_shape);
    const char* shape = wants(Kind::Map)            ? " (an array of [key, value] pairs)"
                        : wants(Kind::List)         ? " (an array)"
                        : wants(StructForm::Record) ? " (an object)"
                                                    : "";
    return BadValue("expected " + backticked(declared().name) + shape + ", but found " + found);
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
    if (passes_over(0)) return true;
    if (!wants(Kind::Int) && !wants(Kind::Real) && !wants(Kind::Time)) throw mismatch("the number " + backticked(text));
    return word(scalars_.read(wanted(), text));
  }

  bool word(Word value) {
    if (in_key() && wants(Kind::Real) && std::isnan(std::bit_cast<double>(value))) {
      throw BadValue("NaN cannot be a map's key");
    }
    mark_presence();
    out_.push_back(value);
    return finish_element();
  }

  bool finish_element() {
    if (tell_warnings_) tell_warnings_();
    if (open_.empty()) return true;
    Open& open = open_.back();
    ++open.count;
    if (is_record(*open.type)) part_of(open).end = out_.size();
    open.field = nullptr;
    return true;
  }

  const TypeInfo& root_;
  ScalarReader& scalars_;
  std::vector<Word>& out_;
  std::function<void()> tell_warnings_;
  std::vector<Open> open_;
  std::vector<Part> parts_;
  std::optional<Int> passed_depth_;     // within a member that is being passed over
  std::set<const FieldInfo*> doubted_;  // the fields that have had their warning
};

// `path` is empty for a cell.
void encode(const std::string& path, const TypeInfo& type, std::string_view text, ScalarReader& scalars,
            std::vector<Word>& out) {
  const char* last_read = text.begin();
  const auto line = [&] { return 1 + std::count(text.begin(), last_read, '\n'); };
  const auto tell_warnings = [&] {
    for (const std::string& warning : scalars.take_warnings()) warn_at(path, line(), warning);
  };
  Encoder encoder(type, scalars, out, path.empty() ? nullptr : std::function<void()>(tell_warnings));
  try {
    nlohmann::json::sax_parse(Cursor(text.begin(), &last_read), Cursor(text.end(), &last_read), &encoder);
    // The library takes this byte for the end of its input.
    if (*last_read == '\0') throw BadValue("this is not valid JSON: it holds a NUL byte");
  } catch (const BadValue& error) {
    const std::string place = encoder.path();
    throw BadValue((place.empty() ? "" : "at " + backticked(place) + ": ") + error.what(), line());
  }
}

}  // namespace

void read_json(const TypeInfo& type, std::string_view text, ScalarReader& scalars, std::vector<Word>& out) {
  encode("", type, text, scalars, out);
}

void read_json_file(const std::string& path, const TypeInfo& type, std::string_view text, ScalarReader& scalars,
                    std::vector<Word>& out) {
  encode(path, type, text, scalars, out);
}

}  // namespace devs
